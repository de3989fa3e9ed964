"""The sentences that lead a page: what fits, what pays, and what would change that.

A starting guess must never pick the winner, so an option is named only once its build and hand-offs are confirmed.
"""

import math
from typing import Any

from advisor.core.analysis.flips import Flip
from advisor.core.display import listed, money, number, payback, show
from advisor.core.document.input_path import InputPath
from advisor.core.document.schema import TODAY, Document
from advisor.core.document.starting import UPKEEP_SHARE_A_MONTH
from advisor.core.pricing.comparison import BY_HAND, Comparison
from advisor.core.questions.wording import EXCLUSION_WORDS
from advisor.core.report.missing import missing_for_voting
from advisor.core.report.result import Findings, Headline, OptionResult

DECIDING = ("build_hours", "handoff_share", "fee_per_task")


def is_confirmed(document: Document, name: str) -> bool:
    return not any(document.is_guess(InputPath.option(name) / key) for key in DECIDING)


def verdict_option(comparison: Comparison, result: Findings) -> int | None:
    """The option that stands for the verdict: the closest in shape, then the confirmed, then the cheapest."""
    shapes = result["verdict"]["shapes"]
    if not shapes:
        return None

    def rank(position: int) -> tuple[Any, ...]:
        entry = result["options"][position]
        exact = comparison.options[position].option.shapes == shapes
        return not exact, bool(entry["excluded"]), not entry["confirmed"], entry["lifetime"] or 0

    options = enumerate(comparison.document.options)
    return min((at for at, option in options if _has_shapes(option, shapes)), key=rank, default=None)


def _has_shapes(option: Any, shapes: list[str]) -> bool:
    """The verdict's shapes, with nothing else but scripts."""
    return not option.is_quote and set(shapes) <= set(option.shapes) <= {*shapes, "script"}


def headline(comparison: Comparison, result: Findings) -> Headline:
    verdict, options = result["verdict"], result["options"]
    own = verdict_option(comparison, result)
    fits = "The questions aren't finished, so no shape is known to fit."
    if verdict["shapes"]:
        fits = f"{verdict['name']} fits{', provisionally' if verdict['provisional'] else ''}."
    told: Headline = {
        "fits": fits,
        "verdict_option": None if own is None else options[own]["name"],
        "winner": None,
        "differs": False,
        "break_even_hours": None,
        "worth_checking": None,
        "pays": "",
    }
    if missing_for_voting(comparison.document):
        return told | {"pays": "Whether it pays depends on the flaws that it catches, so it needs five more numbers."}
    best = int(comparison.best)
    if best != BY_HAND and not options[best]["confirmed"] and best != own:
        told["worth_checking"] = options[best]["name"]
    settled = best != BY_HAND and options[best]["confirmed"]
    if own is not None and not options[own]["confirmed"] and not settled:
        hours, sentence = _break_even(comparison, result, own)
        return told | {"pays": sentence, "break_even_hours": hours}
    if not any(entry["confirmed"] for entry in options):
        return told | {"pays": "Confirm an option's build hours and hand-off share to see whether it pays."}
    winner = int(comparison.best_of(at for at, entry in enumerate(options) if entry["confirmed"]))
    shapes = verdict["shapes"] or []
    differs = bool(shapes) and (winner == BY_HAND or not _has_shapes(comparison.options[winner].option, shapes))
    pays = _by_hand_wins(result, own) if winner == BY_HAND else _option_wins(result, winner, own, differs)
    return told | {"pays": pays, "winner": comparison.name(winner), "differs": differs}


def _why_excluded(entry: OptionResult) -> str:
    return listed([EXCLUSION_WORDS[cause] for cause in entry["excluded"]])


def _break_even(comparison: Comparison, result: Findings, own: int) -> tuple[float | None, str]:
    task, priced, entry = comparison.document.task, comparison.options[own], result["options"][own]
    if entry["excluded"]:
        return None, f"But as it stands, {entry['name']} is excluded: {_why_excluded(entry)}."
    saved, an_hour = entry["saving"] or 0, task.builder_rate
    if comparison.document.is_guess(InputPath.option(entry["name"]) / "upkeep_per_month"):
        # A guessed upkeep is a share of the build, so each hour of building adds to it.
        saved += priced.money.upkeep
        an_hour *= 1 + task.life_months * UPKEEP_SHARE_A_MONTH
    life = show(task.life_months, "months")
    if saved <= 0:
        return None, "But on these numbers it saves nothing against doing the task by hand, however quick the build."
    if not an_hour:
        return None, f"It would save {money(saved, task.currency)} a month, and building costs nothing at this rate."
    hours = saved * task.life_months / an_hour
    shown = show(math.floor(hours + 1e-9) if hours >= 10 else math.floor(hours * 10 + 1e-9) / 10 or hours, "hours")
    return hours, f"It pays back within {life} if you can build it in under {shown}."


def _by_hand_wins(result: Findings, own: int | None) -> str:
    if own is None:
        return "No option pays. Keep doing it by hand."
    entry, life = result["options"][own], number(result["life_months"])
    if entry["excluded"]:
        return (
            f"But {entry['name']} is excluded ({_why_excluded(entry)}), and nothing else pays. Keep doing it by hand."
        )
    months = entry["payback_months"]
    why = "it saves nothing each month"
    if months is not None:
        why = f"payback takes {_months(months, result['life_months'])}, and it lives for {life}"
    return f"But it doesn't pay: {why}. Don't build it; keep doing the task by hand."


def _months(months: float, life: float) -> str:
    """Whole months in a sentence, unless rounding would blur which side of the life it falls on."""
    return show(round(months), "months") if 10 <= months <= 1200 and abs(months - life) >= 1 else payback(months)


def _option_wins(result: Findings, winner: int, own: int | None, differs: bool) -> str:
    entry = result["options"][winner]
    months, saved = entry["payback_months"], money(entry["saving"] or 0, result["currency"])
    repays = f"repays its build in {_months(months, result['life_months'])}" if months else "has no build to repay"
    gain = f"it saves {saved} a month and {repays}."
    if not differs:
        same_name = entry["name"] == result["verdict"]["name"]
        return f"And it pays: {gain}" if same_name else f"{entry['name']} pays best: {gain}"
    theirs = result["options"][own] if own is not None else None
    if theirs and theirs["excluded"]:
        return f"But it is excluded ({_why_excluded(theirs)}). {entry['name']} pays best: {gain}"
    basis = f", against our guesses for {theirs['name']}" if theirs and not theirs["confirmed"] else ""
    return f"But {entry['name']} pays best{basis}: {gain}"


def flip_sentence(comparison: Comparison, flip: Flip) -> str:
    """Such as "Agent pays from 23 payments a month." The value is rounded to the side on which the sentence holds."""
    document, stated = comparison.document, flip.stated
    name, rising = comparison.name(flip.best), flip.value > stated.value
    whole = stated.input.unit in ("count", "counts") or (stated.input.unit in ("tasks", "tokens") and flip.value >= 1)
    step = 1 if whole or not flip.value else 10 ** (math.floor(math.log10(flip.value)) - 2)
    # The search ends just past the flip, so allow for that before rounding outwards.
    steps = math.ceil(flip.value * (1 - 1e-5) / step) if rising else math.floor(flip.value * (1 + 1e-5) / step)
    value = show(
        flip.value if stated.input.unit.startswith("count") else steps * step, stated.input.unit, document.task.currency
    )
    outcome = "Doing it by hand wins" if name == TODAY else f"{name} {'pays' if comparison.best == BY_HAND else 'wins'}"
    if name != TODAY and not is_confirmed(document, name):
        outcome = f"On guessed figures, {name} would be cheapest"
    if stated.key == "task.per_month":
        volume = f"{value} {document.task.counted_as} a month"
        return f"{outcome} from {volume}." if rising else f"{outcome} at {volume} or fewer."
    return f"{outcome} if “{stated.label}” {'rises' if rising else 'falls'} to {value}."
