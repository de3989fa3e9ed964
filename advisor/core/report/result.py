"""The result of an assessment, described once.

It is a plain dict, which `advisor assess --json` prints and a revision stores. mypy holds the code to this description,
and the import of a record holds the file to it. A key marked "explored" is left out by `assess(explore=False)`.
"""

from typing import Annotated, NotRequired

from babel.numbers import is_currency
from pydantic import AfterValidator, Field
from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12

from advisor.core.questions.verdict import Shape, Verdict, known_word
from advisor.core.questions.wording import EXCLUSION_WORDS

Number = Annotated[float, Field(gt=-1e100, lt=1e100)]
Amount = Number | None  # None for "no price", "no ceiling" or "never"
Interval = Annotated[list[Number], Field(min_length=2, max_length=2)] | None  # the 5th and 95th percentile


class RunResult(TypedDict):
    """Means for one task, unless named otherwise."""

    calls: Amount
    input_tokens: Amount
    output_tokens: Amount
    cost: Amount
    cost_p50: Amount
    cost_p95: Amount
    cost_max: Amount
    wait_seconds: Amount
    wait_p95_seconds: Amount
    summed_seconds: Amount
    handoff_share: Amount
    token_multiple: Amount


class Monthly(TypedDict):
    model: Amount
    people: Amount
    errors: Amount
    fees: Amount
    upkeep: Amount
    total: Amount
    model_range: NotRequired[Interval]  # explored


class StepResult(TypedDict):
    """Each share is there only when it applies to the step."""

    shape: Shape
    capped_share: NotRequired[Amount]
    caught_share: NotRequired[Amount]
    false_flagged_share: NotRequired[Amount]
    flagged_share: NotRequired[Amount]
    measured_runs: NotRequired[int]


class PeakLoad(TypedDict):
    """What the peak asks of one model in a minute, beside its limits."""

    model: str
    over: list[str]
    requests_per_minute: Amount
    requests_limit: Amount
    tokens_per_minute: Amount
    tokens_limit: Amount


class ExtraPayback(TypedDict):
    against: str
    months: Amount


class Band(TypedDict):
    """The 90% interval of the net saving so far, month by month."""

    months: Annotated[list[Number], Field(min_length=2)]
    low: list[Number]
    high: list[Number]


def _lines_up(band: Band) -> Band:
    if not len(band["months"]) == len(band["low"]) == len(band["high"]):
        raise ValueError("its lists differ in length")
    return band


class OptionResult(TypedDict):
    name: str
    excluded: list[Annotated[str, known_word(EXCLUSION_WORDS.__contains__, "exclusion")]]
    build: Number
    saving: Amount
    payback_months: Annotated[float, Field(ge=0, allow_inf_nan=False)] | None
    lifetime: Amount
    extra_payback: ExtraPayback
    run: RunResult
    monthly: Monthly
    steps: list[StepResult]
    rate_limits: list[PeakLoad]
    shapes: list[Shape]
    quote: bool
    ruled_out: bool
    confirmed: bool
    bounded: bool
    lifetime_range: NotRequired[Interval]  # explored
    chance_best: NotRequired[Number]  # explored
    saving_band: NotRequired[Annotated[Band, AfterValidator(_lines_up)] | None]  # explored


def _is_whole(entry: OptionResult) -> OptionResult:
    monthly = [amount for part, amount in entry["monthly"].items() if part != "model_range"]
    behind_it = [entry["saving"], entry["run"]["cost"], entry["run"]["handoff_share"], *monthly]
    if entry["lifetime"] is not None and None in behind_it:
        raise ValueError("it has a lifetime cost, and not all the figures behind it")
    if entry["lifetime"] is None and not entry["excluded"]:
        raise ValueError("it has no price, and is not excluded")
    if entry["shapes"] != [step["shape"] for step in entry["steps"]] or not (entry["shapes"] or entry["quote"]):
        raise ValueError("its shapes are not those of its steps")
    return entry


class TodayResult(TypedDict):
    monthly: Number
    lifetime: Number
    lifetime_range: NotRequired[Interval]  # explored
    chance_best: NotRequired[Number]  # explored


class Headline(TypedDict):
    fits: str
    verdict_option: str | None
    winner: str | None
    differs: bool
    break_even_hours: Amount
    worth_checking: str | None
    pays: str


class FlipResult(TypedDict):
    input: str
    value: Number
    best: str
    stated: Number
    sentence: str


class Findings(TypedDict):
    """The part of the result that the headline is written from."""

    title: str
    method_version: int
    currency: Annotated[str, known_word(is_currency, "currency")]
    per_month: Number
    life_months: Number
    horizon_months: Number
    verdict: Verdict
    today: TodayResult
    best: str
    warnings: list[str]
    options: list[Annotated[OptionResult, AfterValidator(_is_whole)]]


class Result(Findings):
    headline: Headline
    has_ranges: NotRequired[bool]  # explored
    flips: NotRequired[list[FlipResult]]  # explored


def is_explored(result: Result) -> bool:
    """Whether it has every key that the draws and the flips add, as a stored result must."""
    rows = [result["today"], *result["options"]]
    return (
        {"has_ranges", "flips"} <= result.keys()
        and all({"lifetime_range", "chance_best"} <= row.keys() for row in rows)
        and all("saving_band" in entry and "model_range" in entry["monthly"] for entry in result["options"])
    )


def option_named(result: Findings, name: str | None) -> OptionResult | None:
    return next((entry for entry in result["options"] if entry["name"] == name), None)
