"""Starts Qt, and says what to do when it cannot start."""

import os
import signal
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from imelm.composer.session import Session
from imelm.errors import ImelmError

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication

_LIBRARIES = (
    "On Debian or Ubuntu: sudo apt install libegl1 libgl1 libdbus-1-3 libfontconfig1 libxkbcommon-x11-0"
    " libglib2.0-0 libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0"
)


def open_window(model: Path | None, *, private: bool) -> None:
    application = _start_qt()
    from gui.window.main_window import MainWindow
    from gui.window.settings_watcher import SettingsWatcher

    with Session(model, private=private) as session:
        SettingsWatcher(session)
        window = MainWindow(session)
        window.show()
        application.exec()


def open_settings() -> None:
    application = _start_qt()
    from gui.window.input_method import InputMethod
    from gui.window.settings_dialog import SettingsDialog
    from gui.window.settings_watcher import SettingsWatcher
    from gui.window.theme import apply_theme

    with Session() as session:
        SettingsWatcher(session)
        session.listeners.append(lambda: apply_theme(session.settings.theme))
        apply_theme(session.settings.theme)
        dialog = SettingsDialog(session)
        InputMethod(session, dialog).load()
        dialog.show()
        application.exec()


def _start_qt() -> "QApplication":
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        raise ImelmError("there is no display: run this on a desktop or through `ssh -X`, or use `imelm convert`")
    try:
        from PySide6.QtCore import QLibraryInfo, QLocale, QtMsgType, QTranslator, qInstallMessageHandler
        from PySide6.QtWidgets import QApplication
    except ImportError as error:
        raise ImelmError(f"Qt cannot load ({error}). {_LIBRARIES}") from error
    from imelm.translation import use_language

    def explain_failure(kind: QtMsgType, _: object, message: str) -> None:
        if kind == QtMsgType.QtFatalMsg:  # Qt would abort next
            print(
                f"imelm: Qt cannot open the display. Check DISPLAY, and Qt's libraries. {_LIBRARIES}", file=sys.stderr
            )
            os._exit(1)

    if sys.platform == "linux":  # dead keys and Compose, in place of the desktop's input method
        os.environ["QT_IM_MODULE"] = os.environ["QT_IM_MODULES"] = "compose"
    qInstallMessageHandler(explain_failure)
    application = QApplication(["imelm"])
    qInstallMessageHandler(None)
    application.setStyle("Fusion")
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Python cannot raise it while Qt waits
    if QLocale().language() == QLocale.Language.Chinese:
        use_language(QLocale().name())
        translator = QTranslator(application)
        translator.load("qtbase_zh_CN", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath))
        application.installTranslator(translator)
    return application
