"""What the pages and exports read from a stored revision. An imported one is held to this before it is kept."""

import re
from functools import cache
from typing import Annotated, Any, Literal, Self

from babel.numbers import is_currency
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, TypeAdapter, model_validator

from advisor.core.questions.wording import EXCLUSION_WORDS, SHAPE_WORDS

MOST_WORKING_DEPTH = 60


def _among(known: Any, what: str) -> AfterValidator:
    def check(word: str) -> str:
        if not known(word):
            raise ValueError(f"it is not a known {what}")
        return word

    return AfterValidator(check)


Number = Annotated[float, Field(gt=-1e100, lt=1e100)]
Figure = Number | None
Interval = Annotated[list[Number], Field(min_length=2, max_length=2)] | None
Shape = Annotated[str, _among(SHAPE_WORDS.__contains__, "shape")]


class Part(BaseModel):
    model_config = ConfigDict(strict=True, allow_inf_nan=False, protected_namespaces=())


class Run(Part):
    calls: Figure
    input_tokens: Figure
    output_tokens: Figure
    token_multiple: Figure
    cost: Figure
    cost_p50: Figure
    cost_p95: Figure
    cost_max: Figure
    wait_seconds: Figure
    wait_p95_seconds: Figure
    summed_seconds: Figure
    handoff_share: Figure


class Monthly(Part):
    model: Figure
    model_range: Interval
    people: Figure
    errors: Figure
    fees: Figure
    upkeep: Figure
    total: Figure


class Step(Part):
    shape: Shape
    capped_share: Figure = None
    caught_share: Figure = None
    false_flagged_share: Figure = None


class Load(Part):
    model: str
    over: list[str]
    requests_per_minute: Figure
    tokens_per_minute: Figure
    requests_limit: Figure
    tokens_limit: Figure


class ExtraPayback(Part):
    against: str
    months: Figure


class Band(Part):
    months: list[Number] = Field(min_length=2)
    low: list[Number]
    high: list[Number]

    @model_validator(mode="after")
    def _lines_up(self) -> Self:
        if not len(self.months) == len(self.low) == len(self.high):
            raise ValueError("its lists differ in length")
        return self


class Entry(Part):
    name: str
    shapes: list[Shape]
    quote: bool
    ruled_out: bool
    confirmed: bool
    bounded: bool
    excluded: list[Annotated[str, _among(EXCLUSION_WORDS.__contains__, "exclusion")]]
    build: Number
    saving: Figure
    payback_months: Annotated[float, Field(ge=0)] | None
    lifetime: Figure
    lifetime_range: Interval
    chance_best: Number
    saving_band: Band | None
    extra_payback: ExtraPayback
    run: Run
    monthly: Monthly
    steps: list[Step]
    rate_limits: list[Load]

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        monthly = self.monthly.model_dump(exclude={"model_range"}).values()
        if self.lifetime is not None and None in (self.saving, self.run.cost, self.run.handoff_share, *monthly):
            raise ValueError("it has a lifetime cost, and not all the figures behind it")
        if self.lifetime is None and not self.excluded:
            raise ValueError("it has no price, and is not excluded")
        if self.shapes != [step.shape for step in self.steps] or not (self.shapes or self.quote):
            raise ValueError("its shapes are not those of its steps")
        return self


class Doubt(Part):
    text: str
    counted_as: str
    gives: str
    measure: str


class Verdict(Part):
    shapes: list[Shape] | None
    name: str | None
    provisional: bool
    reasons: list[str]
    advice: list[str]
    lost: dict[Shape, str]
    unsure: list[Doubt]
    safeguards: list[str]


class Headline(Part):
    fits: str
    pays: str
    differs: bool
    winner: str | None
    verdict_option: str | None
    worth_checking: str | None


class Today(Part):
    monthly: Number
    lifetime: Number
    lifetime_range: Interval
    chance_best: Number


class Flip(Part):
    input: str
    sentence: str


class Results(Part):
    currency: Annotated[str, _among(is_currency, "currency")]
    per_month: Number
    life_months: Number
    horizon_months: Number
    has_ranges: bool
    best: str
    verdict: Verdict
    headline: Headline
    today: Today
    options: list[Entry]
    warnings: list[str]
    flips: list[Flip]


class Rates(Part):
    input: Figure = None
    output: Figure = None
    cache_read: Figure = None
    cache_write: Figure = None


class Tier(Rates):
    above: Number
    input: Number
    output: Number


class Priced(Rates):
    cache_minimum: Figure = None
    context_window: Figure = None
    long_context: Tier | None = None


class ListedPrices(Priced):
    model_config = ConfigDict(extra="forbid")


class Listed(Part):
    model_config = ConfigDict(extra="forbid")

    prices: ListedPrices
    source: str
    as_of: str
    since: str | None
    dropped: list[str]
    varies_by_hour: bool


class Model(Priced):
    catalogue: str | None = None
    batch: bool = False
    listing: Listed | None


class Line(Part):
    label: str
    unit: str
    value: Annotated[float, Field(gt=-1e200, lt=1e200)] | None
    operands: list[int]
    rests_on: list[str]
    formula: str = ""
    note: str = ""
    text: str = ""
    source: Literal["", "typed", "default", "guess", "catalogue", "measured"] = ""


class Workings(Part):
    index: dict[str, int]
    lines: list[Line]

    @model_validator(mode="after")
    def _leads_down_to_inputs(self) -> Self:
        depths: list[int] = []
        for position, line in enumerate(self.lines):
            slots = (int(slot[:9]) for slot in re.findall(r"\{(\d+)\}", line.formula))
            if not all(0 <= at < position for at in line.operands) or any(slot >= len(line.operands) for slot in slots):
                raise ValueError(f"line {position} rests on a line that doesn't come before it")
            depths.append(1 + max((depths[at] for at in line.operands), default=0))
        if max(depths, default=0) > MOST_WORKING_DEPTH or not all(0 <= at < len(depths) for at in self.index.values()):
            raise ValueError("its lines are nested too deeply, or its index points past them")
        return self


Prices = dict[str, Model]
_adapter = cache(TypeAdapter)


def fits(kind: Any, given: Any) -> None:
    """Raises pydantic's ValidationError."""
    _adapter(kind).validate_python(given)
