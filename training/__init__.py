"""Training, export and the lexicon build. Needs the `train` extra."""
