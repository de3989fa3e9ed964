"""The template context of the ladder."""

from typing import Any

from advisor.core.document.schema import Option
from advisor.core.report.ladder import rungs_to_build
from advisor.core.report.reading import references
from advisor.core.report.result import Result
from advisor.drafts.draft import Draft, tables_of_kind


def ladder_context(draft: Draft, result: Result) -> dict[str, Any]:
    """`result` has every shape. A reference that is no rung, such as a quote, is listed as set aside."""
    rungs = rungs_to_build(result)
    keys = {option.table["name"]: option.key for option in tables_of_kind(draft, Option)}
    on_a_rung = {rung.entry["name"] for rung in rungs}
    return {
        "rungs": rungs,
        "dearest_run": max((rung.entry["run"]["cost"] or 0 for rung in rungs), default=0),
        "option_keys": keys,
        "set_aside": [entry for entry in references(result) if entry["name"] in keys.keys() - on_a_rung],
    }
