"""The networks, their checkpoints, and the count-based baselines."""
