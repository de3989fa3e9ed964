"""Make a candidate of an option with one lever pulled."""

from itertools import chain, count

from advisor.core.analysis.levers.pricing import ModelChange
from advisor.core.document.inputs import inputs_of
from advisor.core.document.schema import Option
from advisor.core.document.typed_numbers import Range, spell
from advisor.core.figure import Num
from advisor.core.report.levers import Lever
from advisor.core.resolving.levered import FOLLOWED
from advisor.drafts import first_options, lenders, marks
from advisor.drafts.additions import RESCUES
from advisor.drafts.draft import Draft, add_keys, draft_tables, without_keys
from advisor.drafts.field_text import as_stored
from advisor.drafts.resolved import resolved

_NOT_COPIED = ("running", "like", "committed_months", "build_overrun", "handoff_overrun")
_OF_ITS_BUILD = ("build_hours", "build_months", "rollout_months")
MISSES = "0.1 to 0.5"  # of the cheaper model in a cascade. Nobody knows until it is tried


def made_by(draft: Draft, base: Draft, lever: Lever) -> Draft | None:
    """The candidate that this lever has made of that option already."""

    def calls_its_model(option: Draft) -> bool:
        tables = (found.table for found in draft_tables({"options": [option]}))
        names = {table.get(key) for table in tables for key in ("model", "router_model")}
        return any(draft["models"][name].get("catalogue") == lever.model for name in names & draft["models"].keys())

    for option in draft["options"]:
        is_of_the_base = option.get("lever") == lever.name and option.get("based_on") == lenders.lasting_id(base)
        if is_of_the_base and (not lever.model or calls_its_model(option)):
            return option
    return None


def add_candidate(draft: Draft, position: int, lever: Lever, hours: Num) -> Draft:
    """`hours` is what the change takes to build, as a document would state it. With None, that is left to our guess."""
    base, original = draft["options"][position], resolved(draft).options[position]
    if made := made_by(draft, base, lever):
        raise ValueError(f"{made['name']} is a candidate already.")
    option = first_options.copied_from(base)
    for key in (*_NOT_COPIED, *_OF_ITS_BUILD, *FOLLOWED, "run_cost"):
        marks.leave_to_us(option, key)
    new = first_options.new_option(draft, f"{base['name'][:120]}, {lever.in_a_name}")
    option |= {key: new[key] for key in ("name", "id", "reference")}
    option |= {"based_on": lenders.lasting_id(base), "lever": lever.name}
    if original.piloted:  # a pilot's share has its capped runs in it
        option["handoff_includes_caps"] = True
    if lever.change.adds_handoffs:
        option["handoff_includes_caps"] = False
    todays_steps = without_keys(option["steps"])
    for at, values in lever.change.steps.items():
        for key, value in values.items():
            marks.state(option["steps"][at], key, as_stored(value))
    for name, change in lever.change.models.items():
        _move_to(option, original, name, _model_for(draft, name, change))
    if lever.name == "cascade":
        _fall_back_on(option, next(step for step in todays_steps if step["shape"] != "script"))
    if option["steps"][0].get("does"):
        _as_a_pipeline(option, original, lever)
    if hours is not None:
        _state_its_build(option, original, inputs_of(Option)["build_hours"].check(hours))
    draft["options"].insert(position + 1, option)
    add_keys(draft)
    return option


def _model_for(draft: Draft, old_name: str, change: ModelChange) -> str:
    """The name of such a model, which is added unless the decision has one."""
    models, before = draft["models"], draft["models"][old_name]
    table: Draft = {"catalogue": change.catalogue} | ({"batch": True} if change.batch else {})
    for key in change.keys_kept(resolved(draft).models[old_name]):
        if key in before:
            marks.state(table, key, before[key], before.get(marks.ORIGINS, {}).get(key, ""))
    if same := next((name for name, model in models.items() if without_keys(model) == table), None):
        return str(same)
    wanted = change.catalogue.partition("/")[2] + (", batch" if change.batch else "")
    name = next(name for name in chain([wanted], (f"{wanted} {n}" for n in count(2))) if name not in models)
    models[name] = table
    return name


def _move_to(option: Draft, original: Option, old: str, new: str) -> None:
    for table, step in zip(option["steps"], original.steps, strict=True):
        for (*within, key), name in step.models_used().items():
            if name == old:
                (table[within[0]][within[1]] if within else table)[key] = new


def _fall_back_on(option: Draft, todays_step: Draft) -> None:
    """How often the cheaper model misses, and how many of those today's model saves, are the team's to find out."""
    for step in (*option["steps"], todays_step):
        marks.leave_to_us(step, "failures")
    marks.state(option, "handoff_share", MISSES, "guess")
    marks.state(todays_step, "rescues", RESCUES, "guess")
    option["steps"].append(todays_step)


def _as_a_pipeline(option: Draft, original: Option, lever: Lever) -> None:
    """Its steps hold its build and its shares."""
    for table, step in zip(option["steps"], original.steps, strict=True):
        if original.running:
            marks.state(table, "build_hours", 0)
        if lever.changes_answers and step.calls_a_model and marks.is_own(table, "handoff_share"):
            marks.state(table, "handoff_share", table["handoff_share"], f"taken from {original.name}")


def _state_its_build(option: Draft, original: Option, hours: Num) -> None:
    """What isn't built yet must be built too."""
    if original.running:
        marks.state(option, "build_hours", as_stored(hours))
        return
    before, origin = original.own("build_hours") if original.is_pipeline else original.in_use("build_hours")
    ends = [(each.low, each.high) if isinstance(each, Range) else (each, each) for each in (before, hours)]
    low, high = (round(one + other, 6) for one, other in zip(*ends, strict=True))
    is_a_guess = origin.kind in ("guess", "taken") and not original.is_pipeline
    marks.state(
        option, "build_hours", low if low == high else f"{spell(low)} to {spell(high)}", "guess" if is_a_guess else ""
    )
