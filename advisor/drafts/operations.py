"""Changes to a working document's structure: its options, steps, routes and models.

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
    Place,
    Plain,
    add_keys,
    keeping_guesses,
    parent_of,
    places,
    without_keys,
)

QUOTE = "quote"
_MODEL_KEYS = ("model", "router_model")


def _known(shape: str) -> str:
    if shape not in STEP_CLASSES:
        raise ValueError("Choose a shape.")
    return shape


def add_option(working: Plain, shape: str) -> str:
    """Returns the new option's key."""
    if shape == QUOTE:
        name = starter.free_name(working, "Vendor's quote")
        option = {"name": name, "fee_per_task": 0, "build_hours": 0, "handoff_share": HANDOFF_SHARE}
        option["steps"] = [{"shape": "script"}]
        working.setdefault("options", []).append(option)
        guesses = (f"options.{name}.{key}" for key in ("fee_per_task", "build_hours", "handoff_share"))
        working.setdefault("guesses", []).extend(guesses)
    else:
        option = starter.add_option(working, [_known(shape)])
    add_keys(working)
    return str(option[KEY])


def copy_option(working: Plain, original: Place) -> str:
    name = starter.free_name(working, f"{original.table['name'][:190]} copy")
    option = without_keys(original.table) | {"name": name}
    working["options"].insert(int(original.path[1]) + 1, option)
    own = {found.prefix + key for found in places(working) if found.path[:2] == original.path for key in found.table}
    if guesses := [path for path in working.get("guesses", []) if path in own]:
        working["guesses"] += [f"options.{name}.{path.removeprefix(original.prefix)}" for path in guesses]
    add_keys(working)
    return str(option[KEY])


def add_step(working: Plain, option: Place, shape: str) -> None:
    starter.add_step(working, option.table, _known(shape))


def remove(working: Plain, found: Place) -> None:
    """An option, a step or a route. The routes that are left share out the removed one's tasks."""
    with keeping_guesses(working):
        siblings = parent_of(working, found)
        del siblings[int(found.path[-1])]
        if found.path[-2] == "routes":
            _share_evenly(siblings)


def move_up(working: Plain, step: Place) -> None:
    with keeping_guesses(working):
        steps, position = parent_of(working, step), int(step.path[-1])
        steps.insert(max(position - 1, 0), steps.pop(position))


def add_route(working: Plain, step: Place) -> None:
    routes = step.table.setdefault("routes", [{}])
    routes.append({})
    _share_evenly(routes)


def _share_evenly(routes: list[Plain]) -> None:
    for position, route in enumerate(routes):
        even = round(1 / len(routes), 4)
        route["share"] = even if position else round(1 - even * (len(routes) - 1), 4)


def add_model(working: Plain) -> None:
    models = working.setdefault("models", {})
    name = next(name for name in (f"model {n}" if models else "default" for n in count(2)) if name not in models)
    models[name] = dict(FIRST_PRICES)
    working.setdefault("guesses", []).extend(f"models.{name}.{key}" for key in FIRST_PRICES)


def _users(working: Plain, name: str) -> Iterator[tuple[Place, str]]:
    for found in places(working):
        calls_default = found.table.get("shape", "script") != "script"
        for key in _MODEL_KEYS if found.path[:1] == ("options",) else ():
            if found.table.get(key, "default" if key == "model" and calls_default else None) == name:
                yield found, key


def rename_model(working: Plain, model: Place, name: str) -> None:
    old = str(model.path[1])
    try:
        name = NAME.check(name)
    except ValueError as error:
        raise ValueError(f"A model's name {error}.") from None
    if name != old and name in working["models"]:
        raise ValueError(f"There is already a model called {name}.")
    with keeping_guesses(working):
        for found, key in list(_users(working, old)):
            found.table[key] = name
        working["models"] = {name if key == old else key: table for key, table in working["models"].items()}


def remove_model(working: Plain, model: Place) -> None:
    for found, _ in _users(working, str(model.path[1])):
        user = working["options"][found.path[1]]["name"]
        raise ValueError(f"{user} uses this model. Give its steps another model first.")
    with keeping_guesses(working):
        del working["models"][model.path[1]]


def use_log(working: Plain, step: Place, stored: str, longest: int) -> None:
    """Price an agent step from a log. Its turns stay as the team's guess, and a guessed cap must cut no logged run."""
    with keeping_guesses(working):
        if "runs" not in step.table:
            step.table["guessed_turns"] = step.table.pop("turns", Agent.model_fields["turns"].default.percentile(0.5))
        step.table["runs"] = stored
        if f"{step.prefix}max_turns" in working.get("guesses", []):
            step.table["max_turns"] = min(max(step.table["max_turns"], longest), MOST)


def forget_log(working: Plain, step: Place) -> None:
    if step.table.pop("runs", None) and "guessed_turns" in step.table:
        step.table["turns"] = step.table.pop("guessed_turns")
