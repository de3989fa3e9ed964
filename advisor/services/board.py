"""Draw a job's board, and choose which of its steps a pipeline does.

Each function raises TableRemoved when a row or an option has gone, and ValueError with a sentence.
"""

from advisor.core.document.board import Row
from advisor.core.document.schema import Option
from advisor.drafts import board, pipelines, shortlist
from advisor.drafts.draft import Draft, require_table
from advisor.drafts.pasted_rows import read_rows
from advisor.drafts.resolved import check_draft
from advisor.drafts.step_alone import step_alone
from advisor.models import Decision
from advisor.services.editing import ready_to_edit
from advisor.services.restructuring import change, change_table


def add_rows(decision: Decision, pasted: str, actor: str) -> None:
    rows = read_rows(pasted)
    change(decision, "Adding steps", actor, lambda draft: board.add_rows(draft, rows))


def move_row(decision: Decision, key: str, by: int, actor: str) -> None:
    change_table(decision, "Moving a step", actor, key, Row, lambda draft, row: board.move_row(draft, row.table, by))


def remove_row(decision: Decision, key: str, actor: str) -> None:
    change_table(decision, "Removing a step", actor, key, Row, lambda draft, row: board.remove_row(draft, row.table))


def leave_to_people(decision: Decision, option_key: str, row_key: str, actor: str) -> None:
    """Done twice, it is done once."""

    def edit(draft: Draft) -> None:
        pipelines.leave_to_people(draft, *_option_and_row(draft, option_key, row_key))

    change(decision, "Leaving a step to people", actor, edit)


def bring_back(decision: Decision, option_key: str, row_key: str, actor: str) -> None:
    """Done twice, it is done once."""

    def edit(draft: Draft) -> None:
        pipelines.bring_back(draft, *_option_and_row(draft, option_key, row_key))

    change(decision, "Bringing a step back", actor, edit)


def review_alone(decision: Decision, option_key: str, row_key: str, actor: str) -> Decision:
    """A linked decision about one row. A row that has one already keeps it."""
    with decision.locked():
        if existing := decision.parts.filter(row_key=row_key, archived=False).first():
            return existing
        draft = ready_to_edit(decision.draft)
        option, row = require_table(draft, option_key, Option).table, require_table(draft, row_key, Row).table
        alone = step_alone(draft, option, row)
        title = check_draft(alone).title
        return decision.parts.create(title=title, draft=alone, row_key=row_key, created_by=actor)


def _option_and_row(draft: Draft, option_key: str, row_key: str) -> tuple[Draft, Draft]:
    option = require_table(draft, option_key, Option).table
    shortlist.shortlist(draft, option)
    return option, require_table(draft, row_key, Row).table
