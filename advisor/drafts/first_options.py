"""What a team starts with: a new draft, and options and steps that state little but their shapes."""

import secrets

from advisor.core.document.inputs import inputs_of
from advisor.core.document.schema import FORMAT, MAX_OPTIONS
from advisor.core.document.shapes import STEP_CLASSES
from advisor.core.document.starting import TIE_MARGIN
from advisor.core.questions.rule import RUNNING_ORDER
from advisor.core.questions.wording import QUOTE_NAME, shapes_name
from advisor.drafts import lenders, marks, quotes
from advisor.drafts.draft import OPEN_TO_GUESSES, Draft, add_keys, draft_tables, walk_of, without_keys


def new_review(title: str) -> Draft:
    draft: Draft = {
        "format": FORMAT,
        "title": title,
        "answers": {},
        "task": {},
        "models": {"default": {}},
        "options": [],
    }
    marks.state(draft["task"], "tie_margin", TIE_MARGIN, "default")
    draft[OPEN_TO_GUESSES] = True
    add_keys(draft)
    return draft


def free_name(draft: Draft, wanted: str) -> str:
    taken = {option["name"] for option in draft.get("options", [])}
    numbered = (f"{wanted[:190]} {number}" for number in range(2, MAX_OPTIONS + 3))
    return next(name for name in (wanted, *numbered) if name not in taken)


def new_option(draft: Draft, name: str, reference: bool = False) -> Draft:
    """It is not in the draft yet."""
    if not reference:
        guess_the_builders_rate(draft)
    return {
        "name": free_name(draft, name),
        "id": secrets.token_hex(4),
        "reference": reference,
        "handoff_includes_caps": True,
    }


def guess_the_builders_rate(draft: Draft) -> None:
    """A file may leave it out, and then what is added here would be free to build."""
    if "builder_rate" not in draft.get("task", {}):
        marks.leave_to_us(draft.get("task", {}), "builder_rate")


def copied_from(original: Draft) -> Draft:
    """The option's values and steps. Each number that the team gave it is marked as copied."""
    option = without_keys(original)
    for found in draft_tables({"options": [option]}):
        for key, described in inputs_of(found.kind).items():
            if described.is_number and key in found.table and marks.origin_of(found.table, key).kind == "typed":
                marks.state(found.table, key, found.table[key], f"copied from {original['name']}")
    return option


def add_step(draft: Draft, option: Draft, shape: str, last: bool = False) -> Draft:
    """Unless it is to be `last`, the step goes where a verdict would put it."""
    step, steps = {"shape": shape}, option.setdefault("steps", [])
    steps.insert(len(steps) if last else _place_for(shape, steps), step)
    if STEP_CLASSES[shape].calls_a_model:
        if not draft.get("models"):
            draft["models"] = {"default": {}}
        elif "default" not in draft["models"]:
            step["model"] = next(iter(draft["models"]))
    return step


def _place_for(shape: str, steps: list[Draft]) -> int:
    """Before any fallback, and a pattern before the patterns that run after it."""
    later = RUNNING_ORDER[RUNNING_ORDER.index(shape) + 1 :] if shape in RUNNING_ORDER else ()
    return next((at for at, step in enumerate(steps) if "rescues" in step or step["shape"] in later), len(steps))


def add_option(draft: Draft, shapes: list[str], reference: bool = False) -> Draft:
    """It is like the option that has the team's numbers. The first has our guesses."""
    option = new_option(draft, shapes_name(shapes), reference)
    if lender := lenders.best_lender(draft):
        option["like"] = lender["name"]
    draft.setdefault("options", []).append(option)
    for shape in shapes:
        add_step(draft, option, shape, last=True)
    return option


def add_quote(draft: Draft) -> Draft:
    """A vendor's quote. It has no steps, until the team states the vendor's wait."""
    option = new_option(draft, QUOTE_NAME)
    quotes.await_fee(option, "fee_per_task")
    draft.setdefault("options", []).append(option)
    return option


def missing_shapes(draft: Draft) -> list[str]:
    """Those that no option to build has as its only step. A board has other references."""
    if draft.get("board"):
        return []
    to_build = [
        option for option in draft.get("options", []) if not lenders.is_quote(option) and not option.get("running")
    ]
    present = [lenders.shapes_of(option) for option in to_build]
    return [shape for shape in STEP_CLASSES if [shape] not in present]


def add_missing_shapes(draft: Draft) -> None:
    """A reference for each."""
    room = MAX_OPTIONS - len(draft.get("options", []))
    for shape in missing_shapes(draft)[:room]:
        add_option(draft, [shape], reference=True)


def fill_if_empty(draft: Draft) -> None:
    """One candidate for the verdict, and a reference for every other shape."""
    if not draft.get("options") and not draft.get("board"):
        verdict = walk_of(draft).shapes
        add_option(draft, verdict or ["single_call"])  # every other shape has to beat a single call
        add_missing_shapes(draft)
