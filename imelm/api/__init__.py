"""The functions that programs call. Each may be called from several threads at once.

It may import everything but `cli`.
"""
