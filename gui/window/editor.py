"""A plain text editor. The window's `InputMethod` types into it."""

from PySide6.QtWidgets import QFrame, QPlainTextEdit


class Editor(QPlainTextEdit):
    def __init__(self) -> None:
        super().__init__()
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.document().setDocumentMargin(16)

    def text(self) -> str:
        """`toPlainText` would turn no-break spaces into ordinary ones."""
        return self.document().toRawText().replace("\u2029", "\n")
