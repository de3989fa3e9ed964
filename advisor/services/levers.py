"""Find an option's levers, and make a candidate of one."""

from advisor.core.document.schema import Option
from advisor.core.figure import Num
from advisor.core.pricing.comparison import Comparison
from advisor.core.report.levers import Lever, Levers
from advisor.drafts.draft import KEY, Draft, DraftTable
from advisor.drafts.levers import add_candidate
from advisor.drafts.resolved import parse_draft
from advisor.levers import levers_at
from advisor.models import Decision
from advisor.services.restructuring import change_table

GONE = "That change no longer applies to this option, as the decision now stands."


def levers_for(draft: Draft, option: DraftTable) -> Levers:
    """Raises ValueError, with a sentence, while the option can't be priced."""
    return levers_at(Comparison.of(parse_draft(draft)), int(option.path[1]))


def chosen(levers: Levers, name: str, model: str) -> Lever:
    lever = next((lever for lever in levers.levers if (lever.name, lever.model) == (name, model)), None)
    if lever is None:
        raise ValueError(GONE)
    return lever


def make_candidate(decision: Decision, key: str, name: str, model: str, hours: Num, actor: str) -> tuple[str, Lever]:
    """The new option's key, and the lever as it is now, which a stale page may have shown otherwise."""

    def edit(draft: Draft, option: DraftTable) -> tuple[str, Lever]:
        lever = chosen(levers_for(draft, option), name, model)
        return str(add_candidate(draft, int(option.path[1]), lever, hours)[KEY]), lever

    return change_table(decision, "Making it a candidate", actor, key, Option, edit)
