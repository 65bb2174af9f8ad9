"""Fits a network to batches. Start reading at `loop`, which takes one `optimisation` step after another.

A `recipe` says what is learnt, `hardware` where, and a `run` is the folder that keeps the outcome.
It may import `data`, `models` and `curve`, and knows no command line.
"""
