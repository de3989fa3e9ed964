"""Changes to a draft's structure: its options, steps, routes and models.

Each raises ValueError with a sentence when it can't be made.
"""

from collections.abc import Iterator
from itertools import count

from advisor.core.document.counts import MOST
from advisor.core.document.inputs import inputs_of
from advisor.core.document.schema import NAME
from advisor.core.document.shapes import STEP_CLASSES, Agent
from advisor.core.document.steps import Step
from advisor.drafts import first_options, guesses
from advisor.drafts.draft import (
    KEY,
    Draft,
    DraftTable,
    add_keys,
    draft_tables,
    parent_of,
    require_table,
    without_keys,
)
from advisor.drafts.guesses import keeping_guesses

QUOTE = "quote"


def _known(shape: str) -> str:
    if shape not in STEP_CLASSES:
        raise ValueError("Choose a shape.")
    return shape


def add_option(draft: Draft, shape: str) -> str:
    """Returns the new option's key."""
    option = first_options.add_quote(draft) if shape == QUOTE else first_options.add_option(draft, [_known(shape)])
    add_keys(draft)
    return str(option[KEY])


def copy_option(draft: Draft, original: DraftTable) -> str:
    """Returns the copy's key."""
    name = first_options.free_name(draft, f"{original.table['name'][:190]} copy")
    option = without_keys(original.table) | {"name": name}
    draft["options"].insert(int(original.path[1]) + 1, option)
    add_keys(draft)
    guesses.mark_as_in(draft, original, require_table(draft, option[KEY]))
    return str(option[KEY])


def add_step(draft: Draft, option: DraftTable, shape: str) -> None:
    first_options.add_step(draft, option.table, _known(shape))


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
    even = round(1 / len(routes), 4)
    for route in routes:
        route["share"] = even
    routes[0]["share"] = round(1 - even * (len(routes) - 1), 4)  # what rounding left over, so that they sum to 1


def add_model(draft: Draft) -> None:
    models = draft.get("models", {})
    numbered = (f"model {number}" for number in count(2))
    name = next(name for name in numbered if name not in models) if models else "default"
    first_options.add_guessed_model(draft, name)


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
    with keeping_guesses(draft):
        for found, key in list(_uses_of(draft, old)):
            found.table[key] = name
        draft["models"] = {name if key == old else key: table for key, table in draft["models"].items()}


def remove_model(draft: Draft, model: DraftTable) -> None:
    users = [found for found, _ in _uses_of(draft, str(model.path[1]))]
    if users:
        option = draft["options"][users[0].path[1]]
        raise ValueError(f"{option['name']} uses this model. Give its steps another model first.")
    with keeping_guesses(draft):
        del draft["models"][model.path[1]]


def use_log(draft: Draft, step: DraftTable, stored: str, longest: int) -> None:
    """Price an agent step from a log. Its turns stay as the team's guess, and a guessed cap must cut no logged run."""
    with keeping_guesses(draft):
        if "runs" not in step.table:
            step.table["guessed_turns"] = step.table.pop("turns", Agent.model_fields["turns"].default.percentile(0.5))
        step.table["runs"] = stored
        if guesses.is_guess(draft, step.path_of("max_turns")):
            step.table["max_turns"] = min(max(step.table["max_turns"], longest), MOST)


def forget_log(draft: Draft, step: DraftTable) -> None:
    if step.table.pop("runs", None) and "guessed_turns" in step.table:
        step.table["turns"] = step.table.pop("guessed_turns")
