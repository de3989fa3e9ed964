"""What a team starts with: a new document, and options and steps that are made of guesses.

`refreshing` then gives the guesses their values. The functions change the draft that they are `given`, in place.
"""

from collections.abc import Sequence

from advisor.core.document.input_path import InputPath
from advisor.core.document.schema import FORMAT, MAX_OPTIONS, Task
from advisor.core.document.shapes import STEP_CLASSES
from advisor.core.document.starting import BUILDER_RATE, FIRST_PRICES, HANDOFF_SHARE, TIE_MARGIN
from advisor.core.questions.rule import RUNNING_ORDER, walk
from advisor.core.questions.wording import QUOTE_NAME, shapes_name
from advisor.drafts import guesses, likes
from advisor.drafts.draft import Draft
from advisor.drafts.refreshing import guess_intermediate_answers

_NUMBERS = {"build_hours": 0, "handoff_share": HANDOFF_SHARE, "upkeep_per_month": 0}


def new_document(title: str) -> Draft:
    # The life is stated, so that the flips try it.
    task = {"tie_margin": TIE_MARGIN, "life_months": Task.model_fields["life_months"].default}
    draft = {"format": FORMAT, "title": title, "guesses": [], "answers": {}, "task": task, "models": {}, "options": []}
    guesses.mark(draft, [InputPath.task() / "life_months"])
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


def add_step(given: Draft, option: Draft, shape: str, last: bool = False) -> Draft:
    """Unless it is to be `last`, the step goes where a verdict would put it."""
    kind, steps = STEP_CLASSES[shape], option.setdefault("steps", [])
    position = len(steps) if last else _place_for(shape, steps)
    step = {"shape": shape, **kind.first_settings}
    steps.insert(position, step)
    steps_path = InputPath.option(option["name"]) / "steps"
    for later in range(len(steps) - 1, position, -1):
        guesses.move(given, steps_path / (later - 1), steps_path / later)
    guesses.mark(given, [steps_path / position / key for key in kind.first_settings])
    if kind.calls_a_model:
        models = given.get("models")
        if not models:
            add_guessed_model(given, "default")
        elif "default" not in models:
            step["model"] = next(iter(models))
    return step


def _place_for(shape: str, steps: list[Draft]) -> int:
    """Before any fallback, and a pattern before the patterns that run after it."""
    later = RUNNING_ORDER[RUNNING_ORDER.index(shape) + 1 :] if shape in RUNNING_ORDER else ()
    return next((at for at, step in enumerate(steps) if "rescues" in step or step["shape"] in later), len(steps))


def guess_numbers(given: Draft, option: Draft, keys: Sequence[str] = tuple(_NUMBERS)) -> None:
    """Give an option our guess at each of these that it doesn't state."""
    for key in keys:
        if key not in option:
            option[key] = _NUMBERS[key]
            guesses.mark(given, [likes.path_of(option, key)])
    _guess_builder_rate(given)


def guess_a_missing_build(given: Draft, option: Draft) -> None:
    """For an option that no longer runs today, and would otherwise be free to build."""
    if "like" not in option:
        guess_numbers(given, option, ["build_hours"])


def add_option(given: Draft, shapes: list[str], reference: bool = False) -> Draft:
    """It is like the option that has the team's numbers. The first has our guesses."""
    source = likes.best_source(given)
    option: Draft = {"name": free_name(given, shapes_name(shapes)), "reference": reference}
    if source is None:
        guess_numbers(given, option)
    else:
        option["like"] = source["name"]
        _guess_builder_rate(given)
    given.setdefault("options", []).append(option)
    for shape in shapes:
        add_step(given, option, shape, last=True)
    guess_intermediate_answers(given, option)
    return option


def add_quote(given: Draft) -> Draft:
    """A vendor's quote. It has no steps, until the team states the vendor's wait."""
    option: Draft = {"name": free_name(given, QUOTE_NAME), "reference": False, "fee_per_task": 0}
    given.setdefault("options", []).append(option)
    guesses.mark(given, [likes.path_of(option, "fee_per_task")])
    guess_numbers(given, option, ["build_hours", "handoff_share"])
    return option


def missing_shapes(given: Draft) -> list[str]:
    """Those that no option to build has as its only step."""
    to_build = [
        option for option in given.get("options", []) if not likes.is_quote(option) and not option.get("running")
    ]
    present = [likes.shapes_of(option) for option in to_build]
    return [shape for shape in STEP_CLASSES if [shape] not in present]


def add_missing_shapes(given: Draft) -> list[Draft]:
    """A reference for each."""
    missing = missing_shapes(given)
    room = MAX_OPTIONS - len(given.get("options", []))
    return [add_option(given, [shape], reference=True) for shape in missing[:room]]


def add_first_options(given: Draft) -> None:
    """One candidate for the verdict, and a reference for every other shape. Later, only a new verdict's own."""
    verdict, options = walk(given.get("answers", {})).shapes, given.get("options", [])
    if not options:
        add_option(given, verdict or ["single_call"])  # every other shape has to beat a single call
        add_missing_shapes(given)
    elif verdict and verdict not in map(likes.shapes_of, options) and len(options) < MAX_OPTIONS:
        add_option(given, verdict)


def fill_if_empty(given: Draft) -> None:
    if not given.get("options"):
        add_first_options(given)
