"""A decision's `[pilot]` table, and what it measured of each option."""

from dataclasses import dataclass, replace
from typing import Annotated, Any, Self

from pydantic import PrivateAttr, ValidationInfo, field_validator, model_validator

from advisor.core.document.inputs import Input, Misfit
from advisor.core.document.origins import InputTable
from advisor.core.document.pilot_cases import OptionCases, PilotCases, graded
from advisor.core.document.pilot_rows import PilotRows
from advisor.core.figure import Figure, Num, derived

_LABELS = {
    "right": ("Right in the pilot", "share"),
    "wrong": ("Wrong in the pilot", "share"),
    "handed": ("Handed off in the pilot", "share"),
    "cost": ("Cost of a run in the pilot, in dollars", "price"),
    "input_tokens": ("Input of a run in the pilot", "tokens"),
    "output_tokens": ("Output of a run in the pilot", "tokens"),
    "cached_tokens": ("Cached input of a run in the pilot", "tokens"),
    "seconds": ("Wait of a run in the pilot", "seconds"),
    "turns": ("Turns of a run in the pilot", "number"),
}


@dataclass(frozen=True)
class Measured:
    """What a pilot says of one option."""

    cases: OptionCases
    means: dict[str, Num]  # those of its cases, or their draws, or their Figures
    size: Num = None  # the pilot, as an input in a working
    check_weights: Any = None  # in draws, for `OptionCases.flagged_share`

    def traced(self) -> Self:
        """With Figures, each of which says that it rests on a pilot, and of how many cases."""
        count = len(self.cases)
        text = f"{count:,} cases, {len(self.cases.outcome):,} runs"
        size = Figure(count, "Pilot", "count", path="pilot.results", source="pilot", text=text)
        note = "Each case counts once, as its mean over its tries."
        means = {key: derived(self.means[key], *_LABELS[key], note, size) for key in self.means}
        return replace(self, means=means, size=size)


class Pilot(InputTable):
    results: PilotRows
    failures: Annotated[str, Input("A failure is", "choice", choices=("wrong", "handed"))] = "wrong"
    pass_at: Annotated[Num, Input("Least score that is right", "number", fixed=True)] = None
    grading_minutes: Annotated[Num, Input("Minutes to grade a result", "minutes", fixed=True)] = 5
    note: Annotated[str | None, Input("Where it comes from", "text")] = None
    # From a name in the results to the option's, where the two differ. An empty one leaves those rows unused.
    names: dict[str, Annotated[str, Input("Option", "text")]] = {}

    _cases: PilotCases = PrivateAttr()

    @property
    def cases(self) -> PilotCases:
        return self._cases

    @field_validator("results", mode="plain")
    @classmethod
    def _load_results(cls, given: Any, info: ValidationInfo) -> PilotRows:
        if isinstance(given, dict):
            return PilotRows.from_inline(given)
        if not isinstance(given, str) or not info.context:
            raise ValueError("must be the name of a file of results, or a table of their numbers")
        return info.context.pilot(given)

    @model_validator(mode="after")
    def _grade(self) -> Self:
        try:
            self._cases = graded(self.results, self.failures, self.pass_at)
        except ValueError as error:
            raise Misfit(str(error), "pass_at") from None
        return self

    def matches(self, names: list[str], candidates: list[str]) -> dict[str, OptionCases]:
        """The cases of each of these options that the results name, whatever the capitals and spacing."""
        by_loose_name = {loosely(name): name for name in reversed(names)}
        found: dict[str, OptionCases] = {}
        for theirs, cases in self.cases.options.items():
            if theirs in self.names:
                name = self.names[theirs]
            elif theirs:
                name = theirs if theirs in names else by_loose_name.get(loosely(theirs), "")
            elif len(candidates) > 1:
                message = "names no option, and there are several on the shortlist. Give the table an option column"
                raise Misfit(message, "pilot", "results")
            else:
                name = "".join(candidates)
            if name in found:
                raise Misfit(f"has two sets of rows for the option '{name}'. Give it one of them", "pilot", "results")
            if name in names:
                found[name] = cases
        return found


def loosely(name: str) -> str:
    return " ".join(name.casefold().replace("_", " ").split())
