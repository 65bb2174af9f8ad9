"""Builds the lexicon asset: `python -m training.lexicon`."""
