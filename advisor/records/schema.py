"""What an imported revision's prices, result and workings are held to before it is kept."""

import datetime
import re
from functools import cache
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, TypeAdapter, model_validator

from advisor.core.document.origins import Kind
from advisor.core.report.result import Amount, Number, Result, has_a_shortlist, is_explored

MOST_WORKING_DEPTH = 60
MOST_PRICE_CHANGES = 24
Day = Annotated[str, Field(pattern=r"^\d{4}-\d\d-\d\d$"), AfterValidator(datetime.date.fromisoformat)]


class Part(BaseModel):
    model_config = ConfigDict(strict=True, allow_inf_nan=False, protected_namespaces=())


class Rates(Part):
    input: Amount = None
    output: Amount = None
    cache_read: Amount = None
    cache_write: Amount = None
    cache_write_1h: Amount = None


class Tier(Rates):
    above: Number
    input: Number
    output: Number


class Priced(Rates):
    cache_minimum: Amount = None
    context_window: Amount = None
    long_context: Tier | None = None


class ListedPrices(Priced):
    model_config = ConfigDict(extra="forbid")


class Listed(Part):
    model_config = ConfigDict(extra="forbid")

    prices: ListedPrices
    source: str
    as_of: Day
    since: str | None
    dropped: list[str]
    varies_by_hour: bool
    deprecated: bool = False
    later: Annotated[dict[Day, ListedPrices], Field(max_length=MOST_PRICE_CHANGES)] | None = None
    retires: Day | None = None
    replacement: str | None = None


class Model(Priced):
    catalogue: str | None = None
    batch: bool = False
    discount: Amount = None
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
    source: Literal[""] | Kind = ""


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


def _explored(result: Result) -> Result:
    if not is_explored(result):
        raise ValueError("it lacks some of its ranges, chances or flips")
    if result["method_version"] > 1 and not has_a_shortlist(result):
        raise ValueError("it lacks some of the keys of its method")
    return result


StoredResult = Annotated[Result, AfterValidator(_explored)]
Prices = dict[str, Model]
_adapter = cache(TypeAdapter)


def fits(kind: Any, given: Any) -> None:
    """Raises pydantic's ValidationError."""
    _adapter(kind).validate_python(given, strict=True)
