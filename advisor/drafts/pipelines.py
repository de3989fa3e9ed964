"""A draft's pipelines: the candidate that a board starts with, its steps, and the references that follow it."""

import copy

from advisor.core.document.inputs import inputs_of
from advisor.core.document.schema import MAX_OPTIONS
from advisor.core.document.shapes import STEP_CLASSES
from advisor.core.document.steps import OF_A_ROW
from advisor.core.questions.rule import OPEN, PERSON
from advisor.core.questions.wording import SHAPE_WORDS
from advisor.drafts import first_options, lenders, marks, page_state
from advisor.drafts.draft import KEY, SHELF, Draft, add_keys, draft_tables, walk_of

NAME, AGENT_NAME = "Pipeline", "One agent for everything"
# The references that are the candidate with fewer steps: each one's id, and its name.
_SCRIPTS, _WORKFLOW = "scripts-alone", "without-open-steps"
_FEWER_STEPS = {_SCRIPTS: "Scripts alone", _WORKFLOW: "Workflow alone"}
_OF_THE_WHOLE = ("build_hours", "review_share", "review_minutes", "review_catch_share", "handoff_includes_caps")
_PARKED, _PICKERS = "pipelines_without_steps", "pickers"


def pipelines_of(draft: Draft) -> list[Draft]:
    """But for the references that only follow the candidate."""
    return [option for option in draft.get("options", []) if lenders.is_pipeline(option) and not _follows(option)]


def _follows(option: Draft) -> bool:
    return option.get("id") in _FEWER_STEPS and lenders.is_reference(option)


def leading(draft: Draft) -> Draft | None:
    """The one that takes a step for each new row."""
    to_build = [option for option in pipelines_of(draft) if not option.get("running")]
    return min(to_build, key=lenders.is_reference, default=None)


def step_for(option: Draft, row: Draft) -> Draft | None:
    return next((step for step in option.get("steps", []) if step.get("does") == row["name"]), None)


def pickers_of(draft: Draft) -> dict[str, str]:
    """By its key, the picker that each row goes to, or last did before a question was opened again."""
    now = zip(draft.get("board", []), walk_of(draft).pickers, strict=True)
    last = page_state.recall(draft, _PICKERS, {})
    return {row[KEY]: found for row, picker in now if (found := picker or last.get(row[KEY]))}


def follow_the_board(draft: Draft, before: dict[str, str]) -> None:
    """After a change to what a row needs, or to an answer. `before` is from `pickers_of`."""
    path, after = walk_of(draft), pickers_of(draft)
    page_state.remember(draft, _PICKERS, after)
    for row in draft["board"]:
        was, now = before.get(row[KEY]), after.get(row[KEY])
        if now is not None and now != was:
            _give_it_to(draft, row, was, now)
    if draft["board"] and path.shapes and leading(draft) is None:
        start(draft)
    if path.next_question and draft.get("options"):
        draft["reopened"] = True
    else:
        draft.pop("reopened", None)


def _give_it_to(draft: Draft, row: Draft, was: str | None, picker: str) -> None:
    """A step follows its row, unless the team has picked a shape of its own for it that can still do the row."""
    for option in pipelines_of(draft):
        step = step_for(option, row)
        if picker == PERSON:
            leave_to_people(draft, option, row, is_forced=True)
        elif option.get("running"):
            continue
        elif step and (step["shape"] in (was, "script") or option is leading(draft)):
            change_picker(draft, step, picker)
        elif step is None and option is leading(draft) and was in (None, PERSON):
            bring_back(draft, option, row, picker)


def start(draft: Draft) -> None:
    """Each row with the picker that it goes to. A candidate that had lost all its steps comes back with its numbers."""
    *parked, option = page_state.recall(draft, _PARKED) or [first_options.new_option(draft, NAME)]
    page_state.remember(draft, _PARKED, parked)
    option["name"] = first_options.free_name(draft, option["name"])
    draft.setdefault("options", []).insert(0, option)
    for row, picker in zip(draft["board"], walk_of(draft).pickers, strict=True):
        if picker and picker != PERSON:
            bring_back(draft, option, row, picker)
    if not any(lenders.shapes_of(other) == ["agent"] and not lenders.is_pipeline(other) for other in draft["options"]):
        agent = first_options.new_option(draft, AGENT_NAME, reference=True)
        first_options.add_step(draft, agent, "agent")
        draft["options"].append(agent)
    add_keys(draft)


def _label(row: Draft) -> str:
    return f"step for {row[KEY]}"


def leave_to_people(draft: Draft, option: Draft, row: Draft, is_forced: bool = False) -> None:
    """Its step is kept, with its numbers, for when it is brought back. Raises ValueError."""
    if (step := step_for(option, row)) is None:
        return
    if len(option["steps"]) == 1 and not is_forced:
        raise ValueError(f"It is the only step of {option['name']}. Take that off the shortlist instead.")
    option["steps"].remove(step)
    option.setdefault(SHELF, {})[_label(row)] = {"step": {"value": step, "mark": ""}}
    if not option["steps"]:
        draft["options"].remove(option)
        page_state.remember(draft, _PARKED, [*page_state.recall(draft, _PARKED, []), option])


def bring_back(draft: Draft, option: Draft, row: Draft, picker: str | None = None) -> None:
    """The step that it had for the row, or else a new one. With a `picker`, it has that shape. Raises ValueError."""
    if step_for(option, row):
        return
    usual = walk_of(draft).pickers[draft["board"].index(row)]
    if usual in (None, PERSON):
        raise ValueError(f"The board doesn't give “{row['name']}” to code or a model. Change what it needs there.")
    kept = option.get(SHELF, {}).pop(_label(row), None)
    if not option.get(SHELF):
        option.pop(SHELF, None)
    step = kept["step"]["value"] if kept else first_options.add_step(draft, option, str(usual), last=True)
    if kept:
        option.setdefault("steps", []).append(step)
        _forget_lost_models(draft, step)
    step["does"] = row["name"]
    change_picker(draft, step, picker or step["shape"])
    put_in_order(draft, option)
    add_keys(draft)


def _forget_lost_models(draft: Draft, step: Draft) -> None:
    """One may have been renamed or removed while the step was put away."""
    models = draft.setdefault("models", {})
    for table in [step, *step.get("routes", [])]:
        for key in ("model", "router_model"):
            if key in table and table[key] not in models:
                del table[key]
    if STEP_CLASSES[step["shape"]].calls_a_model and "model" not in step and "default" not in models:
        step["model"] = next(iter(models)) if models else "default"
        models.setdefault(step["model"], {})


def put_in_order(draft: Draft, option: Draft) -> None:
    names = [row["name"] for row in draft["board"]]
    option["steps"].sort(key=lambda step: names.index(step["does"]))


def change_picker(draft: Draft, step: Draft, shape: str) -> None:
    """The team's numbers for the row stay, and say which shape they were given for. The old shape's settings wait."""
    old, kind = step["shape"], STEP_CLASSES[shape]
    if shape == old:
        return
    unused = [key for key in {*step, *step.get(marks.ORIGINS, ())} - {KEY, SHELF} if key not in kind.model_fields]
    marks.shelve(step, old, [*unused, *([] if kind.calls_a_model else ["model"])])
    step["shape"] = shape
    marks.unshelve(step, shape)
    _forget_lost_models(draft, step)
    for key in OF_A_ROW:
        origin = marks.origin_of(step, key)
        if not marks.is_own(step, key):
            marks.leave_to_us(step, key)
        elif origin.kind != "carried":
            marks.state(step, key, step[key], f"carried from {SHAPE_WORDS[old].name.lower()}")
        elif origin.source == SHAPE_WORDS[shape].name.lower():
            marks.state(step, key, step[key])


def keep_the_references_in_step(draft: Draft) -> None:
    """After every edit. Each is the candidate with fewer steps, so that the room sees one job built each way."""
    candidate = leading(draft)
    needs = {row["name"]: row.get("needs") for row in draft.get("board", [])}
    steps = candidate["steps"] if candidate and not lenders.is_reference(candidate) else []
    wanted = {
        _SCRIPTS: [step for step in steps if step["shape"] == "script" and needs.get(step["does"]) == "code"],
        _WORKFLOW: [step for step in steps if needs.get(step["does"]) != OPEN],
    }
    has_followers = any(map(_follows, draft.get("options", [])))
    if not (page_state.recall(draft, _PICKERS) or has_followers):  # a file's own options are left as they are
        return
    add_keys(draft)
    draft["options"] = [option for option in draft.get("options", []) if not _follows(option)]
    built = [[step["does"] for step in option["steps"]] for option in pipelines_of(draft)]
    for own_id, own_steps in wanted.items():
        rows = [step["does"] for step in own_steps]
        is_taken = any(option[KEY] == _key_of(own_id) for option in draft["options"])
        if candidate and rows and rows not in built and not is_taken and len(draft["options"]) < MAX_OPTIONS:
            draft["options"].append(_with_only(draft, candidate, own_id, own_steps))
            built.append(rows)


def _with_only(draft: Draft, candidate: Draft, own_id: str, steps: list[Draft]) -> Draft:
    """Its keys are the same each time, so that a page can go on naming it."""
    option: Draft = {"name": first_options.free_name(draft, _FEWER_STEPS[own_id]), "id": own_id, "reference": True}
    option |= {key: candidate[key] for key in _OF_THE_WHOLE if key in candidate}
    option |= {KEY: _key_of(""), "steps": copy.deepcopy(steps)}
    for found in draft_tables({"options": [option]}):
        if found.option_name:
            found.table[KEY] = f"{found.table[KEY]}{own_id.replace('-', '')}"
            found.table.pop(SHELF, None)
            for key in [key for key, described in inputs_of(found.kind).items() if described.is_number]:
                if marks.is_own(found.table, key):
                    marks.state(found.table, key, found.table[key], f"copied from {candidate['name']}")
    return option


def _key_of(own_id: str) -> str:
    return f"k{own_id.replace('-', '')}"


def stop_following(option: Draft) -> None:
    """A reference that is shortlisted is the team's own from then on, whatever is done with it."""
    if option.get("id") in _FEWER_STEPS:
        option["id"] = f"our {option['id']}"
