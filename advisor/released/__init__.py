"""Keeps programs that were written against a release working.

`moves` is the table of where each old name went, and `hook` serves it to `import`. The other modules stand in for
what has changed its form since.
"""

from advisor.released.hook import keep_released_names

__all__ = ["keep_released_names"]
