"""The typing state machine that every front end drives."""
