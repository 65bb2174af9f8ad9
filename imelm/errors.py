"""Errors whose message is one line, written for the user."""


class ImelmError(Exception):
    """Something the user can put right; front ends show the message and no traceback."""


class InputError(ImelmError, ValueError):
    """Keys, text or a file that cannot be used as given."""


class ModelError(ImelmError):
    """A model or lexicon file that is missing, damaged or of another kind."""


class SettingsError(ImelmError, ValueError):
    """A setting with a bad value, or a settings file that cannot be read or saved."""


class StoreError(ImelmError):
    """The learned words cannot be read or written just now."""
