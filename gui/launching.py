"""For the front ends that another program starts."""

import locale
import os
import sys

IMELM = (sys.executable, "-P", "-m", "gui")  # -P: never a `gui` that happens to be in the working folder


def system_language() -> str:
    """The name of the user's locale, such as `zh_CN.UTF-8`."""
    if sys.platform == "win32":
        from ctypes import windll

        return locale.windows_locale.get(windll.kernel32.GetUserDefaultUILanguage(), "")
    return next(filter(None, map(os.environ.get, ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))), "")
