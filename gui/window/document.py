"""The file behind the editor: opening, atomic saving, and the prompt before unsaved text is lost."""

from collections.abc import Callable
from hashlib import sha256
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from gui.window.editor import Editor
from gui.window.line_ends import LineEnds
from gui.window.plain import Button, ask
from imelm.errors import InputError
from imelm.files import write_atomically
from imelm.text_files import Decoded, decode
from imelm.translation import tr

MAX_BYTES = 20_000_000
_EMPTY = Decoded("", "utf-8", "")


class Document:
    def __init__(self, window: QWidget, editor: Editor, flush: Callable[[], object]) -> None:
        """`flush` puts whatever is being composed into the text."""
        self._window, self._editor, self._flush = window, editor, flush
        editor.document().modificationChanged.connect(window.setWindowModified)
        self._adopt(None, _EMPTY)

    def new(self) -> None:
        if self.may_discard():
            self._adopt(None, _EMPTY)

    def choose_and_open(self) -> None:
        if self.may_discard() and (name := QFileDialog.getOpenFileName(self._window, tr("Open"))[0]):
            self.open(Path(name))

    def open(self, path: Path) -> None:
        try:
            if path.stat().st_size > MAX_BYTES:
                self._refuse(tr("{} is larger than the limit of {} MB.").format(path, MAX_BYTES // 10**6))
            else:
                self._adopt(path, decode(content := path.read_bytes(), path))
                self._digest = sha256(content).digest()
        except InputError:
            self._refuse(tr("{} is not UTF-8, UTF-16 or GBK text.").format(path))
        except OSError as error:
            self._refuse(tr("{} could not be opened: {}").format(path, error.strerror))

    def save(self) -> bool:
        if not self.path:
            return self.choose_and_save()
        if self._changed_on_disk(self.path):
            question = tr("{} has changed on disk since it was opened here. Replace those changes?").format(self.path)
            if ask(self._window, question, Button.Yes | Button.Cancel, Button.Cancel) != Button.Yes:
                return False
        return self.save_to(self.path)

    def choose_and_save(self) -> bool:
        name = QFileDialog.getSaveFileName(self._window, tr("Save as"), str(self.path or tr("untitled") + ".txt"))[0]
        return bool(name) and self.save_to(Path(name))

    def save_to(self, path: Path) -> bool:
        self._flush()
        try:
            content = self._file.encode(self._line_ends.restore(self._editor.text()))
            write_atomically(path, content)
        except (OSError, UnicodeError) as error:
            self._refuse(tr("{} could not be saved: {}").format(path, getattr(error, "strerror", error)))
            return False
        self._digest = sha256(content).digest()
        self._name(path)
        return True

    def may_discard(self) -> bool:
        self._flush()
        document = self._editor.document()
        if not document.isModified() or (document.isEmpty() and not self.path):
            return True
        answer = ask(
            self._window, tr("Save your text first?"), Button.Save | Button.Discard | Button.Cancel, Button.Save
        )
        return answer == Button.Discard or (answer == Button.Save and self.save())

    def _changed_on_disk(self, path: Path) -> bool:
        try:
            return path.stat().st_size > 2 * MAX_BYTES or sha256(path.read_bytes()).digest() != self._digest
        except OSError:  # it is gone, so saving loses nothing; or saving will fail too, and say why
            return False

    def _adopt(self, path: Path | None, file: Decoded) -> None:
        """A file is saved again with the encoding, byte-order mark and line ends that it came with."""
        self._flush()
        self._file, self._line_ends, self._digest = file._replace(text=""), LineEnds(file.text), b""
        self._editor.setPlainText(file.text)
        self._name(path)

    def _name(self, path: Path | None) -> None:
        self.path = path
        name = path.name.replace("[*]", "[*][*]") if path else tr("untitled")
        self._window.setWindowTitle(f"{name}[*] – imelm")
        self._editor.document().setModified(False)
        self._window.setWindowModified(False)

    def _refuse(self, message: str) -> None:
        ask(self._window, message)
