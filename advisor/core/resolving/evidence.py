"""What is priced in place of an option's own value: a pilot's measurement, or the track record's scaling."""

from advisor.core.display import number
from advisor.core.document.counted_share import CountedShare
from advisor.core.document.inputs import inputs_of
from advisor.core.document.measured import cost_basis, error_share, measured_cost
from advisor.core.document.origins import Origin, Resolved
from advisor.core.document.schema import Document, Option
from advisor.core.document.typed_numbers import each_end
from advisor.core.figure import Num, named, raw, where
from advisor.core.pricing.run import rates_of
from advisor.core.resolving.board_guesses import whole_build

OVERRUNS = {"build_hours": "build_overrun", "handoff_share": "handoff_overrun"}  # an estimate's key, and its factor's
_PILOT = Origin("pilot", words="in the pilot")


def in_place_of(document: Document, option: Option, key: str, own: Resolved) -> Resolved | None:
    if (measured := _measured(document, option, key)) is not None:
        return Resolved(measured, _PILOT)
    if key == "build_hours" and option.is_pipeline:
        whole = whole_build(option, own.value)
        return _scaled(option, key, whole.value) if option.states(OVERRUNS[key]) else whole
    if key not in OVERRUNS or not option.states(OVERRUNS[key]):
        return None
    # In a draw a count is an array like any other, so it is told by not having been scaled before.
    is_an_estimate = key in option.displaced or (isinstance(own.value, float) and can_be_scaled(option, key))
    return _scaled(option, key, own.value) if is_an_estimate else None


def can_be_scaled(option: Option, key: str) -> bool:
    """Only the team's own estimate is. What was counted or measured, or runs today, is no estimate."""
    if option.is_pipeline:  # its whole build is scaled, and it has no share of hand-offs of its own
        is_estimated = all(step.origin(key).kind in ("typed", "copied", "carried") for step in option.steps)
        return key == "build_hours" and is_estimated and not option.running
    value, origin = option.own(key)
    is_measured = isinstance(value, CountedShare) or option.origin(key).kind == "pilot"
    return origin.kind in ("typed", "copied") and not (is_measured or option.running)


def _measured(document: Document, option: Option, key: str) -> Num:
    if not option.piloted:
        return None
    means = option.piloted.means
    if key == "handoff_share":
        note = "It is the pilot's, and is used in place of a typed share, a log's failures and capped runs."
        return named(means["handed"], "Handed off, by the pilot", "share", note)
    if key == "error_share":
        return error_share(means)
    if key == "run_cost" and cost_basis(option):
        note = "It is the pilot's, and is used in place of the one from the steps, from a log, or as typed."
        return named(measured_cost(document, option, rates_of(document)), "Cost of a run, by the pilot", "money", note)
    return None


def _scaled(option: Option, key: str, estimate: Num) -> Resolved:
    times, described = getattr(option, OVERRUNS[key]), inputs_of(Option)[key]
    scaled = each_end(estimate, lambda end: where(raw(end * times) > described.highest, described.highest, end * times))
    value = named(scaled, f"{described.label}, by the track record", described.unit)
    return Resolved(value, Origin("track_record", words=f"× {number(raw(times))} by the track record"))
