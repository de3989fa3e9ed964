"""What differs between two states of a decision, and what that does to the verdict and the money."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from advisor.core.display import show
from advisor.core.document.board import in_quotes
from advisor.core.document.inputs import inputs_of
from advisor.core.document.prices import LongContext, Model
from advisor.core.document.schema import TODAY
from advisor.core.questions.wording import QUESTION_WORDS, shapes_name
from advisor.core.report.reading import baseline, candidates, is_new, lacks_a_fee, shown_name
from advisor.core.report.result import OptionResult, Result, option_named
from advisor.drafts.board_differences import (
    order_of_the_rows,
    parts_of_the_job,
    renamed_rows,
    with_rows_named,
    without_followers,
)
from advisor.drafts.draft import Draft
from advisor.drafts.lenders import is_pipeline
from advisor.drafts.price_words import in_and_out
from advisor.drafts.stated_inputs import stated_inputs


@dataclass(frozen=True)
class Change:
    what: str
    before: str
    after: str
    by: str = ""


def _changes(before: dict[str, str], after: dict[str, str], missing: str = "not set") -> list[Change]:
    every = dict.fromkeys([*before, *after])
    return [
        Change(what, before.get(what, missing), after.get(what, missing))
        for what in every
        if before.get(what) != after.get(what)
    ]


def document_changes(before: Draft, after: Draft) -> list[Change]:
    """Of two decision documents. An option, a row or a step that was added or removed is one line."""
    new_names = renamed_rows(before, after)
    before, after = without_followers(with_rows_named(before, new_names)), without_followers(after)

    def answers(given: Draft) -> dict[str, str]:
        told = {QUESTION_WORDS[key].text: str(answer) for key, answer in given.get("answers", {}).items()}
        return told | {f"Note on “{QUESTION_WORDS[key].short}”": note for key, note in given.get("notes", {}).items()}

    def options(given: Draft) -> dict[str, str]:
        steps = {
            option["name"]: [step["shape"] for step in option.get("steps", [])] for option in given.get("options", [])
        }
        pipelines = {option["name"] for option in given.get("options", []) if is_pipeline(option)}
        told = {name: "A pipeline" if name in pipelines else shapes_name(shapes) for name, shapes in steps.items()}
        return {f"Option {name}": words or "A quote" for name, words in told.items()}

    def inputs(given: Draft) -> dict[str, str]:
        texts = {}
        for row in stated_inputs(given):
            is_in_both = (not row.option or f"Option {row.option}" in shared) and (
                row.option,
                row.row,
            ) not in come_or_go
            if is_in_both:
                what = f"{row.label} ({row.owner})" if row.owner else row.label
                texts[what] = row.text_and_origin
        return texts

    shared = options(before).keys() & options(after).keys()
    was, now = parts_of_the_job(before), parts_of_the_job(after)
    come_or_go = [key for key in was | now if (key in was) != (key in now)]
    on_the_board = [
        Change(
            f"Step {in_quotes(row)} of {option}" if option else f"Row {in_quotes(row)}",
            was.get((option, row), "none"),
            now.get((option, row), "none"),
        )
        for option, row in come_or_go
        if not option or f"Option {option}" in shared
    ]
    return [
        *_changes(answers(before), answers(after), "none"),
        *(Change("A row's name", old, new) for old, new in new_names.items()),
        *_changes(order_of_the_rows(before, after), order_of_the_rows(after, before)),
        *on_the_board,
        *_changes(options(before), options(after), "none"),
        *_changes(inputs(before), inputs(after)),
    ]


def price_changes(before: dict[str, Any], after: dict[str, Any]) -> list[Change]:
    """Of two revisions' prices as resolved."""

    def prices(models: dict[str, Any]) -> dict[str, str]:
        to_come = {
            f"List price from {day} (model {name})": in_and_out(later)
            for name, model in models.items()
            for day, later in ((model.get("listing") or {}).get("later") or {}).items()
        }
        return to_come | {
            f"{described.label} (model {name})": show(table[key], described.unit, digits=7)
            for name, model in models.items()
            for kind, table in ((Model, model), (LongContext, model.get("long_context", {})))
            for key, described in inputs_of(kind).items()
            if described.unit in ("price", "tokens") and table.get(key) is not None
        }

    return _changes(prices(before), prices(after))


class _Figure(NamedTuple):
    what: str
    value: float | None
    unit: str = "money"


def result_changes(before: Result, after: Result) -> list[Change]:
    """Of the recommendation, and of the figures of today and the candidates that both results have."""
    return _changes(_outcome(before), _outcome(after)) + _figure_changes(
        before, _figures(before), after, _figures(after)
    )


def choice_changes(before: Result, chosen_before: str, after: Result, chosen_after: str) -> list[Change]:
    """From what one revision chose to what another did, whether or not they are the same option."""
    return _figure_changes(before, _of_the_choice(before, chosen_before), after, _of_the_choice(after, chosen_after))


def _of_the_choice(result: Result, chosen: str) -> dict[Any, _Figure]:
    entry, today = option_named(result, chosen), result["today"]
    running = option_named(result, baseline(result)["name"])
    without, lifetime = (each["lifetime"] if each else today["lifetime"] for each in (running, entry))
    bills = [entry["monthly"]["model"], entry["monthly"]["fees"]] if entry else []
    figures = [
        _Figure("The choice: build", entry["build"] if entry else 0),
        _Figure("The choice: cash a month", None if None in bills else sum(filter(None, bills))),
        _Figure("The choice: gain over its life", None if without is None or lifetime is None else without - lifetime),
    ]
    return {figure.what: figure for figure in figures}


def _figure_changes(
    before: Result, earlier: dict[Any, _Figure], after: Result, later: dict[Any, _Figure]
) -> list[Change]:
    changes = []
    for key, figure in later.items():
        if (old := earlier.get(key)) is None:
            continue
        was, now = show(old.value, old.unit, before["currency"]), show(figure.value, figure.unit, after["currency"])
        can_subtract = figure.unit == "hours" or (figure.unit == "money" and before["currency"] == after["currency"])
        by = ""
        if can_subtract and old.value is not None and figure.value is not None:
            sign = "+" if figure.value > old.value else ""
            by = sign + show(figure.value - old.value, figure.unit, after["currency"])
        if was != now:
            changes.append(Change(figure.what, was, now, by))
    return changes


def _outcome(result: Result) -> dict[str, str]:
    winner = result["headline"]["winner"]
    return {
        "Recommended": shown_name(result, winner) if winner else "nothing yet",
        "What fits": result["verdict"]["name"] or "open",
        "Savings are against": shown_name(result, baseline(result)["name"]),
        "Version of the method": str(result["method_version"]),
    }


def _figures(result: Result) -> dict[tuple[str, str], _Figure]:
    """By whose each is and what it is, with the winner's first."""
    each: dict[str, list[_Figure]] = {}
    if not is_new(result):
        each[TODAY] = [_Figure("a month", result["today"]["monthly"]), _Figure("lifetime", result["today"]["lifetime"])]
    each |= {entry["name"]: _figures_of(entry, result) for entry in candidates(result) if not lacks_a_fee(entry)}
    return {
        (name, figure.what): figure._replace(what=f"{shown_name(result, name)}: {figure.what}")
        for name in sorted(each, key=lambda name: name != result["headline"]["winner"])
        for figure in each[name]
    }


def _figures_of(entry: OptionResult, result: Result) -> list[_Figure]:
    monthly = entry["monthly"]
    if is_new(result):
        a_month = _Figure("earns a month, after costs", monthly.get("net_earned"))
        lifetime = _Figure("earns over its life", entry.get("lifetime_earned"))
    else:
        a_month, lifetime = _Figure("a month", monthly["total"]), _Figure("lifetime", entry["lifetime"])
    figures = [a_month]
    if monthly.get("hours") is not None:  # the first method didn't keep cash and hours apart
        figures += [_Figure("cash a month", monthly.get("cash")), _Figure("people's time", monthly["hours"], "hours")]
    if entry["saving"] is not None and not entry.get("running"):
        figures.append(_Figure("payback", entry["payback_months"], "payback"))
    return [*figures, lifetime]
