"""What belongs to the user: the store, how it learns, dictionary files and settings.

It may import `candidates`, `search`, `lm` and `pinyin`.
"""
