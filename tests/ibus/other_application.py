"""Two text fields that know nothing of imelm. It prints them, as JSON, whenever one changes."""

import json

from PySide6.QtWidgets import QApplication, QLineEdit, QVBoxLayout, QWidget

application = QApplication([])
window, fields = QWidget(windowTitle="other application"), [QLineEdit(), QLineEdit()]
column = QVBoxLayout(window)
for field in fields:
    column.addWidget(field)
    field.textChanged.connect(lambda: print(json.dumps([each.text() for each in fields]), flush=True))
window.show()
application.exec()
