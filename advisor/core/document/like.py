"""`like`: an option takes the numbers that it doesn't state from another, so that the two are compared fairly."""

from advisor.core.document.inputs import inputs_of
from advisor.core.document.measured import with_measured_values
from advisor.core.document.schema import Document, Option
from advisor.core.document.starting import starting_hours
from advisor.core.document.stated_numbers import with_value
from advisor.core.figure import Figure, Num, named

AS_THEY_ARE = (
    "handoff_share",
    "handoff_minutes",
    "error_share",
    "review_share",
    "review_minutes",
    "review_catch_share",
)
SCALED = ("build_hours", "upkeep_per_month")  # by the ratio of the two options' starting hours


def followed(document: Document, option: Option) -> Option | None:
    """The option that this one is like."""
    return next((other for other in document.options if other.name == option.like), None) if option.like else None


def taken_keys(option: Option) -> list[str]:
    """The inputs whose values come through `like`."""
    measured = ("handoff_share", "error_share") if option.piloted else ()
    return [key for key in _unstated_keys(option) if key not in measured]


def _unstated_keys(option: Option) -> list[str]:
    return [key for key in (*SCALED, *AS_THEY_ARE) if option.like and not option.states(key)]


def with_taken_values(document: Document, option: Option) -> Option:
    """The option as it is priced. Call it again for each draw or flip, since the values follow their source."""
    source = followed(document, option)
    if source is not None:
        # One that was measured too takes only what was typed, which is then shown beside its own measurement.
        option = _taking(option, source if option.piloted else with_measured_values(document, source))
    return with_measured_values(document, option)


def _taking(option: Option, source: Option) -> Option:
    is_traced = isinstance(source.build_hours, Figure)
    own_hours, their_hours = _starting_hours(option, is_traced), _starting_hours(source, is_traced)
    priced = option
    for key in _unstated_keys(option):
        if source.states(key):
            value = getattr(source, key) * own_hours / their_hours if key in SCALED else getattr(source, key)
            described = inputs_of(Option)[key]
            priced = with_value(priced, (key,), named(value, f"{described.label}, from {source.name}", described.unit))
        elif key == "build_hours":
            priced = with_value(priced, (key,), own_hours)
    return priced


def detached(document: Document) -> Document:
    """A copy in which each option keeps the values that it takes now, and follows no other."""
    options = [with_value(with_taken_values(document, option), ("like",), None) for option in document.options]
    return with_value(document, ("options",), options)


def _starting_hours(option: Option, is_traced: bool) -> Num:
    hours = starting_hours(option.shapes)
    if not is_traced:
        return hours
    note = "Our starting guess for these shapes: 8 for scripts alone, or else 16 and more for each pattern."
    return Figure(hours, f"Starting hours of {option.name}", "hours", note=note, source="guess")
