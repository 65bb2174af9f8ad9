"""The `imelm` command.

It may import all of `imelm`, and is the only part that imports `gui`, to start a front end.
"""
