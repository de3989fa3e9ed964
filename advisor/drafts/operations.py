"""Changes to a draft's structure: its options, steps, routes and models.

Each raises ValueError with a sentence when it can't be made.
"""

from collections.abc import Iterator
from itertools import count

from advisor.core.display import listed
from advisor.core.document.counted_share import CountedShare
from advisor.core.document.inputs import inputs_of
from advisor.core.document.schema import NAME, Option
from advisor.core.document.shapes import STEP_CLASSES, Agent
from advisor.core.document.steps import Step
from advisor.core.document.typed_numbers import Range, spell
from advisor.core.resolving.like import TAKEN
from advisor.drafts import additions, batches, first_options, lenders, marks, page_state, shortlist
from advisor.drafts.copied_shares import is_copied, say_what_copies_meant
from advisor.drafts.draft import (
    KEY,
    Draft,
    DraftTable,
    add_keys,
    draft_tables,
    parent_of,
)
from advisor.drafts.field_text import from_text

QUOTE, RUNNING = "quote", "running"


def _known(shape: str) -> str:
    if shape not in STEP_CLASSES:
        raise ValueError("Choose a shape.")
    return shape


def add_option(draft: Draft, shape: str) -> str:
    """A candidate of one shape, a quote, what runs today, or one of `additions.FALLBACKS`. Returns its key."""
    if shape == QUOTE:
        option = first_options.add_quote(draft)
    elif shape == RUNNING:
        option = additions.add_running(draft)
    elif shape in additions.FALLBACKS:
        option = additions.add_fallback(draft, *additions.FALLBACKS[shape])
    else:
        option = first_options.add_option(draft, [_known(shape)], reference=True)
        add_keys(draft)
        shortlist.shortlist(draft, option)
    add_keys(draft)
    return str(option[KEY])


def shortlist_shape(draft: Draft, shape: str) -> str:
    """The option that has this shape alone, which is added if there is none. Returns its key."""
    alone = [
        option
        for option in draft.get("options", [])
        if lenders.shapes_of(option) == [shape]
        and not (lenders.is_quote(option) or lenders.is_pipeline(option) or option.get("running"))
    ]
    if not alone:
        return add_option(draft, _known(shape))
    option = min(alone, key=lenders.is_reference)
    shortlist.shortlist(draft, option)
    return str(option[KEY])


def bring_back(draft: Draft, option: DraftTable, handles: str) -> None:
    described = inputs_of(Option)["handoff_share"]
    try:
        handled = from_text(described, handles)
    except ValueError as error:
        raise ValueError(f"The share that it handles {str(error).rstrip('.')}.") from None
    if handled is None:
        raise ValueError("Say what share of the tasks it does handle.")
    share = described.check(handled)
    if isinstance(share, CountedShare):
        left: float | str = f"{share.whole - share.part} of {share.whole}"
    elif isinstance(share, Range):
        left = f"{spell(round(1 - share.high, 12))} to {spell(round(1 - share.low, 12))}"
    else:
        left = round(1 - share, 12)
    if not lenders.is_reference(option.table):
        raise ValueError(f"{option.table['name']} is on the shortlist already. Change its hand-offs there.")
    shortlist.shortlist(draft, option.table)
    marks.state(option.table, "handoff_share", left)


def copy_option(draft: Draft, original: DraftTable) -> str:
    """The copy is a candidate, and doesn't run today. Returns its key."""
    option = first_options.copied_from(original.table)
    is_reference = lenders.is_reference(option)
    option.pop("running", None)
    new = first_options.new_option(draft, f"{original.table['name'][:190]} copy", is_reference)
    option |= {key: new[key] for key in ("name", "id", "reference")}
    draft["options"].insert(int(original.path[1]) + 1, option)
    add_keys(draft)
    lenders.start_from(draft, option, original.table, () if lenders.is_pipeline(option) else TAKEN)
    shortlist.shortlist(draft, option)
    return str(option[KEY])


def _edited(draft: Draft, part: DraftTable) -> None:
    shortlist.shortlist_as_edited(draft, draft["options"][part.path[1]])


def add_step(draft: Draft, option: DraftTable, shape: str) -> None:
    if lenders.is_pipeline(option.table):
        raise ValueError("A pipeline has a step for each row that it does. Add a row to the board instead.")
    first_options.add_step(draft, option.table, _known(shape))
    _edited(draft, option)


def remove(draft: Draft, found: DraftTable) -> None:
    """An option, a step or a route. The routes that are left share out the removed one's tasks."""
    option = draft["options"][found.path[1]]
    loses_its_steps = found.path[-2] == "steps" and len(option["steps"]) == 1
    if found.path[-2] == "routes" and len(parent_of(draft, found)) == 1:
        raise ValueError("It is now the step's only route, and routing needs one.")
    if found.table is option or loses_its_steps:
        _release_followers(draft, option)
        lenders.detach(draft, option)
    if found.table is option:
        lenders.keep_what_is_based_on(draft, option)
        batches.hand_rows_to(draft, option["name"], "")
    else:
        _edited(draft, found)
    siblings = parent_of(draft, found)
    del siblings[int(found.path[-1])]
    if found.path[-2] == "routes":
        _share_evenly(siblings)


def _release_followers(draft: Draft, lender: Draft) -> None:
    references = [option for option in lenders.followers_of(draft, lender) if lenders.is_reference(option)]
    if kept := [option["name"] for option in lenders.hand_over(draft, lender)]:
        page_state.add_notice(
            draft, f"The numbers that {listed(kept)} took from {lender['name']} are kept as they were."
        )
    if heirs := [option["like"] for option in references if "like" in option]:
        page_state.add_notice(draft, f"The shapes on the ladder now take their numbers from {heirs[0]}.")


def move_up(draft: Draft, step: DraftTable) -> None:
    _edited(draft, step)
    steps, position = parent_of(draft, step), int(step.path[-1])
    steps.insert(max(position - 1, 0), steps.pop(position))


def add_route(draft: Draft, step: DraftTable) -> None:
    routes = step.table.setdefault("routes", [{}])
    routes.append({})
    _share_evenly(routes)
    _edited(draft, step)


def _share_evenly(routes: list[Draft]) -> None:
    even = round(1 / len(routes), 4)
    for route in routes:
        marks.state(route, "share", even)
    routes[0]["share"] = round(1 - even * (len(routes) - 1), 4)  # what rounding left over, so that they sum to 1


def add_model(draft: Draft) -> None:
    models = draft.setdefault("models", {})
    numbered = (f"model {number}" for number in count(2))
    name = next(name for name in numbered if name not in models) if models else "default"
    models[name] = {}


def _uses_of(draft: Draft, model_name: str) -> Iterator[tuple[DraftTable, str]]:
    """Each step or route that calls a model, with the key that names it. A step that names none calls the default."""
    for found in draft_tables(draft):
        calls_default = issubclass(found.kind, Step) and found.kind.calls_a_model
        stated = {"model": "default"} | found.table if calls_default else found.table
        for key, described in inputs_of(found.kind).items():
            if described.unit == "model" and stated.get(key) == model_name:
                yield found, key


def rename_model(draft: Draft, model: DraftTable, name: str) -> None:
    old = str(model.path[1])
    try:
        name = NAME.check(name)
    except ValueError as error:
        raise ValueError(f"A model's name {error}.") from None
    if name != old and name in draft["models"]:
        raise ValueError(f"There is already a model called {name}.")
    for found, key in list(_uses_of(draft, old)):
        found.table[key] = name
    for design in batches.designs_of(draft):
        batches.rename_a_model(design, {old: name})
    draft["models"] = {name if key == old else key: table for key, table in draft["models"].items()}


def remove_model(draft: Draft, model: DraftTable) -> None:
    users = [found for found, _ in _uses_of(draft, str(model.path[1]))]
    if users:
        raise ValueError(f"{users[0].option_name} uses this model. Give its steps another model first.")
    del draft["models"][model.path[1]]


def use_log(draft: Draft, step: DraftTable, stored: str) -> None:
    """Price an agent step from a log. Its turns stay, as the team's guess to show beside it."""
    _edited(draft, step)
    _drop_copied_shares(draft, step)
    step.table.pop("mapping", None)
    if "runs" not in step.table:
        if marks.origin_of(step.table, "turns").kind == "default":
            marks.state(step.table, "turns", Agent.model_fields["turns"].default.percentile(0.5), "default")
        _move(step.table, "turns", "guessed_turns")
    step.table["runs"] = stored
    for key in ("cache_hit", "max_turns"):  # the log has its own caching, and a guessed cap must cut none of its runs
        if marks.origin_of(step.table, key).kind == "guess":
            marks.leave_to_us(step.table, key)


def forget_log(draft: Draft, step: DraftTable) -> None:
    say_of_failures(draft, step, None)
    step.table.pop("mapping", None)
    for key in ("replay_cache_hit", "trim_tokens"):
        marks.leave_to_us(step.table, key)
    if step.table.pop("runs", None):
        _move(step.table, "guessed_turns", "turns")


def _move(table: Draft, old: str, new: str) -> None:
    if old in table:
        marks.state(table, new, table[old], table.get(marks.ORIGINS, {}).get(old, ""))
    marks.leave_to_us(table, old)


def say_of_failures(draft: Draft, step: DraftTable, failures: str | None) -> None:
    """What becomes of the runs that the step's log shows to fail. With None, the option's own shares are used."""
    _drop_copied_shares(draft, step)
    if failures is None:
        marks.leave_to_us(step.table, "failures")
        return
    if "rescues" in step.table and failures == "wrong":
        raise ValueError("A fallback has no share of errors of its own. Raise the option's errors instead.")
    marks.state(step.table, "failures", failures)
    draft["options"][step.path[1]]["reference"] = False


def _drop_copied_shares(draft: Draft, step: DraftTable) -> None:
    """A stored decision may hold a copy of its log's share, which must not outlive that log. What it meant is kept."""
    option = draft["options"][step.path[1]]
    table, keys = (step.table, ["rescues"]) if "rescues" in step.table else (option, ["handoff_share", "error_share"])
    say_what_copies_meant(draft)
    for key in [key for key in keys if is_copied(table, key)]:
        if key == "rescues":  # it is this share that makes a step a fallback
            marks.state(table, key, additions.RESCUES, "guess")
        else:
            marks.leave_to_us(table, key)
