"""What is offered for some keys: the `Converter`, the order of its page, and the other sources.

It may import `search`, `lm` and `pinyin`.
"""
