"""Each lever, tried alone on one option: what it saves, what to do, and what it assumes."""

import math
from dataclasses import dataclass
from typing import Any

from advisor.core.analysis.levers import changes
from advisor.core.analysis.levers.changes import CurrentModels, DoesNotApply
from advisor.core.analysis.levers.pricing import Change, Subject
from advisor.core.display import money, number, percent, rounded
from advisor.core.document.inputs import inputs_of, nearest
from advisor.core.document.levers import LEVERS
from advisor.core.document.schema import Sources, Task
from advisor.core.document.shapes import Agent
from advisor.core.document.typed_numbers import quoted
from advisor.core.figure import known
from advisor.core.pricing.comparison import BY_HAND, Comparison, Priced


@dataclass(frozen=True)
class Words:
    title: str
    in_a_name: str
    what_to_do: str
    assumes: str


_OF_ONE_CHANGE = {
    "caching": changes.caching,
    "batch": changes.batch,
    "together": changes.together,
    "trim": changes.trim,
    "compact": changes.compact,
    "cap": changes.cap,
}
WORDS = {
    "caching": Words(
        "Cache the prompt",
        "cached",
        "Put the instructions and tools first, keep them the same from call to call, and only add to the end of the "
        "transcript. Turn caching on, where the provider wants to be asked.",
        "It assumes that 90% of what could be read from the cache is read. That needs a stable prefix, and calls that "
        "come within the cache's life, which is usually five minutes.",
    ),
    "batch": Words(
        "Use batch prices",
        "batched",
        "Send the calls through the provider's batch API, and collect the answers later.",
        "It assumes that an answer may take up to a day.",
    ),
    "together": Words(
        "Cache and batch together",
        "cached and batched",
        "Send the calls as a batch, each with the same instructions first.",
        "It assumes that an answer may take a day, and that a batch finds the cache, which no provider promises.",
    ),
    "trim": Words(
        "Trim the prompt by a fifth",
        "trimmed",
        "Shorten the instructions, and leave out the definitions of tools that are seldom called.",
        "It assumes that the model does as well without them.",
    ),
    "compact": Words(
        "Summarise the transcript",
        "summarised",
        "When a call's input passes that size, have the model summarise the transcript, and go on from the summary.",
        "It assumes that a summary loses nothing that is needed, so that runs take no more turns.",
    ),
    "cap": Words(
        "Cap its runs",
        "capped",
        "Stop a run at the cap, and hand its task to a person.",
        "The people's time for those tasks is taken off the saving.",
    ),
    "model": Words(
        "Use a cheaper model",
        "on {model}",
        "Change the model's id, and run your cases again.",
        "It assumes the same turns and tokens, and answers that are as good. A smaller model often needs more turns.",
    ),
    "cascade": Words(
        "Try a cheaper model first",
        "{model} first",
        "Give each task to the cheaper model. Where a check finds that it missed, run the task again on today's.",
        "It assumes that code or the model can tell a miss, and that a miss costs as much as any other run.",
    ),
}


@dataclass(frozen=True)
class Lever:
    name: str
    change: Change
    task: Task
    run_cost_today: float
    run_cost: float | None  # this and the saving are None for a cascade, until its misses are known
    saving: float | None  # a month's
    handoff_room: float | None = None
    misses_room: float | None = None
    summary_tokens: float = 0
    more_handoffs: float = 0  # the share of tasks that its caps hand off, above today's

    @property
    def changes_answers(self) -> bool:
        return LEVERS[self.name].changes_answers

    @property
    def words(self) -> Words:
        return WORDS[self.name]

    @property
    def model(self) -> str:
        """The catalogue id that it would move to, if any."""
        is_a_move = self.name in ("model", "cascade")
        return next(iter(self.change.models.values())).catalogue if is_a_move else ""

    @property
    def title(self) -> str:
        values = next(iter(self.change.steps.values())) if len(self.change.steps) == 1 else {}
        if self.model:
            short = self.model.partition("/")[2]
            return f"Use {short}" if self.name == "model" else f"Try {short} first"
        if "compact_at" in values:
            return f"Summarise above {number(values['compact_at'])} tokens"
        if self.name == "cap":
            ((key, cap),) = values.items()
            return f"Cap it at {cap:,} {key.removeprefix('max_').removesuffix('s' if cap == 1 else '')}"
        return self.words.title

    @property
    def in_a_name(self) -> str:
        """Of the candidate that it makes, after its option's."""
        return self.words.in_a_name.format(model=self.model.partition("/")[2])

    @property
    def sentence(self) -> str:
        if self.saving is None:
            return f"It pays while the cheaper model misses fewer than {percent(self.misses_room or 0, 2)} of tasks."
        amount = money(abs(self.saving), self.task.currency)
        if self.saving < 0:
            return f"It would cost {amount} a month more."
        bill = self.run_cost_today * self.task.per_month
        saves = f"It saves {amount} a month" + (f" ({percent(self.saving / bill, 2)})" if self.saving <= bill else "")
        if self.more_handoffs > 1e-9 and not self.changes_answers:
            return f"{saves}, after handing off {percent(self.more_handoffs, 2)} more of the tasks."
        if not self.handoff_room:
            return f"{saves}."
        if self.handoff_room >= 1:
            return f"{saves}, which is more than handing off every task would cost."
        if self.handoff_room > 0.1:
            return f"{saves}, and handing off {percent(self.handoff_room, 2)} more would undo that."
        one_in = number(math.floor(rounded(1 / self.handoff_room, 2)))
        return f"{saves}, and one more hand-off in {one_in} tasks would undo that."

    @property
    def working(self) -> str:
        """What it sets, and the sum behind its saving. Its candidate has the whole working."""
        today = money(self.run_cost_today, self.task.currency)
        if self.run_cost is None or self.saving is None:
            first = money(self.run_cost_today * (1 - (self.misses_room or 0)), self.task.currency)
            return f"Every task costs {first} on the cheaper model, and each miss costs today's {today} on top."
        after = money(self.run_cost, self.task.currency)
        words = f"{self._settings}A run goes from {today} to {after}, {number(self.task.per_month)} times a month."
        of_runs = (self.run_cost_today - self.run_cost) * self.task.per_month
        if math.isclose(of_runs, self.saving, rel_tol=1e-3):
            return words
        cause = "hand-offs" if abs(self.more_handoffs) > 1e-9 else "listed changes of price"
        return f"{words} That is {money(of_runs, self.task.currency)}, before {cause}."

    @property
    def _settings(self) -> str:
        described, said = inputs_of(Agent), []
        for key, value in (pair for values in self.change.steps.values() for pair in values.items()):
            if key == "compact_at":
                said.append(f"A summary is {number(self.summary_tokens)} tokens, and its own call is counted. ")
            elif key in described and described[key].unit in ("share", "tokens") and "cache_hit" not in key:
                amount = percent(value) if described[key].unit == "share" else f"{number(value)} tokens"
                said.append(f"{described[key].label}: {amount}. ")
        return "".join(dict.fromkeys(said))

    def as_data(self) -> dict[str, Any]:
        steps = {f"steps.{at}.{key}": value for at, each in self.change.steps.items() for key, value in each.items()}
        models = {
            f"models.{name}.{key}": value
            for name, each in self.change.models.items()
            for key, value in vars(each).items()
        }
        return {
            "name": self.name,
            "changes": steps | models,
            "run_cost": self.run_cost,
            "saving": self.saving,
            "changes_answers": self.changes_answers,
            "handoff_room": self.handoff_room,
            **({"misses_room": self.misses_room} if self.name == "cascade" else {}),
            "title": self.title,
            "sentence": self.sentence,
        }


@dataclass(frozen=True)
class Levers:
    option: str
    run_cost: float
    model_bill: float  # a month's
    levers: list[Lever]  # the largest saving first
    left_out: dict[str, str]  # why, by the lever's name

    def as_data(self) -> dict[str, Any]:
        levers = [lever.as_data() for lever in self.levers]
        return {"option": self.option, "run_cost": self.run_cost, "levers": levers, "left_out": self.left_out}


def position_for_levers(comparison: Comparison, name: str | None = None) -> int:
    """The named option, or the one that runs today, or else the best. Raises ValueError with a sentence."""
    names = [option.name for option in comparison.document.options]
    if name is not None:
        if name not in names:
            raise ValueError(f"There is no option called {quoted(name)}. {nearest(name, names, 'options')}")
        return names.index(name)
    if comparison.baseline != BY_HAND:
        return comparison.baseline
    if comparison.best != BY_HAND:
        return int(comparison.best)
    if not names:
        raise ValueError("The decision has no options.")
    # People win for now, and a lever may be what changes that.
    return min(comparison.field or comparison.candidates or [0], key=lambda at: comparison.flow(at).lifetime)


def levers_of(comparison: Comparison, position: int, sources: Sources, current: CurrentModels) -> Levers:
    """Raises ValueError with a sentence when the option has no price."""
    subject = Subject(comparison, position, sources)
    today = subject.priced
    if known(today.money.total) is None:
        raise ValueError(f"{today.option.name} has no price yet. Give its model's input and output prices.")
    found: list[Lever] = []
    left_out: dict[str, str] = {}
    for name, change_of in _OF_ONE_CHANGE.items() if subject.steps else ():
        try:
            found.append(_of_one_change(subject, name, change_of(subject)))
        except DoesNotApply as reason:
            left_out[name] = str(reason)
    left_out.pop("together", None)  # the reason is that of one of its parts
    models: list[tuple[Change, Priced]] = []
    try:
        if subject.steps:
            models = changes.cheaper_models(subject, current)
            found += [_lever(subject, "model", *pair) for pair in models]
            found.append(_cascade(subject, *models[0]))
    except DoesNotApply as reason:
        left_out["cascade" if models else "model"] = str(reason)
    found.sort(key=lambda lever: math.inf if lever.saving is None else -lever.saving)
    return Levers(today.option.name, float(today.run.cost), float(today.money.model), found, left_out)


def _of_one_change(subject: Subject, name: str, change: Change) -> Lever:
    lever = _lever(subject, name, change, subject.with_change(change))
    if math.isclose(lever.run_cost or 0, subject.priced.run.cost, rel_tol=1e-6):
        raise DoesNotApply("It would change nothing.")
    return lever


def _cascade(subject: Subject, change: Change, on_the_cheapest: Priced) -> Lever:
    changes.refuse_a_cascade_unless_one_step(subject)
    today = float(subject.priced.run.cost)
    room = float(1 - on_the_cheapest.run.cost / today)
    return Lever("cascade", change, subject.document.task, today, None, None, misses_room=room)


def _lever(subject: Subject, name: str, change: Change, priced: Priced) -> Lever:
    saved = float(subject.saving(priced))
    handing_off = subject.cost_of_handing_off(priced) if LEVERS[name].changes_answers else None
    return Lever(
        name,
        change,
        subject.document.task,
        float(subject.priced.run.cost),
        float(priced.run.cost),
        saved,
        handoff_room=max(saved, 0) / handing_off if handing_off else None,
        summary_tokens=max(getattr(step, "summary_tokens", 0) for step in priced.option.steps),
        more_handoffs=float(priced.money.handoff_share - subject.priced.money.handoff_share),
    )
