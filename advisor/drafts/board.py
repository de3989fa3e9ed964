"""Edits to a draft's board. Each raises ValueError with a sentence when it can't be made."""

from advisor.core.display import show
from advisor.core.document.inputs import inputs_of
from advisor.drafts import batches, lenders, marks, page_state, pipelines
from advisor.drafts.draft import KEY, Draft, add_keys, draft_tables
from advisor.drafts.resolved import resolved

_WITHOUT_A_BOARD = "without a board"
_NOT_WITH_A_BOARD = ("minutes_by_hand", "exchanges", "flaw_share")


def add_rows(draft: Draft, rows: list[Draft]) -> None:
    before = pipelines.pickers_of(draft)
    if not draft.get("board"):
        _make_room_for_a_board(draft)
    draft.setdefault("board", []).extend(rows)
    add_keys(draft)
    pipelines.follow_the_board(draft, before)


def _make_room_for_a_board(draft: Draft) -> None:
    """What the team has typed stays. What a board can't stand beside waits until its last row is removed."""
    task, resolved_task = draft.setdefault("task", {}), resolved(draft).task
    if resolved_task.is_new:
        raise ValueError("A board is of a job that people do today, and this review says that nobody does it.")
    if "minutes_by_hand" in task:
        typed = show(resolved_task.minutes_by_hand, "minutes")
        page_state.add_notice(
            draft, f"You had {typed} by hand for the whole job. The rows' minutes now take its place."
        )
    if put_aside := [key for key in ("exchanges", "flaw_share") if marks.is_own(task, key)]:
        labels = " and ".join(f"“{inputs_of(type(resolved_task))[key].label}”" for key in put_aside)
        page_state.add_notice(draft, f"A board doesn't use {labels}. What you typed is kept for a review without one.")
    page_state.remember(
        draft, _WITHOUT_A_BOARD, {key: task[key] for key in _NOT_WITH_A_BOARD if marks.is_own(task, key)}
    )
    for key in _NOT_WITH_A_BOARD:
        marks.leave_to_us(task, key)
    _drop_our_options(draft)


def _drop_our_options(draft: Draft) -> None:
    kept = [option for option in draft.get("options", []) if _is_the_teams(draft, option)]
    lent_by = {option.get("like") for option in kept}
    draft["options"] = [option for option in draft.get("options", []) if option in kept or option["name"] in lent_by]


def _is_the_teams(draft: Draft, option: Draft) -> bool:
    """Any other is only a shape that the questions started with."""
    tables = [found for found in draft_tables({"options": [option]}) if found.option_name]
    numbers = ((found.table, key) for found in tables for key, one in inputs_of(found.kind).items() if one.is_number)
    has_evidence = bool(batches.designs_of(draft, option["name"])) or any("runs" in found.table for found in tables)
    is_special = bool(option.get("running")) or lenders.is_quote(option)
    return has_evidence or is_special or any(marks.is_own(table, key) for table, key in numbers)


def rename_row(draft: Draft, row: Draft, name: str) -> None:
    for option in draft.get("options", []):
        if step := pipelines.step_for(option, row):
            step["does"] = name
    row["name"] = name


def say_what_it_needs(draft: Draft, row: Draft, needs: str | None) -> None:
    before = pipelines.pickers_of(draft)
    if needs is None:
        row.pop("needs", None)
    else:
        row["needs"] = needs
    pipelines.follow_the_board(draft, before)


def move_row(draft: Draft, row: Draft, by: int) -> None:
    rows = draft["board"]
    position = rows.index(row)
    rows.insert(max(position + by, 0), rows.pop(position))
    for option in pipelines.pipelines_of(draft):
        pipelines.put_in_order(draft, option)


def done_by(draft: Draft, row: Draft) -> list[str]:
    """The names of the options that have a step for it."""
    return [option["name"] for option in pipelines.pipelines_of(draft) if pipelines.step_for(option, row)]


def remove_row(draft: Draft, row: Draft) -> None:
    before = pipelines.pickers_of(draft)
    for option in pipelines.pipelines_of(draft):
        pipelines.leave_to_people(draft, option, row, is_forced=True)
    draft["board"] = [other for other in draft["board"] if other[KEY] != row[KEY]]
    pipelines.follow_the_board(draft, before)
    if not draft["board"]:
        del draft["board"]
        draft.setdefault("task", {}).update(page_state.recall(draft, _WITHOUT_A_BOARD, {}))
        page_state.remember(draft, _WITHOUT_A_BOARD, None)
        _drop_our_options(draft)
