"""A pilot's batches as their part of the result, and what is said of a measurement that is out of date."""

from advisor.core.display import listed, percent
from advisor.core.document.design import design_in_words
from advisor.core.document.origins import STARTING
from advisor.core.document.pilot import Batch, Pilot, Use
from advisor.core.document.pilot_cases import graded
from advisor.core.document.schema import Option
from advisor.core.figure import raw
from advisor.core.pricing.comparison import Comparison
from advisor.core.report.result import BatchResult, BatchRows, OptionResult, OutdatedResult

MOST_CHANGES_TOLD = 3
_SHARE_WORDS = {
    "handoff_share": "handed off",
    "error_share": "of the rest wrong",
    "catch_share": "of flaws caught",
    "false_flag_share": "of sound tasks flagged",
}


def batch_results(pilot: Pilot) -> list[BatchResult]:
    return [_batch(batch, uses) for batch, uses in zip(pilot.every_batch, pilot.uses, strict=True)]


def _batch(batch: Batch, uses: tuple[Use, ...]) -> BatchResult:
    has_failures = batch.rows.has_plain_failures or batch.pass_at is not None
    return {
        "source": batch.source or "",
        "date": batch.date or "",
        "note": batch.note or "",
        "failures": ("handed" if batch.failures == "handed" else "wrong") if has_failures else None,
        "pass_at": raw(batch.pass_at),
        "options": [_rows(batch, use) for use in uses],
    }


def _rows(batch: Batch, use: Use) -> BatchRows:
    cases = graded(batch.rows, batch.failures, raw(batch.pass_at)).options[use.name]
    return {
        "name": use.option or use.name,
        "is_placed": bool(use.option),
        "cases": len(cases),
        "right_share": None if cases.is_check else cases.means["right"],
        "design": design_in_words(batch.designs[use.name]) if use.name in batch.designs else "",
        "changes": list(use.changes),
        "corrected": batch.corrected.get(use.name, ""),
    }


def outdated_result(option: Option) -> OutdatedResult:
    assert option.outdated
    tables = [option, *option.steps]
    starting = {key: getattr(one, key) for one in tables for key in _SHARE_WORDS if one.origin(key) is STARTING}
    return {
        "cases": len(option.outdated.cases),
        "changes": list(option.outdated.changes),
        "starting": {key: float(raw(share)) for key, share in starting.items()},
    }


def outdated_and_ahead(comparison: Comparison) -> list[str]:
    """The candidates that are left out for an outdated pilot, and would cost less than the best on its shares."""
    to_beat = comparison.cost(comparison.best).lifetime
    left_out = [comparison.options[at] for at in comparison.candidates if not comparison.roles[at].confirmed]
    ahead = [one for one in left_out if not one.run.is_excluded and one.cost.lifetime < to_beat]
    return [one.option.name for one in ahead if one.option.outdated]


def changes_in_words(changes: list[str]) -> str:
    told = [f"{change}." for change in changes[:MOST_CHANGES_TOLD]]
    if (others := len(changes) - len(told)) > 0:
        told.append(f"There {'is 1 more change' if others == 1 else f'are {others} more changes'}.")
    return " ".join(told)


def out_of_date(entry: OptionResult) -> str:
    outdated = entry["outdated"]
    told = f"The pilot of {entry['name']} measured an earlier design. {changes_in_words(outdated['changes'])}"
    starting = outdated["starting"]
    shares = [f"{percent(starting[key], 2)} {words}" for key, words in _SHARE_WORDS.items() if key in starting]
    if not shares:
        return f"{told} Its numbers are now your estimates."
    return f"{told} What it found, {listed(shares)}, is only a starting point."
