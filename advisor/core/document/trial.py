"""A decision's `[trial]` table. It names the files of cases, and never holds a case, an address or a key."""

from typing import Annotated

from pydantic import Field

from advisor.core.document.inputs import Input, Table

GRADERS = ("exact", "contains", "json", "model", "by_hand")
MAX_TABLES = 10
PROMPT = Input("Prompt", "prose", high=100_000, positive=True)
FILE = Input("File", "prose", high=1000, positive=True)


class Trial(Table):
    cases: Annotated[str | None, FILE] = None
    instructions: Annotated[str, Input("Instructions", "prose", "What the model is to do.", high=100_000)] = ""
    grader: Annotated[str | None, Input("Grading", "choice", choices=GRADERS)] = None
    bar: Annotated[str, Input("The bar", "prose", "What a right answer must do.")] = ""
    grader_model: Annotated[str, Input("Grader's model", "model")] = "default"
    tries: Annotated[int, Input("Tries of each case", "count", low=1, high=100)] = 1
    max_output_tokens: Annotated[
        int | None,
        Input("Longest reply, in tokens", "count", "Left blank, each model gets room to reason.", low=1, high=200_000),
    ] = None
    timeout_seconds: Annotated[
        float | None, Input("Time allowed for a call", "seconds", positive=True, high=3600, fixed=True)
    ] = None
    tables: dict[str, Annotated[str, FILE]] = Field({}, max_length=MAX_TABLES)

    def patience(self, max_output_tokens: int) -> float:
        """Seconds for one call. Unless set, it allows for a model that writes ten tokens a second."""
        return self.timeout_seconds or min(max(60, max_output_tokens / 10), 600)
