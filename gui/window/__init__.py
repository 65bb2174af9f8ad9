"""The Qt window: an editor to type in, the panel that shows why, and the dialogs."""
