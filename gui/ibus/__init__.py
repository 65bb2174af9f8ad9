"""The IBus engine, for typing in any Linux application."""
