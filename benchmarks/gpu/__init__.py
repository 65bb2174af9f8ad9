"""Everything that the docs report from a GPU, in one command: `python -m benchmarks.gpu`."""
