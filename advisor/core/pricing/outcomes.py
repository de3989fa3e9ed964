"""How an option's tasks end: finished rightly, finished wrongly, handed to a person, or dropped."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from advisor.core.document.calls import Check
from advisor.core.document.schema import Option, Task
from advisor.core.figure import Figure, Num, named, raw, smaller, where


@dataclass(frozen=True)
class Gate:
    """How one step sends tasks to a person."""

    share: Num
    capped_share: Num
    check: Check | None
    rescues: Num = None  # of a fallback, which takes tasks back from a person


@dataclass(frozen=True)
class Outcomes:
    """Each is a share of all tasks, unless it says otherwise."""

    flaws_passing: Num  # of the flawed tasks, those that no check flags
    sound_passing: Num  # of the sound tasks, those that no check flags
    missed: Num  # finished, with a flaw that passed
    sound: Num  # finished, with no flaw
    handed: Num  # all that it doesn't finish
    wrong: Num  # of its own results, after any review
    to_people: Num  # `handed`, or 0 when those tasks are dropped
    all_wrong: Num  # with people's own errors
    good: Num
    errors_by_step: Num = None  # money, for one task: of a pipeline whose steps have costs of errors of their own

    def errors(self, task: Task, volume: Num = 1) -> Num:
        """What the errors of that many tasks cost."""
        return (
            volume * self.all_wrong * task.error_cost if self.errors_by_step is None else volume * self.errors_by_step
        )


def finished_share(handoff_share: Num, gates: Sequence[Gate], includes_caps: bool = False) -> Num:
    """The tasks that an option finishes, before any check. Its fallbacks come last among the gates.

    A hand-off share that `includes_caps` was given in all, so capped runs count only where they are more.
    """
    finished = 1 if includes_caps else 1 - handoff_share
    for gate in gates:
        if gate.rescues is None and gate.capped_share is not None:
            finished = finished * (1 - gate.share * gate.capped_share)
    if includes_caps:
        is_uncapped = isinstance(finished, int)
        finished = 1 - handoff_share if is_uncapped else smaller(1 - handoff_share, finished)
    for gate in gates:
        if gate.rescues is not None:
            capped = 0 if gate.capped_share is None else gate.capped_share
            left = named(1 - finished, "Tasks left for the fallback", "share")
            finished = 1 - left * (1 - gate.share * gate.rescues * (1 - capped))
    return named(finished, "Tasks that it finishes", "share")


def drops_tasks(task: Task, option: Option) -> bool:
    """Nobody does the task today, and the option names nobody to finish what it can't."""
    return task.is_new and option.handoff_minutes is None


def outcomes(task: Task, option: Option, gates: Sequence[Gate]) -> Outcomes:
    """`option` is as it is priced. A pilot's shares have its caps, checks, fallbacks and flaws inside them already."""
    if option.piloted:
        gates = ()
    elif option.checks_for_flaws:
        gates = [*gates, Gate(1, None, Check(option.catch_share, option.false_flag_share))]
    finished = finished_share(option.handoff_share, gates, option.caps_are_inside)
    flaws_passing: Num = 1
    sound_passing: Num = 1
    for gate in gates:
        if gate.check:
            flaws_passing = flaws_passing * (1 - gate.share * gate.check.caught_share)
            sound_passing = sound_passing * (1 - gate.share * gate.check.false_flagged_share)
    if option.piloted:
        missed, sound, wrong = 0, finished, _at_most(option.piloted.means["wrong"], finished)
    else:
        missed = named(finished * task.flaw_share * flaws_passing, "Flawed tasks that pass", "share")
        sound = named(finished * (1 - task.flaw_share) * sound_passing, "Sound tasks that pass", "share")
        wrong = missed + sound * option.error_share

    label = "Tasks that it drops" if drops_tasks(task, option) else "Tasks that go to a person"
    handed = named(_without_rounding_dust(1 - missed - sound), label, "share")
    dropped, to_people = (handed, 0) if drops_tasks(task, option) else (0, handed)
    wrong = wrong * (1 - option.review_share * option.review_catch_share)
    wrong = named(wrong, "Wrong results that get through", "share")
    all_wrong = wrong + to_people * task.error_share_by_hand
    good = named(_without_rounding_dust(1 - all_wrong - dropped), "Good results", "share")
    return Outcomes(flaws_passing, sound_passing, missed, sound, handed, wrong, to_people, all_wrong, good)


def _without_rounding_dust(share: Num) -> Num:
    """1 − 0.01 − 0.99 is 0, though not in binary."""
    if isinstance(share, Figure):
        return replace(share, value=0.0) if share.value < 1e-15 else share
    return where(share < 1e-15, 0.0, share)


def _at_most(share: Num, most: Num) -> Num:
    return where(raw(share) > raw(most), most, share)
