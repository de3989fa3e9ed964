"""What the cost and payback charts draw: today and the candidates, each with its colour and its standing."""

from dataclasses import dataclass

from advisor.charts.colours import candidate_colours
from advisor.charts.style import colour
from advisor.core.document.schema import TODAY
from advisor.core.report.objections import objections
from advisor.core.report.reading import baseline, candidates, is_in_field, lacks_a_fee, today_name
from advisor.core.report.result import OptionResult, Result

LEFT_OUT_MARK = "✕"
LEFT_OUT_OPACITY = 0.4


@dataclass(frozen=True)
class Choice:
    name: str
    entry: OptionResult | None  # None for having no system
    colour: str
    notes: list[str]  # such as "recommended" or "too slow"
    is_left_out: bool  # of the field, so that it can't win however cheap it looks
    is_stressed: bool

    @property
    def marked_name(self) -> str:
        return f"{LEFT_OUT_MARK} {self.name}" if self.is_left_out else self.name

    @property
    def name_and_notes(self) -> str:
        return f"{self.marked_name} ({', '.join(self.notes)})" if self.notes else self.marked_name


def choices(result: Result, focus: str | None) -> list[Choice]:
    """In the shortlist's order. An empty quote is not among them, since it would look free."""
    winner, colours, found = result["headline"]["winner"], candidate_colours(result), []
    if _no_system_bears_on_the_choice(result, focus):
        notes = ["recommended"] if winner == TODAY else []
        found.append(Choice(today_name(result), None, colour("today"), notes, False, focus == TODAY))
    for entry in candidates(result):
        if not lacks_a_fee(entry):
            name = entry["name"]
            notes = _notes(entry, is_winner=name == winner)
            found.append(Choice(name, entry, colour(colours[name]), notes, not is_in_field(entry), name == focus))
    return found


def _no_system_bears_on_the_choice(result: Result, focus: str | None) -> bool:
    """Once a system runs, that is today. Going back to none would dwarf the others, so it is drawn only if it saves."""
    running = baseline(result)["lifetime"]
    return TODAY in (focus, result["best"]) or running is None or result["today"]["lifetime"] <= running


def _notes(entry: OptionResult, is_winner: bool) -> list[str]:
    notes = ["recommended"] if is_winner else []
    if entry.get("running"):
        notes.append("runs today")
    notes += objections(entry)
    if not entry["confirmed"] and not entry["excluded"]:
        notes.append("on guesses" if is_in_field(entry) else "left out: on guesses")
    return notes
