"""A job's flow as a Mermaid diagram, in a Markdown block."""

import re
from collections.abc import Sequence

from advisor.charts.flow import Box
from advisor.core.questions.rule import PERSON

_MOST_ACROSS = 8  # a longer job runs down the page, or it would be drawn too small to read
_READ_EVEN_IN_CODES = re.compile(r"(?<=\$)(?=\$)|(?<=:)(?=fa-)|(?<=\\)(?=n)")  # within maths, an icon or a line break


def mermaid(flow: Sequence[Box]) -> str:
    lines = [f"flowchart {'LR' if len(flow) <= _MOST_ACROSS else 'TB'}"]
    for number, box in enumerate(flow, 1):
        label = "<br>".join(_as_text(words) for words in (box.name, box.picker, box.amount, box.time) if words)
        opening, closing = "()" if box.shape == PERSON else "[]"
        lines.append(f'  step{number}{opening}"{label}"{closing}')
    if len(flow) > 1:
        lines.append("  " + " --> ".join(f"step{number}" for number in range(1, len(flow) + 1)))
    return "\n".join(["```mermaid", *lines, "```"])


def _as_text(words: str) -> str:
    """Even between quotes, Mermaid reads HTML, Markdown and directives. It reads none of them in a code."""
    words = _READ_EVEN_IN_CODES.sub("\N{WORD JOINER}", words)
    return "".join(each if each.isalnum() or each in " ," else f"#{ord(each)};" for each in " ".join(words.split()))
