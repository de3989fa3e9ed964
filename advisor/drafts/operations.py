"""Changes to a draft's structure: its options, steps, routes and models.

Each raises ValueError with a sentence when it can't be made.
"""

from collections.abc import Iterator
from itertools import count

from advisor.core.document.counts import MOST
from advisor.core.document.schema import NAME
from advisor.core.document.shapes import STEP_CLASSES, Agent
from advisor.core.document.starting import FIRST_PRICES, HANDOFF_SHARE
from advisor.drafts import starter
from advisor.drafts.draft import (
    KEY,
    Draft,
    DraftTable,
    add_keys,
    draft_tables,
    keeping_guesses,
    parent_of,
    without_keys,
)

QUOTE = "quote"
_MODEL_KEYS = ("model", "router_model")


def _known(shape: str) -> str:
    if shape not in STEP_CLASSES:
        raise ValueError("Choose a shape.")
    return shape


def add_option(draft: Draft, shape: str) -> str:
    """Returns the new option's key."""
    if shape == QUOTE:
        name = starter.free_name(draft, "Vendor's quote")
        option = {"name": name, "fee_per_task": 0, "build_hours": 0, "handoff_share": HANDOFF_SHARE}
        option["steps"] = [{"shape": "script"}]
        draft.setdefault("options", []).append(option)
        guesses = (f"options.{name}.{key}" for key in ("fee_per_task", "build_hours", "handoff_share"))
        draft.setdefault("guesses", []).extend(guesses)
    else:
        option = starter.add_option(draft, [_known(shape)])
    add_keys(draft)
    return str(option[KEY])


def copy_option(draft: Draft, original: DraftTable) -> str:
    name = starter.free_name(draft, f"{original.table['name'][:190]} copy")
    option = without_keys(original.table) | {"name": name}
    draft["options"].insert(int(original.path[1]) + 1, option)
    own = {
        found.prefix + key for found in draft_tables(draft) if found.path[:2] == original.path for key in found.table
    }
    if guesses := [path for path in draft.get("guesses", []) if path in own]:
        draft["guesses"] += [f"options.{name}.{path.removeprefix(original.prefix)}" for path in guesses]
    add_keys(draft)
    return str(option[KEY])


def add_step(draft: Draft, option: DraftTable, shape: str) -> None:
    starter.add_step(draft, option.table, _known(shape))


def remove(draft: Draft, found: DraftTable) -> None:
    """An option, a step or a route. The routes that are left share out the removed one's tasks."""
    with keeping_guesses(draft):
        siblings = parent_of(draft, found)
        del siblings[int(found.path[-1])]
        if found.path[-2] == "routes":
            _share_evenly(siblings)


def move_up(draft: Draft, step: DraftTable) -> None:
    with keeping_guesses(draft):
        steps, position = parent_of(draft, step), int(step.path[-1])
        steps.insert(max(position - 1, 0), steps.pop(position))


def add_route(draft: Draft, step: DraftTable) -> None:
    routes = step.table.setdefault("routes", [{}])
    routes.append({})
    _share_evenly(routes)


def _share_evenly(routes: list[Draft]) -> None:
    for position, route in enumerate(routes):
        even = round(1 / len(routes), 4)
        route["share"] = even if position else round(1 - even * (len(routes) - 1), 4)


def add_model(draft: Draft) -> None:
    models = draft.setdefault("models", {})
    name = next(name for name in (f"model {n}" if models else "default" for n in count(2)) if name not in models)
    models[name] = dict(FIRST_PRICES)
    draft.setdefault("guesses", []).extend(f"models.{name}.{key}" for key in FIRST_PRICES)


def _users(draft: Draft, name: str) -> Iterator[tuple[DraftTable, str]]:
    for found in draft_tables(draft):
        calls_default = found.table.get("shape", "script") != "script"
        for key in _MODEL_KEYS if found.path[:1] == ("options",) else ():
            if found.table.get(key, "default" if key == "model" and calls_default else None) == name:
                yield found, key


def rename_model(draft: Draft, model: DraftTable, name: str) -> None:
    old = str(model.path[1])
    try:
        name = NAME.check(name)
    except ValueError as error:
        raise ValueError(f"A model's name {error}.") from None
    if name != old and name in draft["models"]:
        raise ValueError(f"There is already a model called {name}.")
    with keeping_guesses(draft):
        for found, key in list(_users(draft, old)):
            found.table[key] = name
        draft["models"] = {name if key == old else key: table for key, table in draft["models"].items()}


def remove_model(draft: Draft, model: DraftTable) -> None:
    for found, _ in _users(draft, str(model.path[1])):
        user = draft["options"][found.path[1]]["name"]
        raise ValueError(f"{user} uses this model. Give its steps another model first.")
    with keeping_guesses(draft):
        del draft["models"][model.path[1]]


def use_log(draft: Draft, step: DraftTable, stored: str, longest: int) -> None:
    """Price an agent step from a log. Its turns stay as the team's guess, and a guessed cap must cut no logged run."""
    with keeping_guesses(draft):
        if "runs" not in step.table:
            step.table["guessed_turns"] = step.table.pop("turns", Agent.model_fields["turns"].default.percentile(0.5))
        step.table["runs"] = stored
        if f"{step.prefix}max_turns" in draft.get("guesses", []):
            step.table["max_turns"] = min(max(step.table["max_turns"], longest), MOST)


def forget_log(draft: Draft, step: DraftTable) -> None:
    if step.table.pop("runs", None) and "guessed_turns" in step.table:
        step.table["turns"] = step.table.pop("guessed_turns")
