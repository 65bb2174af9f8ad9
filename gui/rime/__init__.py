"""The Rime schema and the server behind it, for typing under Fcitx5, on Windows and on macOS."""
