"""`python -m gui` is the `imelm` command."""

from imelm.cli.main import main

main()
