"""Under torchrun, `list_threads.py ENDING ARGUMENT...` trains and lists the threads that outlive the group."""

import os
import signal
import sys
from pathlib import Path

import torch.distributed as dist

from training import ptb
from training.trainer.optimisation import Optimisation

destroy, step = dist.destroy_process_group, Optimisation.step


def destroy_and_list():
    destroy()
    names = "".join(path.read_text() for path in Path("/proc/self/task").glob("*/comm"))
    Path(f"threads{os.environ['RANK']}").write_text(names)


def interrupted_step(*arguments):
    signal.raise_signal(signal.SIGTERM)
    return step(*arguments)


dist.destroy_process_group = destroy_and_list
if sys.argv[1] == "interrupted":
    Optimisation.step = interrupted_step
ptb.main(sys.argv[2:])
