"""From text files to batches of tokens: words in `treebank`, Chinese characters in `corpus` and `windows`.

It knows no network, and imports only `imelm`, whose tokeniser it shares.
"""
