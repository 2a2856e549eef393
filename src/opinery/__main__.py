"""Lets `python -m opinery` stand for the `opinery` command."""

from opinery.cli import main

main()
