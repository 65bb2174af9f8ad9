"""Turn a checkpoint into the file that the engine runs, or such a file back into a checkpoint."""

import argparse
from pathlib import Path

from imelm.errors import ImelmError, ModelError
from training.export.onnx_file import export, restore
from training.models.checkpoint import load_checkpoint


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m training.export", description=__doc__)
    parser.add_argument("source", type=Path, help="a checkpoint, or an .onnx model to turn back into one")
    parser.add_argument("target", type=Path, help="the file to write")
    options = parser.parse_args(arguments)
    try:
        if options.target.exists() and options.target.samefile(options.source):
            raise ModelError(f"{options.target} is the source; name another file to write")
        if options.source.suffix == ".onnx":
            restore(options.source).save(options.target)
        else:
            export(load_checkpoint(options.source), options.target)
    except (ImelmError, OSError) as error:
        raise SystemExit(f"error: {error}") from error


if __name__ == "__main__":
    main()
