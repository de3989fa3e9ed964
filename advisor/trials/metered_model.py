"""What a trial knows of one model: its prices, the room that a reply gets, and what its server has shown so far."""

import math
from bisect import bisect_right
from dataclasses import dataclass, replace

from advisor.core.document.prices import Rates
from advisor.trials.client import Client, Question, Usage

UNSEEN_PROMPT = 4000  # tokens that a proxy might add. Held in reserve until a reply shows what it does add
LEAST_ROOM = 500  # tokens of output, below which our own limit is never lowered


@dataclass
class MeteredModel:
    client: Client
    rates: Rates  # in dollars
    limit: int  # on a reply's tokens
    is_limit_ours: bool  # the team stated none, so it may be lowered to fit a server's window or the last of a budget
    may_queue: bool
    may_truncate: bool
    longest_reply: int | None = None
    extra_input: int = 0  # the most that its server has counted beyond our own bounds
    extra_output: int = 0
    refused_size: float = math.inf  # the smallest call that its server found too large
    not_before: float = 0  # the server has asked for quiet until then
    refused_rounds: int = 0  # of its rate limit, since it last answered

    def cost(self, used: Usage) -> float:
        plain = used.input_tokens - used.cached_tokens - used.cache_write_tokens
        writes = (used.cache_write_tokens - used.cache_write_1h_tokens, used.cache_write_1h_tokens)
        return float(self.rates.cost(used.input_tokens, plain, used.output_tokens, used.cached_tokens, *writes))

    def dearest(self, question: Question, is_alone: bool = True) -> float:
        unseen = 0 if self.longest_reply is not None or is_alone else UNSEEN_PROMPT
        takes = question.most_input_tokens + self.extra_input + unseen
        gives = question.max_output_tokens + self.extra_output
        caches = ((0, 0, 0), (takes, 0, 0), (0, takes, takes if question.cache == "1h" else 0), (0, takes, 0))
        return max(self.cost(Usage(takes, gives, *cache)) for cache in caches)

    def with_least_room(self, question: Question) -> Question:
        """The smallest call that is worth making: it has room for any reply so far, and a quarter more."""
        room = max(LEAST_ROOM, math.ceil(1.25 * (self.longest_reply or 0)))
        is_lower = self.is_limit_ours and room < question.max_output_tokens
        return replace(question, max_output_tokens=room) if is_lower else question

    def within(self, question: Question, amount: float) -> Question:
        """With as much room as that amount pays for."""
        if self.dearest(question) <= amount:
            return question
        rooms = range(self.with_least_room(question).max_output_tokens, question.max_output_tokens + 1)
        fitting = bisect_right(rooms, amount, key=lambda room: self.dearest(replace(question, max_output_tokens=room)))
        return replace(question, max_output_tokens=rooms[max(fitting - 1, 0)])

    def for_its_window(self, question: Question) -> Question:
        """Our own limit is halved until the call is smaller than any that the server has refused."""
        while self.is_limit_ours and _size(question) >= self.refused_size and question.max_output_tokens > LEAST_ROOM:
            question = replace(question, max_output_tokens=max(question.max_output_tokens // 2, LEAST_ROOM))
        return question

    def can_make_room(self, refused: Question) -> bool:
        if not self.is_limit_ours or refused.max_output_tokens <= LEAST_ROOM:
            return False
        self.refused_size = min(self.refused_size, _size(refused))
        return True

    def learn(self, question: Question, used: Usage) -> None:
        self.longest_reply = max(self.longest_reply or 0, used.output_tokens)
        if used.input_tokens > question.most_input_tokens + self.extra_input:
            self.extra_input = used.input_tokens  # how much of it was ours can't be told, so all of it is held
        self.extra_output = max(self.extra_output, used.output_tokens - question.max_output_tokens)


def _size(question: Question) -> float:
    """In tokens, roughly."""
    return question.most_input_tokens / 4 + question.max_output_tokens
