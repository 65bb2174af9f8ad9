"""Pinyin and characters, with no model: schemes, spelling, the lexicon and the scripts.

It imports no other sub-package.
"""
