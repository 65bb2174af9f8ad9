"""From a checkpoint to the file that the engine runs, and back: `python -m training.export`.

It may import `models` and `imelm`.
"""
