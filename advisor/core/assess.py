"""Document to assessment: the core's one entry point."""

from dataclasses import asdict, dataclass
from typing import Any

from advisor.core.cautions import cautions
from advisor.core.comparison import Comparison
from advisor.core.document import Document
from advisor.core.figure import Figure, named, workings
from advisor.core.flips import flips
from advisor.core.headline import flip_sentence, headline, is_confirmed
from advisor.core.paths import traced
from advisor.core.results import Ledger, option_result
from advisor.core.rule import walk
from advisor.core.uncertainty import add_uncertainty
from advisor.core.verdict import verdict

METHOD_VERSION = 1  # raise it whenever the same document would give other figures


@dataclass(frozen=True)
class Assessment:
    document: Document
    comparison: Comparison  # at the medians, in bare numbers: the starting point for any what-if
    result: dict[str, Any]  # what `advisor assess --json` prints
    figures: dict[str, Figure]  # by keys such as "today.monthly" and "options.NAME.run.cost"

    def workings(self, *keys: str) -> dict[str, Any]:
        """The working of these figures, or of all of them, as plain data."""
        return workings({key: self.figures[key] for key in keys or self.figures})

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
    comparison, explained = Comparison.of(document), Comparison.of(traced(document))
    figures: dict[str, Figure] = {}
    path, task = walk(document.answers), document.task
    options = [
        option_result(explained, priced, figures)
        | {
            "shapes": priced.option.shapes,
            "quote": priced.option.is_quote,
            "ruled_out": not priced.option.is_quote and path.rules_out(priced.option.shapes),
            "confirmed": is_confirmed(document, priced.option.name),
            "bounded": priced.run.bounded,
        }
        for priced in explained.options
    ]
    _add_token_multiples(explained, options, figures)
    today = Ledger(figures, "today")
    result: dict[str, Any] = {
        "title": document.title,
        "method_version": METHOD_VERSION,
        "currency": task.currency,
        "per_month": float(task.per_month),
        "life_months": float(task.life_months),
        "horizon_months": _horizon(task.life_months, options),
        "verdict": verdict(document.answers),
        "today": {key: today.put(key, getattr(explained.today, key)) for key in ("monthly", "lifetime")},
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
    return Assessment(document, comparison, result, figures)


def _add_token_multiples(explained: Comparison, options: list[dict[str, Any]], figures: dict[str, Figure]) -> None:
    task = explained.document.task
    one_call = named(task.prompt + task.answer_tokens + task.reasoning_tokens, "Tokens of a single call", "tokens")
    for entry in options:
        ledger, entry["run"]["token_multiple"] = Ledger(figures, f"options.{entry['name']}"), None
        if one_call.value:
            tokens = figures[f"{ledger.prefix}.run.input_tokens"] + figures[f"{ledger.prefix}.run.output_tokens"]
            multiple = ledger.put("run.token_multiple", tokens / one_call, "Times a single call's tokens", "number")
            entry["run"]["token_multiple"] = multiple


def _horizon(life: float, options: list[dict[str, Any]]) -> float:
    """How far a payback chart runs: past the end of life, and on to the first payback if that comes soon after."""
    paybacks = [entry["payback_months"] for entry in options if entry["payback_months"] and not entry["ruled_out"]]
    return float(max(life * 1.25, *(months * 1.15 for months in sorted(paybacks)[:1] if months <= 3 * life), 0))
