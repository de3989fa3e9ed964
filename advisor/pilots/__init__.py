"""Read a pilot's results from tables and evaluation tools. Only numbers and the options' names are kept."""

from advisor.pilots.gathering import Results
from advisor.pilots.read import read_pasted, read_pilot

__all__ = ["Results", "read_pasted", "read_pilot"]
