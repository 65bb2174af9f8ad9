"""The typing state machine, and the `Session` through which every front end drives it.

It may import every other sub-package but `cli`, and no toolkit.
"""
