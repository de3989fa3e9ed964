"""`like`: an option takes the numbers that it doesn't state from another, so that the two are compared fairly."""

from advisor.core.display import number
from advisor.core.document.inputs import inputs_of
from advisor.core.document.origins import Origin, Resolved
from advisor.core.document.schema import Option
from advisor.core.document.starting import starting_hours
from advisor.core.document.typed_numbers import each_end
from advisor.core.figure import Figure, Num, named

SCALED = ("build_hours", "upkeep_per_month")  # by the ratio of the two options' starting hours
TAKEN = (
    *SCALED,
    "handoff_share",
    "handoff_minutes",
    "error_share",
    "review_share",
    "review_minutes",
    "review_catch_share",
)


def taken_keys(option: Option) -> list[str]:
    """The inputs that follow its lender's, even where that one leaves them at their default."""
    origins = {key: option.origin(key) for key in TAKEN} if option.like else {}
    return [key for key, origin in origins.items() if origin.kind in ("taken", "default") and not origin.is_stored]


def hours_ratio(option: Option, lender: Option) -> float:
    return starting_hours(option.shapes) / starting_hours(lender.shapes)


def taken(option: Option, lender: Option, key: str) -> Resolved | None:
    """None where there is nothing to take."""
    if key not in TAKEN:
        return None
    # One that was measured too takes only what was typed, which is then shown beside its own measurement.
    is_measured_too = option.piloted and lender.origin(key).kind == "pilot"
    value, origin = lender.own(key) if is_measured_too else (getattr(lender, key), lender.origin(key))
    is_traced = isinstance(lender.build_hours, Figure)
    if origin.kind == "default":
        if key != "build_hours":
            return None
        return Resolved(_starting_hours(option, is_traced), Origin("taken", words="our starting guess"))
    words = f"as {lender.name}, in the pilot" if origin.kind == "pilot" else f"as {lender.name}"
    if key in SCALED:
        own_hours, their_hours = _starting_hours(option, is_traced), _starting_hours(lender, is_traced)
        value = each_end(value, lambda end: end * own_hours / their_hours)
        if (ratio := hours_ratio(option, lender)) != 1:
            words = f"{lender.name} × {number(ratio)}"
    described = inputs_of(Option)[key]
    value = named(value, f"{described.label}, from {lender.name}", described.unit)
    return Resolved(value, Origin("taken", words=words, source=lender.name))


def _starting_hours(option: Option, is_traced: bool) -> Num:
    hours = starting_hours(option.shapes)
    if not is_traced:
        return hours
    note = "Our starting guess for these shapes: 8 for scripts alone, or else 16 and more for each pattern."
    return Figure(hours, f"Starting hours of {option.name}", "hours", note=note, source="guess")
