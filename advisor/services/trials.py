"""Start, stop and continue a trial, and grade its answers."""

import hashlib
from collections import defaultdict
from dataclasses import asdict, dataclass

from django.db import transaction
from django.utils import timezone

from advisor.core.display import listed, money
from advisor.core.document.design import changes, design_of
from advisor.core.document.prices import Rates
from advisor.core.document.schema import DocumentError
from advisor.drafts.draft import KEY, Draft
from advisor.drafts.resolved import parse_draft
from advisor.merging import merge
from advisor.models import Decision, Trial
from advisor.services.refusals import NotSaved, refuse_if_changed
from advisor.services.trial_batches import designs_of, follow_the_grades
from advisor.services.trial_job import SILENCE, run_in_background
from advisor.services.trial_limits import commit_money, this_month
from advisor.services.trial_setup import draft_to_run, material_of, outline_of
from advisor.trials.endpoints import destinations, endpoints_of
from advisor.trials.engine import CONCURRENCY
from advisor.trials.forecast import Estimate, estimate, forecasts
from advisor.trials.journal import Call
from advisor.trials.plan import TrialPlan, as_called, plan_trial
from advisor.trials.reasoning import rooms_of
from advisor.trials.refusal import TrialRefused

PLAN_CHANGED = "The cases, prompts or models have changed since you opened the page. Look again, and then start."
OUTCOMES = ("right", "wrong", "handed")
_LIMITS = ("max_output_tokens", "timeout_seconds")
_ENOUGH_CALLS = 200  # to tell how long replies are


@dataclass(frozen=True)
class Ready:
    """A trial that could start now."""

    draft: Draft
    plan: TrialPlan
    destinations: list[str]

    @property
    def prices(self) -> list[str]:
        """A model of the team's own is priced as the catalogue's, unless they say otherwise. So this is shown."""
        rates = (Rates.of(self.plan.document.models[name]) for name in self.plan.models)
        pairs = dict.fromkeys((float(one.cost(0, 1e6, 0)), float(one.cost(0, 0, 1e6))) for one in rates)
        return [f"{money(takes)} in and {money(gives)} out" for takes, gives in pairs]

    @property
    def seal(self) -> str:
        """Changes with anything that someone agrees to by starting it."""
        agreed = [self.plan.fingerprint, *self.destinations, *(run.key for run in self.plan.runs)]
        return hashlib.sha256(" ".join(agreed).encode()).hexdigest()


def ready(decision: Decision, only_case: int | None = None) -> Ready:
    """`only_case` counts from 1. Raises NotSaved, with what stands in the way."""
    material = material_of(decision)
    cases, tables = material.read()
    if not cases:
        raise NotSaved("A trial needs cases. Paste or drop them first.")
    try:
        draft = draft_to_run(decision.draft, outline_of(decision.draft, material))
        if only_case:
            cases, draft["trial"] = [cases[(only_case - 1) % len(cases)]], draft.get("trial", {}) | {"tries": 1}
        plan = plan_trial(parse_draft(draft), cases, tables)
        return Ready(draft, plan, destinations(endpoints_of(plan)))
    except (TrialRefused, DocumentError) as error:
        raise NotSaved(str(error)) from None


def likely_cost(decision: Decision, plan: TrialPlan) -> Estimate:
    """Corrected by the replies of the last trial, or the last case that was tried. Raises NotSaved."""
    try:
        return estimate(plan, rooms_of(plan, endpoints_of(plan)), _replies_seen(decision, plan))
    except TrialRefused as error:
        raise NotSaved(str(error)) from None


def _replies_seen(decision: Decision, plan: TrialPlan) -> list[Call]:
    """Of the models that are still called as they were then."""
    last = decision.trials.for_listing().first()
    if last is None:
        return []
    try:
        then, now = parse_draft(last.document).models, plan.document.models
    except DocumentError:
        return []
    same = [name for name in plan.models if name in then and as_called(then[name]) == as_called(now[name])]
    calls = map(Call.from_data, last.calls.values_list("data", flat=True)[:_ENOUGH_CALLS])
    return [call for call in calls if call.priced_as in same]


def start_trial(decision: Decision, seal: str, budget: float, concurrency: int, actor: str) -> Trial:
    """Raises NotSaved."""
    found = ready(decision)
    refuse_if_changed(seal, found.seal, PLAN_CHANGED)
    return _start(decision, found, actor, budget=budget, concurrency=concurrency)


def try_one_case(decision: Decision, number: int, actor: str) -> Trial:
    """Every option on one case. It takes the place of the last such try. Raises NotSaved."""
    found = ready(decision, number)
    likely = likely_cost(decision, found.plan)
    budget = min(max(likely.budget, likely.at_the_limits), this_month().most_for_a_trial())
    return _start(decision, found, actor, budget=budget, concurrency=CONCURRENCY, is_sample=True)


def _start(decision: Decision, found: Ready, actor: str, budget: float, **settings: int) -> Trial:
    trial = Trial(decision=decision, document=found.draft, forecasts=forecasts(found.plan), budget=budget, **settings)
    trial.cases, trial.tables = [asdict(case) for case in found.plan.cases], [vars(one) for one in found.plan.tables]
    trial.started_by, trial.alive_at = actor, timezone.now()
    with decision.locked():
        if not material_of(decision).pk:
            raise NotSaved("Someone has just deleted the cases.")
        _refuse_a_second(decision)
        commit_money(budget)
        decision.trials.filter(is_sample=True).delete()
        trial.save()
        run_in_background.enqueue(trial.pk)
    return trial


def _refuse_a_second(decision: Decision) -> None:
    if decision.trials.active().exists():
        raise NotSaved("A trial of this decision is running already. Wait for it, or stop it.")


def stop_trial(trial: Trial, actor: str) -> None:
    """Calls that are under way end first. One that has no job just now ends at once."""
    active = Trial.objects.filter(pk=trial.pk).active()
    with transaction.atomic():
        active.update(stopped=f"{actor} stopped it." if actor else "It was stopped.")
        has_a_job = {"state": Trial.State.RUNNING, "alive_at__gte": timezone.now() - SILENCE}
        active.exclude(**has_a_job).update(state=Trial.State.ENDED, lease="")


def continue_trial(trial: Trial, budget: float) -> None:
    """`budget` counts what it has spent. It takes the decision's present limits on a call. Raises NotSaved."""
    with trial.decision.locked():
        _refuse_a_second(trial.decision)
        if budget <= (spent := trial.history().spent):
            raise NotSaved(f"The budget counts the {money(spent)} that is spent already, so it must be above that.")
        commit_money(budget, spent)
        values = {"state": Trial.State.QUEUED, "stopped": "", "budget": budget, "alive_at": timezone.now()}
        settings = {key: value for key, value in trial.document["trial"].items() if key not in _LIMITS}
        settings |= {key: value for key, value in trial.decision.draft.get("trial", {}).items() if key in _LIMITS}
        Trial.objects.filter(pk=trial.pk).update(**values, document=trial.document | {"trial": settings})
        run_in_background.enqueue(trial.pk)


def grade(trial: Trial, keys: list[str], outcome: str, shown: str) -> None:
    """`shown` is the grade that was on the page. Either is empty for none. Raises NotSaved."""
    with trial.decision.locked():
        for run in trial.runs.select_for_update().filter(key__in=keys, data__isnull=False):
            data = run.data or {}
            if merge({"outcome": shown}, {"outcome": outcome}, data, retyped=["outcome"]).conflicts:
                if not data["outcome"]:
                    raise NotSaved("Someone has just taken that grade back, so the answer is to be graded again.")
                raise NotSaved(f"Someone has just graded that answer {data['outcome']}, and their grade stands.")
            run.data = data | {"outcome": outcome, "graded_by": "by_hand"}
            run.save()
        follow_the_grades(trial)


def changes_since(trial: Trial) -> list[str]:
    """In words, how the decision's design now differs from the one that this trial runs. A rename is no change."""
    draft, plan = trial.decision.draft, trial.plan()
    try:
        now, ran = parse_draft({key: draft[key] for key in draft.keys() - {"pilot"}}), designs_of(trial, draft)
    except DocumentError as error:
        return [f"The decision can't be compared with it: {error.problems[0]}"]
    keys = {option["name"]: option[KEY] for option in trial.document["options"]}
    options = {table[KEY]: option for table, option in zip(draft.get("options", []), now.options, strict=True)}
    changed: dict[str, list[str]] = defaultdict(list)  # the options that each change touches
    for name, design in ran.items():
        if (option := options.get(keys[name])) is None:
            changed["It has been removed"].append(name)
            continue
        for change in changes(design, design_of(now, option, "trial", plan.is_check)):
            changed[change].append(option.name)
    told = [change if len(names) == len(ran) > 1 else f"{listed(names)}: {change}" for change, names in changed.items()]
    if now.trial and (now.trial.grader, now.trial.bar) != (plan.settings.grader, plan.settings.bar):
        told.append("The grading was edited")
    return told
