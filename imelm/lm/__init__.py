"""The language model: tokens, the exported network, the cache of its states, ranking and prediction.

It may import `pinyin`.
"""
