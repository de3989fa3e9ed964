"""An option that adds a fallback to another runs that one's steps, so it must bear what those are known to cost."""

from collections.abc import Callable

from advisor.core.display import rounded
from advisor.core.document.schema import Document
from advisor.core.figure import known
from advisor.core.pricing.comparison import Comparison
from advisor.drafts import guesses, likes, memo
from advisor.drafts.draft import KEY, Draft


def carry_known_costs(draft: Draft, parse: Callable[[Draft], Document]) -> None:
    """Guess its cost of a run: that of its own steps, corrected by as much as its base's known cost corrects those."""
    bases, options = memo.recall(draft, "bases", {}), draft.get("options", [])
    positions = {option[KEY]: position for position, option in enumerate(options)}
    comparison = None
    for key in bases.keys() & positions.keys():
        option, base_position = options[positions[key]], positions.get(bases[key])
        if base_position is None or likes.is_own(draft, option, "run_cost"):
            continue
        option.pop("run_cost", None)
        guesses.settle(draft, [likes.path_of(option, "run_cost")])
        if "run_cost" not in options[base_position]:
            continue
        comparison = comparison or Comparison.of(parse(draft))
        own, base = comparison.options[positions[key]].run, comparison.options[base_position].run
        cost = known(own.metered_cost - base.metered_cost + base.cost)
        if cost is not None:
            option["run_cost"] = rounded(max(cost, 0), 7)
            guesses.mark(draft, [likes.path_of(option, "run_cost")])
