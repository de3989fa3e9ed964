"""The template context of the ladder."""

from typing import Any

from advisor.charts.board import board_charts
from advisor.core.document.schema import Option
from advisor.core.report.ladder import rungs_to_build
from advisor.core.report.reading import references
from advisor.drafts.draft import Draft, tables_of_kind
from advisor.drafts.variants import with_every_shape
from advisor.server.keystrokes_first import pause_for_keystrokes
from advisor.views.results import assessed


def ladder_context(draft: Draft) -> dict[str, Any]:
    """Every shape is priced, whether the draft has it or not. A reference that is no rung is listed as set aside."""
    pause_for_keystrokes()
    result = assessed(with_every_shape(draft)).result
    rungs = [] if "board" in result else rungs_to_build(result)
    keys = {option.table["name"]: option.key for option in tables_of_kind(draft, Option)}
    on_a_rung = {rung.entry["name"] for rung in rungs}
    pause_for_keystrokes()
    return {
        "ladder_template": "board/_ways.html" if "board" in result else "compare/_ladder.html",
        "rungs": rungs,
        "board_charts": board_charts(result),
        "dearest_run": max((rung.entry["run"]["cost"] or 0 for rung in rungs), default=0),
        "option_keys": keys,
        "set_aside": [entry for entry in references(result) if entry["name"] in keys.keys() - on_a_rung],
    }
