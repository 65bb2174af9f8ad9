"""Dictionary files in and out. A reader for each kind of format gives `entries`, and `importing` stores them."""

from imelm.user.dictionaries.exporting import export_file, format_records
from imelm.user.dictionaries.importing import ImportReport, add_word, import_file

__all__ = ["ImportReport", "add_word", "export_file", "format_records", "import_file"]
