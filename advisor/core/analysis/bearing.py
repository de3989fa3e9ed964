"""Which stated numbers can bear on the choice, so that no time goes on searching the others."""

from advisor.core.document.design import rests_on
from advisor.core.document.shortlist import with_those_they_follow
from advisor.core.document.stated_numbers import Stated
from advisor.core.pricing.comparison import Comparison
from advisor.core.pricing.run import Run, awaits_acceptance
from advisor.core.pricing.ties import reach_of

_NEVER_SHORTEN_THE_WAIT = ("votes", "max_rounds", "max_workers")  # when they are raised


def bears_on_the_choice(comparison: Comparison, stated: Stated) -> bool:
    """False for a number that only references use."""
    if stated.path[0] == "models":
        return any(stated.path[1] in comparison.document.options[at].models_used for at in comparison.candidates)
    if stated.path[0] == "options":
        position = int(stated.path[1])
        return not comparison.roles[position].reference or _is_followed(comparison, position)
    return True


def could_have_a_flip(comparison: Comparison, stated: Stated) -> bool:
    if stated.input.fixed or not _is_typed_here(stated) or not bears_on_the_choice(comparison, stated):
        return False
    if _moves_one_run(comparison, stated) and _loses_with_any_run(comparison, int(stated.path[1])):
        return False
    return not _would_outdate_a_pilot(comparison, stated)


def is_too_slow_for_more(comparison: Comparison, stated: Stated) -> bool:
    """Whether its option is over the wait limit already, and would stay so at any higher count."""
    if stated.path[-1] not in _NEVER_SHORTEN_THE_WAIT or not _moves_one_run(comparison, stated):
        return False
    priced = comparison.options[int(stated.path[1])]
    # A higher cap leaves fewer tasks to wait for a fallback.
    return bool(priced.run.excluded["too_slow"]) and not priced.option.has_fallback


def _is_typed_here(stated: Stated) -> bool:
    """A flip is of the field that a team would type it in. Sizes are told in tokens, however they were asked for."""
    if stated.path == ("start", "reads"):
        return False
    return stated.origin.is_stored or stated.origin.asked_as in ("", "reads")


def _would_outdate_a_pilot(comparison: Comparison, stated: Stated) -> bool:
    """Typing another value would set a measurement aside, so no flip that kept it could come true."""
    measured = {at: comparison.document.options[at].measured for at in comparison.candidates}
    return any(rests_on(design, at, stated.path) for at, one in measured.items() if one for design in one.designs)


def _is_followed(comparison: Comparison, position: int) -> bool:
    """By another candidate, which takes some of its numbers."""
    document = comparison.document
    others = (document.options[at] for at in comparison.candidates if at != position)
    followers = [option for option in others if option.like or option.based_on]
    return comparison.name(position) in with_those_they_follow(document, followers)


def _moves_one_run(comparison: Comparison, stated: Stated) -> bool:
    """Whether it is a step's number, and no other candidate's figures rest on that step."""
    if stated.path[2:3] != ("steps",) or comparison.document.board:
        return False
    position = int(stated.path[1])
    return position != comparison.baseline and not _is_followed(comparison, position)


def _loses_with_any_run(comparison: Comparison, position: int) -> bool:
    option, run = comparison.options[position].option, comparison.options[position].run
    if awaits_acceptance(comparison.document, option):
        return True
    # Without a cap, a check or a fallback, its steps set only its bill, and whether it is excluded.
    if any(part is not None for gate in run.gates for part in (gate.capped_share, gate.check, gate.rescues)):
        return False
    if not any(comparison.roles[at].confirmed for at in comparison.field if at != position):
        return False  # then to exclude it would let the unconfirmed in
    if_free = comparison.backdrop.priced(option, Run(run.steps, 0, run.excluded)).flow.lifetime
    return bool(if_free > reach_of(comparison.cost(comparison.best).lifetime, comparison.document.task.tie_margin))
