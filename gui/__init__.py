"""The front ends: a Qt window, IBus and Rime. None holds typing logic; each drives a `Field` of a `Session`."""
