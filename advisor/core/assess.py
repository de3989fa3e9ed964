"""Document to assessment: every option priced, with the result and its workings."""

import math
from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Any

from advisor.core.analysis.step_gains import step_gains
from advisor.core.cached import cached_property
from advisor.core.document.input_path import InputPath
from advisor.core.document.inputs import inputs_of
from advisor.core.document.prices import LongContext, Model
from advisor.core.document.schema import Document
from advisor.core.figure import Figure, workings
from advisor.core.pricing.comparison import Comparison
from advisor.core.questions.verdict import verdict
from advisor.core.report.board import board_result
from advisor.core.report.calendar import crossovers
from advisor.core.report.cautions import cautions
from advisor.core.report.exploration import explored
from advisor.core.report.headline import headline
from advisor.core.report.options import baseline_result, close_call, option_result, today_result, with_calendars
from advisor.core.report.pilot import advice_figures, pilot_result
from advisor.core.report.result import Crossover, Findings, OptionResult, Result
from advisor.core.report.to_win import to_win, to_win_figure
from advisor.core.resolving.tracing import traced

METHOD_VERSION = 3  # raise it whenever the same document would give other figures


@dataclass(frozen=True)
class Assessment:
    document: Document
    comparison: Comparison  # at the medians, in bare numbers: the starting point for any what-if
    result: Result  # what `advisor assess --json` prints

    @cached_property
    def figures(self) -> dict[str, Figure]:
        """By keys such as "options.NAME.run.cost". The same sums are run again, on numbers that leave their working."""
        figures: dict[str, Figure] = {}
        comparison = Comparison.of(traced(self.document))
        today_result(comparison, figures)
        board_result(comparison, figures)
        for position, (priced, entry) in enumerate(zip(comparison.options, self.result["options"], strict=True)):
            gains = [math.nan if (gain := step.get("gain")) is None else gain for step in entry["steps"]]
            option_result(comparison, priced, figures, gains)
            if "to_win" in entry and (share := entry["to_win"]["handoff_share"]) is not None:
                key = InputPath.option(entry["name"]) / "to_win" / "handoff_share"
                figures[str(key)] = to_win_figure(comparison, position, share)
        with_calendars(self.result, comparison, figures)
        if "against" in self.result.get("pilot", ()):
            figures |= advice_figures(comparison, self.result["pilot"])
        return figures

    def workings(self) -> dict[str, Any]:
        """The working of every figure, as plain data."""
        return workings(self.figures)

    def prices(self) -> dict[str, Any]:
        """Each model's prices as they were resolved, with the catalogue's listing where it has one."""
        return {
            name: {
                **{key: getattr(model, key) for key in inputs_of(Model) if getattr(model, key) is not None},
                **(
                    {"long_context": {key: getattr(model.long_context, key) for key in inputs_of(LongContext)}}
                    if model.long_context
                    else {}
                ),
                "listing": asdict(model.listing) if model.listing else None,
            }
            for name, model in self.document.models.items()
        }


def assess(document: Document, explore: bool = True, time_is_up: Callable[[], bool] | None = None) -> Assessment:
    """Without `explore`, the result leaves out the draws and the flips, which take most of the time.

    With `time_is_up`, those stop once it is true, and the result says what was left out.
    """
    comparison, task = Comparison.of(document), document.task
    options = [
        option_result(comparison, priced, None, step_gains(comparison, position) if priced.option.is_pipeline else [])
        for position, priced in enumerate(comparison.options)
    ]
    for position, entry in enumerate(options):
        if position != comparison.best:
            entry["to_win"] = to_win(comparison, position)
    changes_of_lead = crossovers(comparison)
    findings: Findings = {
        "title": document.title,
        "method_version": METHOD_VERSION,
        "currency": task.currency,
        "per_month": float(task.per_month),
        "life_months": float(task.life_months),
        "horizon_months": _horizon(task.life_months, options, changes_of_lead),
        "verdict": verdict(document.answers, {row.name: row.needs for row in document.board}),
        "today": today_result(comparison, None),
        "best": comparison.name(comparison.best),
        "warnings": cautions(comparison, options),
        "options": options,
        "baseline": baseline_result(comparison),
        "counted_as": task.counted_as,
        "tie_margin": float(task.tie_margin),
        "close_call": close_call(comparison),
        "crossovers": changes_of_lead,
        "discount_rate": float(task.discount_rate),
    }
    findings = with_calendars(findings, comparison, None)
    if document.board:
        findings["board"] = board_result(comparison, None)
    if document.pilot:
        findings["pilot"] = pilot_result(comparison, document.pilot)
    if explore:
        findings = explored(findings, comparison, time_is_up)
    return Assessment(document, comparison, {**findings, "headline": headline(comparison, findings)})


def _horizon(life: float, options: list[OptionResult], changes_of_lead: list[Crossover]) -> float:
    """How far a payback chart runs: past the end of life, and on to a payback or crossover that comes soon after."""
    drawn = [entry for entry in options if not entry["reference"]]
    paybacks = [entry["payback_months"] for entry in drawn if entry["payback_months"]]
    horizon = life * 1.25
    if paybacks and min(paybacks) <= 3 * life:
        horizon = max(horizon, min(paybacks) * 1.15)
    soon_after = next((change["month"] for change in changes_of_lead if life < change["month"] <= 2 * life), 0)
    return float(max(horizon, soon_after * 1.15))
