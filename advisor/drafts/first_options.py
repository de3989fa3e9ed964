"""What a team starts with: a new document, and options and steps that are made of guesses.

`refreshing` then gives the guesses their values. The functions change the draft that they are `given`, in place.
"""

from advisor.core.document.input_path import InputPath
from advisor.core.document.schema import FORMAT, MAX_OPTIONS
from advisor.core.document.shapes import STEP_CLASSES
from advisor.core.document.starting import BUILDER_RATE, FIRST_PRICES, HANDOFF_SHARE
from advisor.core.questions.rule import walk
from advisor.core.questions.wording import shapes_name
from advisor.drafts import guesses
from advisor.drafts.draft import Draft
from advisor.drafts.refreshing import share_check_rates


def new_document(title: str) -> Draft:
    draft = {"format": FORMAT, "title": title, "guesses": [], "answers": {}, "task": {}, "models": {}, "options": []}
    _guess_builder_rate(draft)
    add_guessed_model(draft, "default")
    return draft


def add_guessed_model(given: Draft, name: str) -> None:
    given.setdefault("models", {})[name] = dict(FIRST_PRICES)
    guesses.mark(given, [InputPath.model(name) / key for key in FIRST_PRICES])


def _guess_builder_rate(given: Draft) -> None:
    if "builder_rate" not in given.setdefault("task", {}):
        given["task"]["builder_rate"] = BUILDER_RATE
        guesses.mark(given, [InputPath.task() / "builder_rate"])


def free_name(given: Draft, wanted: str) -> str:
    taken = {option["name"] for option in given.get("options", [])}
    numbered = (f"{wanted[:190]} {number}" for number in range(2, MAX_OPTIONS + 3))
    return next(name for name in (wanted, *numbered) if name not in taken)


def add_step(given: Draft, option: Draft, shape: str) -> Draft:
    kind, steps = STEP_CLASSES[shape], option.setdefault("steps", [])
    path = InputPath.option(option["name"]) / "steps" / len(steps)
    guesses.mark(given, [path / key for key in kind.first_settings])
    step = {"shape": shape, **kind.first_settings}
    steps.append(step)
    if kind.calls_a_model:
        models = given.get("models")
        if not models:
            add_guessed_model(given, "default")
        elif "default" not in models:
            step["model"] = next(iter(models))
    return step


def add_option(given: Draft, shapes: list[str]) -> Draft:
    name = free_name(given, shapes_name(shapes))
    path = InputPath.option(name)
    numbers = {"build_hours": 0, "handoff_share": HANDOFF_SHARE, "upkeep_per_month": 0}
    option: Draft = {"name": name, **numbers}
    guesses.mark(given, [path / key for key in numbers])
    _guess_builder_rate(given)
    given.setdefault("options", []).append(option)
    for position, shape in enumerate(shapes):
        step = add_step(given, option, shape)
        if position < len(shapes) - 1:  # only the last step writes the whole answer
            step["answer_tokens"] = 0
            guesses.mark(given, [path / "steps" / position / "answer_tokens"])
    share_check_rates(given, {}, [option])
    return option


def add_quote(given: Draft) -> Draft:
    """A vendor's quote. Its one step is there to state the vendor's wait."""
    name = free_name(given, "Vendor's quote")
    numbers = {"fee_per_task": 0, "build_hours": 0, "handoff_share": HANDOFF_SHARE}
    option: Draft = {"name": name, **numbers, "steps": [{"shape": "script"}]}
    given.setdefault("options", []).append(option)
    guesses.mark(given, [InputPath.option(name) / key for key in numbers])
    return option


def add_first_options(given: Draft) -> None:
    """One option for the verdict and one for every other shape. Later, only a new verdict's own, if it has none."""
    verdict = walk(given.get("answers", {})).shapes
    present = [[step["shape"] for step in option.get("steps", [])] for option in given.get("options", [])]
    wanted = [verdict] if verdict else []
    if not present:
        wanted += [[shape] for shape in STEP_CLASSES if [shape] != verdict]
    for shapes in wanted:
        if shapes not in present and len(given.get("options", [])) < MAX_OPTIONS:
            add_option(given, shapes)


def fill_if_empty(given: Draft) -> None:
    if not given.get("options"):
        add_first_options(given)
