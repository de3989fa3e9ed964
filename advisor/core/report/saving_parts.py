"""What a saving is made of, so that nobody takes people's time for cash, or subtracts a fee twice."""

from advisor.core.display import about, listed
from advisor.core.report.reading import baseline, is_new
from advisor.core.report.result import Findings, OptionResult, option_named

_WORDS = {"people": "staff time", "errors": "errors", "model": "model bills", "fees": "fees", "upkeep": "upkeep"}
SLIGHT = 0.02  # of the saving


def _saved(result: Findings, entry: OptionResult) -> dict[str, float]:
    """By part, a month. Below 0 where the option costs more than the baseline."""
    today, running = result["today"], option_named(result, baseline(result)["name"])
    by_hand = {"people": today["monthly"] - today["errors"], "errors": today["errors"]}
    before: dict = dict(running["monthly"]) if running else by_hand
    now: dict = dict(entry["monthly"])
    saved = {part: (before.get(part) or 0) - (now[part] or 0) for part in _WORDS}
    return saved | {"people": saved["people"] - (now.get("unused") or 0)}


def is_all_time(result: Findings, entry: OptionResult) -> bool:
    others = sum(abs(amount) for part, amount in _saved(result, entry).items() if part != "people")
    return others <= SLIGHT * (entry["saving"] or 0)


def is_mostly_time(result: Findings, entry: OptionResult) -> bool:
    """Of all that it saves, before what it adds."""
    saved = _saved(result, entry)
    return saved["people"] > sum(amount for amount in saved.values() if amount > 0) / 2


def saving_in_parts(result: Findings, entry: OptionResult | None) -> str:
    """Empty when the recommendation has said it all."""
    if not entry or is_new(result) or not (entry["saving"] or 0) > 0 or is_all_time(result, entry):
        return ""
    parts = sorted(_saved(result, entry).items(), key=lambda part: -abs(part[1]))
    told = {part: f"{about(abs(amount), result['currency'])} in {_WORDS[part]}" for part, amount in parts}
    less = [told[part] for part, amount in parts if amount > 0.005]
    more = [told[part] for part, amount in parts if amount < -0.005]
    return f"Each month that is {listed(less)} saved{f', less {listed(more)} added' if more else ''}."
