"""Candidates that the language model does not write. `source.py` has the interface, and each other file one source."""
