"""A decision about one row of a board, so that its step can have a pilot or a trial of its own."""

import copy

from advisor.core.document.board import Row
from advisor.core.document.schema import Document
from advisor.core.document.steps import OF_A_ROW
from advisor.core.document.typed_numbers import Range, each_end
from advisor.core.questions.rule import COST_QUESTION
from advisor.core.questions.wording import shapes_name
from advisor.drafts import first_options, marks, pipelines
from advisor.drafts.draft import Draft, add_keys, without_keys
from advisor.drafts.field_text import as_stored
from advisor.drafts.resolved import resolved

_ANSWERS = {
    "code": {"steps_knowable": "yes", "needs_judgment": "no"},
    "judgment": {"steps_knowable": "yes", "needs_judgment": "yes"},
    "open": {"steps_knowable": "no", "one_more_branch": "no"},
}
_OF_THE_PIPELINE = ("review_share", "review_minutes", "review_catch_share", "ceiling_accepted_by")


def step_alone(draft: Draft, option: Draft, row: Draft) -> Draft:
    """`draft` is open to guesses. What the team gave is marked as copied, and the rest is guessed again."""
    document, step = resolved(draft), pipelines.step_for(option, row)
    if step is None or row.get("needs") not in _ANSWERS:
        raise ValueError(f"{option['name']} no longer has a step for “{row['name']}”.")
    alone = first_options.new_review(row["name"])
    alone |= {key: without_keys(draft[key]) for key in ("task", "start", "models") if key in draft}
    _answer(alone, draft, row["needs"], step["shape"])
    _size_the_task(alone.setdefault("task", {}), document, document.board[draft["board"].index(row)])
    copied = first_options.copied_from(option | {"steps": [step]})
    (own_step,) = copied["steps"]
    del own_step["does"]
    candidate = first_options.new_option(alone, shapes_name([step["shape"]]))
    candidate |= {"steps": [own_step], "handoff_includes_caps": bool(option.get("handoff_includes_caps"))}
    if "error_cost" in own_step:  # here it is the task's
        marks.state(alone["task"], "error_cost", own_step["error_cost"], f"copied from {document.title[:190]}")
        marks.leave_to_us(own_step, "error_cost")
    for table, keys in ((own_step, OF_A_ROW), (copied, _OF_THE_PIPELINE)):
        for key in keys:
            if marks.is_own(table, key):
                marks.state(candidate, key, table[key], table.get(marks.ORIGINS, {}).get(key, ""))
            marks.leave_to_us(table, key)
    alone["options"] = [candidate]
    add_keys(alone)
    first_options.add_missing_shapes(alone)
    add_keys(alone)
    return alone


def _answer(alone: Draft, draft: Draft, needs: str, shape: str) -> None:
    """What the row's one question has settled. A pattern's own questions are left to be asked."""
    alone["answers"] = copy.copy(_ANSWERS[needs])
    if needs == "judgment" and shape == "single_call":
        alone["answers"]["one_call_enough"] = "yes"
    for key in ("needs_to_act", COST_QUESTION) if needs == "open" else ():
        if key in draft["answers"]:
            alone["answers"][key] = draft["answers"][key]
    if needs == "open" and "cost_accepted_by" in draft:
        alone["cost_accepted_by"] = draft["cost_accepted_by"]


def _size_the_task(task: Draft, document: Document, row: Row) -> None:
    """One task is now one time that the step is done."""
    whole, mark = document.task, f"copied from {document.title[:190]}"
    task.pop("counted_as", None)
    for key in ("per_month", "peak_per_minute"):
        if whole.states(key):
            volume = getattr(whole, key)
            varying, times = (volume, row.share) if isinstance(volume, Range) else (row.share, volume)
            ends = [
                end * float(times)
                for end in ((varying.low, varying.high) if isinstance(varying, Range) else (varying,))
            ]
            marks.state(task, key, as_stored(Range(ends[0], ends[1], False) if len(ends) > 1 else ends[0]), mark)
    if row.states("minutes"):
        marks.state(task, "minutes_by_hand", as_stored(row.minutes), mark)
    if whole.states("error_share_by_hand") and whole.minutes_by_hand:  # people's errors go by the minutes
        part = float(row.minutes / whole.minutes_by_hand)
        share = each_end(whole.error_share_by_hand, lambda end: min(float(f"{end * part:.4g}"), 1))
        marks.state(task, "error_share_by_hand", as_stored(share), mark)
