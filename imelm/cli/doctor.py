"""`imelm doctor`."""

import argparse


def add_commands(commands: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    commands.add_parser("doctor", help="check the set-up, and say how to mend it").set_defaults(run=_doctor)


def _doctor(options: argparse.Namespace) -> None:
    from gui.doctor import State, findings

    faults = 0
    for topic, finding in findings(options.model):
        print(f"{finding.state:7} {topic}: {finding.what}", flush=True)
        if finding.remedy:
            print(f"{'':7} {finding.remedy}")
        faults += finding.state is State.FAULT
    if faults:
        raise SystemExit(1)
