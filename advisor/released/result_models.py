"""The released pydantic models of a result, made from its one description."""

from functools import cache, reduce
from operator import or_
from types import UnionType
from typing import Annotated, Any, Union, get_args, get_origin

from pydantic import create_model
from typing_extensions import get_type_hints, is_typeddict

from advisor.core.questions import verdict
from advisor.core.report import result
from advisor.records.schema import Part


@cache
def _model(described: Any) -> Any:
    fields: dict[str, Any] = {
        key: (_with_models(hint), ... if key in described.__required_keys__ else None)
        for key, hint in get_type_hints(described).items()
    }
    return create_model(described.__name__, __base__=Part, **fields)


def _with_models(hint: Any) -> Any:
    if is_typeddict(hint):
        return _model(hint)
    origin, inner = get_origin(hint), [_with_models(argument) for argument in get_args(hint)]
    if origin in (Union, UnionType):
        return reduce(or_, inner)
    return origin[tuple(inner)] if origin not in (None, Annotated) else hint


Run = _model(result.RunResult)
Monthly = _model(result.Monthly)
Step = _model(result.StepResult)
Load = _model(result.PeakLoad)
ExtraPayback = _model(result.ExtraPayback)
Band = _model(result.Band)
Entry = _model(result.OptionResult)
Doubt = _model(verdict.Doubt)
Verdict = _model(verdict.Verdict)
Headline = _model(result.Headline)
Today = _model(result.TodayResult)
Flip = _model(result.FlipResult)
Results = _model(result.Result)
Figure, Interval, Shape = result.Amount, result.Interval, verdict.Shape
