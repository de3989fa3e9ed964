"""LangSmith, whose "run" is a span and whose session is the project."""

from typing import Any

from advisor.runlogs.entries import Entry
from advisor.runlogs.formats.fields import first, table


def read(row: dict[str, Any]) -> Entry | None:
    if "run_type" not in row and "parent_run_id" not in row and "dotted_order" not in row:
        return None
    details, extra = table(row.get("prompt_token_details")), table(row.get("extra"))
    return Entry(
        "LangSmith",
        run=row.get("trace_id"),
        id=first(row, "id", "run_id"),
        parent=row.get("parent_run_id"),
        start=row.get("start_time"),
        model=table(extra.get("metadata")).get("ls_model_name") or table(extra.get("invocation_params")).get("model"),
        input=(row.get("prompt_tokens"),),
        output=(row.get("completion_tokens"),),
        read=details.get("cache_read"),
        written=details.get("cache_creation"),
        is_call=row.get("run_type") == "llm",
        is_embedding=row.get("run_type") == "embedding",
    )
