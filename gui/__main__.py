"""`python -m gui` is the `imelm` command."""

from imelm.cli import main

main()
