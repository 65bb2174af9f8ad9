"""Beam search: from a lattice of arcs to the best texts, with their scores.

It may import `lm` and `pinyin`.
"""
