"""Scale a draft's estimates by how the company's earlier ones came out."""

from advisor.core.document.counted_share import CountedShare
from advisor.core.document.inputs import inputs_of
from advisor.core.document.schema import Option
from advisor.core.document.typed_numbers import Range, spell
from advisor.drafts import likes, memo
from advisor.drafts.draft import KEY, Draft
from advisor.drafts.shortlist import candidates


def _estimates(draft: Draft, key: str) -> list[Draft]:
    """The candidates for which the team has estimated this input. What was counted, or runs today, is no estimate."""
    measured = draft.get("pilot", {}).get("names", {}).values() if key == "handoff_share" else ()
    return [
        option
        for option in candidates(draft)
        if likes.is_own(draft, option, key) and not option.get("running") and option["name"] not in measured
        if not isinstance(inputs_of(Option)[key].check(option[key]), CountedShare)
    ]


def not_yet_scaled(draft: Draft, key: str) -> list[Draft]:
    scaled = memo.recall(draft, "track_record", {})
    return [option for option in _estimates(draft, key) if scaled.get(f"{option[KEY]}-{key}") != option[key]]


def scale_estimates(draft: Draft, key: str, times: float) -> list[str]:
    """Each only once, until it is typed again. Returns the options' names."""
    described, scaled, options = (
        inputs_of(Option)[key],
        dict(memo.recall(draft, "track_record", {})),
        not_yet_scaled(draft, key),
    )
    for option in options:
        estimate = described.check(option[key])
        ends = [estimate.low, estimate.high] if isinstance(estimate, Range) else [estimate]
        moved = [min(float(f"{end * times:.3g}"), described.highest) for end in ends]
        option[key] = " to ".join(spell(end, described.unit) for end in moved) if len(moved) > 1 else moved[0]
        scaled[f"{option[KEY]}-{key}"] = option[key]
    memo.remember(draft, "track_record", scaled)
    return [option["name"] for option in options]
