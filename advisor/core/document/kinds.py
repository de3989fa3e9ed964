"""Kinds of work. Each gives the guesses that a review starts from, and says where they come from.

The sizes of the measured kinds are fitted to public logs, so that the agent of each costs about what those runs
did. That is a fit, and no evidence that it will hold for another team's work.
"""

from dataclasses import dataclass

import numpy as np

from advisor.core.document.counts import P95_RATIO
from advisor.core.document.inputs import HIGHEST
from advisor.core.document.starting import HANDOFF_SHARE
from advisor.core.document.typed_numbers import each_end
from advisor.core.figure import Num

TOKENS_A_WORD = 4 / 3
WORDS_A_PAGE = 500
CACHE_READ_SHARE = 0.1  # of the input price, as most providers charge
_ASSUMED = "These sizes are our assumptions. We have no measurement for this kind of work."


@dataclass(frozen=True)
class Kind:
    name: str
    one_task: str  # what counts as one, in the volume
    basis: str
    sizes: dict[str, int]  # by the keys of a task
    reads_into: str  # the size that "how much one task reads" sets
    typical_turns: int  # of an agent, in one exchange
    p95_ratio: float = P95_RATIO
    exchanges: int = 1
    cache_hit: float | None = None  # of a step that loops
    finished_rightly: float | None = None  # by public benchmark agents

    @property
    def handoff_share(self) -> float:
        return HANDOFF_SHARE if self.finished_rightly is None else round(1 - self.finished_rightly, 2)

    @property
    def usual_words(self) -> float:
        """How much one task reads, unless the team says."""
        return self.sizes[self.reads_into] / TOKENS_A_WORD

    @property
    def sizes_read(self) -> tuple[str, ...]:
        """Those that follow how much one task reads. An agent fetches the context with its tools."""
        return (self.reads_into, "tool_result_tokens") if self.reads_into == "context_tokens" else (self.reads_into,)

    def size(self, key: str, words: Num) -> Num:
        """For a task that reads this many words, or the usual amount for None."""
        if words is None or key not in self.sizes_read:
            return self.sizes[key]
        times = self.sizes[key] / self.sizes[self.reads_into]
        return each_end(words, lambda end: np.minimum(np.rint(end * TOKENS_A_WORD * times), HIGHEST["tokens"]))


def _sizes(
    instructions: int, request: int, context: int, answer: int, note: int, tools: int, result: int
) -> dict[str, int]:
    return {
        "instruction_tokens": instructions,
        "request_tokens": request,
        "context_tokens": context,
        "answer_tokens": answer,
        "note_tokens": note,
        "tool_schema_tokens": tools,
        "tool_result_tokens": result,
    }


KINDS = {
    "short_message": Kind(
        "A short message",
        "one message, read and answered",
        _ASSUMED,
        _sizes(instructions=1200, request=250, context=250, answer=250, note=100, tools=800, result=200),
        reads_into="request_tokens",
        typical_turns=8,
    ),
    "one_document": Kind(
        "One document",
        "one document, read and dealt with",
        _ASSUMED,
        _sizes(instructions=1500, request=2000, context=250, answer=500, note=200, tools=800, result=300),
        reads_into="request_tokens",
        typical_turns=6,
    ),
    "support_conversation": Kind(
        "A support conversation",
        "one customer's whole conversation",
        "Fitted to 100 public runs of a support agent (tau2-bench): 4,640 tokens in the first call, 71 out of each, "
        "and 13 calls in a typical run. That those make 7 exchanges is our assumption.",
        _sizes(instructions=2400, request=40, context=400, answer=140, note=71, tools=2200, result=400),
        reads_into="context_tokens",
        typical_turns=2,
        p95_ratio=1.5,
        exchanges=7,
        finished_rightly=0.62,
    ),
    "reviewing_a_change": Kind(
        "Reviewing a change",
        "one change, reviewed once",
        _ASSUMED,
        _sizes(instructions=2000, request=4000, context=16_000, answer=800, note=300, tools=1500, result=2000),
        reads_into="context_tokens",
        typical_turns=10,
    ),
    "coding_task": Kind(
        "A coding task",
        "one issue, which an agent fixes with no person in the loop",
        "Fitted to 500 public runs of a coding agent (SWE-bench): 1,840 tokens in the first turn, 600 more in each "
        "later one, 276 out, 36 turns in a typical run, and 87% of the input read from the cache.",
        _sizes(instructions=900, request=640, context=11_000, answer=1500, note=276, tools=300, result=324),
        reads_into="context_tokens",
        typical_turns=36,
        p95_ratio=2.3,
        cache_hit=0.9,
        finished_rightly=0.74,
    ),
    "coding_conversation": Kind(
        "A conversation with a coding agent",
        "one person's whole conversation with it, over many requests",
        "Fitted to 710 public conversations (callanjfox/kv-cache-tester): 45 calls at the median and 231 at p95, each "
        "of which read 123,000 tokens on average, 96% of them from the cache, and wrote 440.",
        _sizes(instructions=12_000, request=17_000, context=16_000, answer=4000, note=440, tools=16_000, result=380),
        reads_into="context_tokens",
        typical_turns=45,
        p95_ratio=231 / 45,
        cache_hit=0.98,
    ),
    "searching_documents": Kind(
        "Searching documents",
        "one question, answered from a set of files",
        "Fitted to 300 public runs of a file-searching agent (Letta): about 33,000 tokens in and 1,930 out in each "
        "turn, and 3 turns in a typical run.",
        _sizes(instructions=1200, request=250, context=40_000, answer=1930, note=1930, tools=800, result=20_000),
        reads_into="context_tokens",
        typical_turns=3,
        p95_ratio=2,
        finished_rightly=0.17,
    ),
    "open_research": Kind(
        "Open research",
        "one question, researched and written up",
        _ASSUMED,
        _sizes(instructions=2000, request=250, context=72_000, answer=3000, note=300, tools=1500, result=4000),
        reads_into="context_tokens",
        typical_turns=20,
    ),
}
USUAL_KIND = KINDS["short_message"]  # its sizes are the defaults
