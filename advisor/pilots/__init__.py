"""Read a pilot's results from tables and evaluation tools. Only numbers and the options' names are kept."""

from advisor.pilots.gathering import Results
from advisor.pilots.read import pasted_file, read_pasted, read_pilot
from advisor.pilots.vocabulary import VOCABULARY

__all__ = ["VOCABULARY", "Results", "pasted_file", "read_pasted", "read_pilot"]
