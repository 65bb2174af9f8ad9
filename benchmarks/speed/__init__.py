"""Speed and memory through every interface: `python -m benchmarks.speed`."""
