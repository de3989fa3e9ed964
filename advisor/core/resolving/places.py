"""What a rule is given to work with: the input that it is asked about, and the review around that."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from advisor.core.cached import cached_property
from advisor.core.document.kinds import KINDS, Kind
from advisor.core.document.measured import error_share
from advisor.core.document.origins import STARTING, Origin, Resolved
from advisor.core.document.schema import Document, Option, Start, Task
from advisor.core.document.steps import Step
from advisor.core.figure import Num
from advisor.core.questions.rule import Walk


@dataclass
class Review:
    """The document as far as it has been resolved, and what several rules need to know of it."""

    document: Document

    @cached_property
    def answers(self) -> Walk:
        return self.document.walk

    @cached_property
    def kind(self) -> Kind | None:
        return KINDS.get(self.document.start.kind or "")

    @cached_property
    def lenders(self) -> set[str | None]:
        """The names of the options that another is like."""
        return {option.like for option in self.document.options}

    @cached_property
    def typed_error_shares(self) -> list[Num]:
        shares = (option.own("error_share") for option in self.shortlist if not _has_measured_errors(option))
        return [share.value for share in shares if share.origin.is_the_teams]

    @cached_property
    def measured_error_shares(self) -> list[Num]:
        shares = [error_share(option.piloted.means) for option in self.shortlist if option.piloted]
        shares += [option.error_share for option in self.shortlist if option.origin("error_share") is STARTING]
        return [to_places(share, 4) for share in shares]

    @cached_property
    def with_a_rollout(self) -> list[Option]:
        return [option for option in self.shortlist if option.origin("rollout_months").is_stored]

    @property
    def shortlist(self) -> list[Option]:
        return [option for option in self.document.options if not option.is_set_aside]


@dataclass(frozen=True)
class Place:
    """The input that a rule is asked about."""

    review: Review
    table: Any
    key: str
    steps: list[Step]  # for a step: all those of its option
    position: int  # and its place among them

    @property
    def task(self) -> Task:
        return self.review.document.task

    @property
    def start(self) -> Start:
        return self.review.document.start


def _has_measured_errors(option: Option) -> bool:
    return bool(option.piloted) or option.origin("error_share") is STARTING


def guess(value: Num, words: str = "", note: str = "", asked_as: str = "") -> Resolved:
    return Resolved(value, Origin("guess", words=words, note=note, asked_as=asked_as))


def to_places(value: Num, places: int) -> Num:
    return np.round(value, places) if np.ndim(value) else round(float(value), places)
