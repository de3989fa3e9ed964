"""Document to assessment: the core's one entry point."""

from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

from advisor.core.analysis.flips import flips
from advisor.core.analysis.uncertainty import add_uncertainty
from advisor.core.document.paths import traced
from advisor.core.document.schema import Document
from advisor.core.figure import Figure, workings
from advisor.core.pricing.comparison import Comparison
from advisor.core.questions.rule import walk
from advisor.core.report.cautions import cautions
from advisor.core.report.headline import flip_sentence, headline, is_confirmed
from advisor.core.report.options import Ledger, option_result
from advisor.core.report.verdict import verdict

METHOD_VERSION = 1  # raise it whenever the same document would give other figures


@dataclass(frozen=True)
class Assessment:
    document: Document
    comparison: Comparison  # at the medians, in bare numbers: the starting point for any what-if
    result: dict[str, Any]  # what `advisor assess --json` prints

    @cached_property
    def figures(self) -> dict[str, Figure]:
        """By keys such as "options.NAME.run.cost". The same sums are run again, on numbers that leave their working."""
        figures: dict[str, Figure] = {}
        _priced(Comparison.of(traced(self.document)), figures)
        return figures

    def workings(self) -> dict[str, Any]:
        """The working of every figure, as plain data."""
        return workings(self.figures)

    def prices(self) -> dict[str, Any]:
        """Each model's prices as they were resolved, with the catalogue's listing where it has one."""
        return {
            name: {
                **{key: value for key, value in vars(model).items() if value is not None and key != "long_context"},
                **({"long_context": dict(vars(model.long_context))} if model.long_context else {}),
                "listing": asdict(model.listing) if model.listing else None,
            }
            for name, model in self.document.models.items()
        }


def assess(document: Document, explore: bool = True) -> Assessment:
    """Without `explore`, the result leaves out the draws and the flips, which take most of the time."""
    comparison, path, task = Comparison.of(document), walk(document.answers), document.task
    today, options = _priced(comparison, None)
    for entry, priced in zip(options, comparison.options, strict=True):
        entry |= {
            "shapes": priced.option.shapes,
            "quote": priced.option.is_quote,
            "ruled_out": not priced.option.is_quote and path.rules_out(priced.option.shapes),
            "confirmed": is_confirmed(document, priced.option.name),
            "bounded": priced.run.bounded,
        }
    result: dict[str, Any] = {
        "title": document.title,
        "method_version": METHOD_VERSION,
        "currency": task.currency,
        "per_month": float(task.per_month),
        "life_months": float(task.life_months),
        "horizon_months": _horizon(task.life_months, options),
        "verdict": verdict(document.answers),
        "today": today,
        "best": comparison.name(comparison.best),
        "warnings": cautions(comparison, options),
        "options": options,
    }
    result["headline"] = headline(comparison, result)
    if explore:
        add_uncertainty(result, comparison)
        result["flips"] = [
            {
                "input": flip.stated.key,
                "value": flip.value,
                "best": comparison.name(flip.best),
                "stated": float(flip.stated.value),
                "sentence": flip_sentence(comparison, flip),
            }
            for flip in flips(comparison)
        ]
    return Assessment(document, comparison, result)


def _priced(comparison: Comparison, figures: dict[str, Figure] | None) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    today = {key: Ledger(figures, "today").put(key, getattr(comparison.today, key)) for key in ("monthly", "lifetime")}
    return today, [option_result(comparison, priced, figures) for priced in comparison.options]


def _horizon(life: float, options: list[dict[str, Any]]) -> float:
    """How far a payback chart runs: past the end of life, and on to the first payback if that comes soon after."""
    paybacks = [entry["payback_months"] for entry in options if entry["payback_months"] and not entry["ruled_out"]]
    return float(max(life * 1.25, *(months * 1.15 for months in sorted(paybacks)[:1] if months <= 3 * life), 0))
