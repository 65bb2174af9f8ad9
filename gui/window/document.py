"""The file behind the editor: opening, atomic saving, and the prompt before unsaved text is lost."""

import os
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from gui.window.editor import Editor
from gui.window.plain import Button, ask
from imelm.files import write_atomically
from imelm.translation import tr

MAX_BYTES = 20_000_000
_BOM = "\ufeff"


class Document:
    def __init__(self, window: QWidget, editor: Editor) -> None:
        self._window, self._editor = window, editor
        editor.document().modificationChanged.connect(window.setWindowModified)
        self._adopt(None)

    def new(self) -> None:
        if self.may_discard():
            self._adopt(None)

    def choose_and_open(self) -> None:
        if self.may_discard() and (name := QFileDialog.getOpenFileName(self._window, tr("Open"))[0]):
            self.open(Path(name))

    def open(self, path: Path) -> None:
        try:
            if path.stat().st_size > MAX_BYTES:
                self._refuse(tr("{} is larger than the limit of {} MB.").format(path, MAX_BYTES // 10**6))
            else:
                self._adopt(path, path.read_bytes().decode())
        except UnicodeError:
            self._refuse(tr("{} is not UTF-8 text.").format(path))
        except OSError as error:
            self._refuse(tr("{} could not be opened: {}").format(path, error.strerror))

    def save(self) -> bool:
        return self.save_to(self.path) if self.path else self.choose_and_save()

    def choose_and_save(self) -> bool:
        name = QFileDialog.getSaveFileName(self._window, tr("Save as"), str(self.path or tr("untitled") + ".txt"))[0]
        return bool(name) and self.save_to(Path(name))

    def save_to(self, path: Path) -> bool:
        self._editor.flush()
        try:
            write_atomically(path, (self._opening + self._editor.text().replace("\n", self._line_end)).encode())
        except (OSError, UnicodeError) as error:
            self._refuse(tr("{} could not be saved: {}").format(path, getattr(error, "strerror", error)))
            return False
        self._name(path)
        return True

    def may_discard(self) -> bool:
        self._editor.flush()
        document = self._editor.document()
        if not document.isModified() or (document.isEmpty() and not self.path):
            return True
        answer = ask(
            self._window, tr("Save your text first?"), Button.Save | Button.Discard | Button.Cancel, Button.Save
        )
        return answer == Button.Discard or (answer == Button.Save and self.save())

    def _adopt(self, path: Path | None, text: str = "") -> None:
        """A file is saved again with the byte-order mark and the line ends that it came with."""
        self._opening = _BOM if text.startswith(_BOM) else ""
        self._line_end = "\r\n" if 2 * text.count("\r\n") > text.count("\n") else "\n" if "\n" in text else os.linesep
        self._editor.setPlainText(text.removeprefix(_BOM))
        self._name(path)

    def _name(self, path: Path | None) -> None:
        self.path = path
        name = path.name.replace("[*]", "[*][*]") if path else tr("untitled")
        self._window.setWindowTitle(f"{name}[*] – imelm")
        self._editor.document().setModified(False)
        self._window.setWindowModified(False)

    def _refuse(self, message: str) -> None:
        ask(self._window, message)
