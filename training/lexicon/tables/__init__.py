"""Builds the asset of symbols, emoji, English words and characters by their parts."""
