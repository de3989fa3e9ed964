"""Where an upload goes among a pilot's batches, and what can be said of a batch afterwards."""

import secrets
from dataclasses import dataclass
from typing import Any

import numpy as np
from django import forms

from advisor.core.display import listed
from advisor.core.document.inputs import inputs_of
from advisor.core.document.pilot import Batch
from advisor.core.document.pilot_rows import PilotRows
from advisor.drafts.draft import KEY, Draft
from advisor.drafts.field_text import to_text
from advisor.forms.layout import laid_out
from advisor.forms.merging import MergingForm
from advisor.forms.typed_field import TypedField
from advisor.models.stored_numbers import stored_pilot
from advisor.pilots import Results
from advisor.services.pilots import is_awaited, names_left_out

ADDS, REPLACES_ALL, OTHER_CASES = "yes", "no", "other"


def failures_field(is_new: bool) -> forms.ChoiceField:
    noticed = "left unfinished" if is_new else "handed to a person"
    return forms.ChoiceField(
        label="Some runs failed. In real use, would you notice a failure?",
        choices=[("handed", f"Yes, so it is {noticed}"), ("wrong", "No, so it goes out wrong")],
        widget=forms.RadioSelect,
        error_messages={"required": "Say whether you would notice a failure."},
    )


def pass_mark_field(rows: PilotRows) -> TypedField | None:
    """None when the scores speak for themselves."""
    scores = rows.measure("score")
    if np.isin(scores[np.isfinite(scores)], (0, 1)).all():
        return None
    field = TypedField(inputs_of(Batch)["pass_at"], rows.needs_a_pass_mark)
    field.help_text = f"The scores run from {np.nanmin(scores):g} to {np.nanmax(scores):g}."
    if not field.required:
        field.help_text += " Leave it blank to keep each row's own pass or fail."
    field.error_messages["required"] = "Say which score is good enough."
    return field


@dataclass(frozen=True)
class Stored:
    """A batch that the pilot has."""

    number: int
    table: Draft

    @property
    def key(self) -> str:
        return str(self.table[KEY])

    @property
    def rows(self) -> PilotRows:
        return stored_pilot(self.table["results"])

    @property
    def case_set(self) -> str:
        return str(self.table.get("case_set", ""))

    def __str__(self) -> str:
        about = [self.table.get("source"), f"{len(np.unique(self.rows.case)):,} cases", self.table.get("date")]
        return f"batch {self.number} ({', '.join(filter(None, about))})"


class Placing:
    """The questions that an upload raises about the batches that are there. None of them has a default."""

    def __init__(self, tables: list[Draft], results: Results, replacing: str) -> None:
        self.stored = [Stored(number, table) for number, table in enumerate(tables, 1) if not is_awaited(table)]
        self.results, self.replacing = results, replacing

    def has_the_ids_of(self, batch: Stored) -> bool:
        return bool(self.results.ids_digest) and batch.case_set.partition(".")[0] == self.results.ids_digest

    def may_repeat(self, batch: Stored) -> bool:
        """One of the two has no ids to tell by, and their numbers are the same."""
        if self.results.ids_digest and batch.case_set:
            return False
        rows = self.results.rows
        return any(rows.has_the_rows_of(ours, batch.rows, theirs) for ours in rows.names for theirs in batch.rows.names)

    def fields(self) -> dict[str, forms.Field]:
        if not self.stored:
            return {}
        choices = [(ADDS, "Add these as a new batch")]
        if len(self.stored) > 1:
            choices += [(batch.key, f"Replace {batch}") for batch in self.stored]
        choices.append((REPLACES_ALL, f"Replace {'every batch' if len(self.stored) > 1 else self.stored[0]}"))
        asked_for = next((batch.key for batch in self.stored if batch.key == self.replacing), None)
        adds = _radios(
            "This decision has a pilot already", choices, "Say whether to add these results or replace a batch."
        )
        adds.initial = REPLACES_ALL if asked_for and len(self.stored) == 1 else asked_for
        adds.help_text = "If this file also holds a batch's cases, replace that batch, or they would count twice."
        return {"adds": adds} | self._about_the_same_cases()

    def _about_the_same_cases(self) -> dict[str, forms.Field]:
        alike = {batch.case_set or batch.key: batch for batch in reversed(self.stored) if self._is_alike(batch)}
        if not alike:
            return {}
        choices = [(batch.key, f"The cases of {batch}, tried again or on another option") for batch in alike.values()]
        choices.append((OTHER_CASES, "Other cases, which only look the same"))
        field = _radios("They have the ids or the results of an earlier batch. Which cases are they?", choices, "")
        field.required, field.help_text = False, "You needn't say if they replace that batch."
        return {"same_as": field}

    def _is_alike(self, batch: Stored) -> bool:
        return self.has_the_ids_of(batch) or self.may_repeat(batch)

    def settled(self, form: forms.Form, options: list[str]) -> dict[str, Any]:
        """Its part of an Intake, for results of these options. What is still open becomes an error of the form."""
        adds = form.cleaned_data.get("adds", ADDS)
        replaced = [batch for batch in self.stored if adds in (REPLACES_ALL, batch.key)]
        told: dict[str, Any] = {"replaces": tuple(batch.key for batch in replaced)}
        lost = [batch.table["names"][name] for batch in replaced for name in names_left_out(batch.table, options)]
        if lost:
            told["keeps_the_rest"] = self._keeps(form, list(dict.fromkeys(lost)))
        return told | self._case_set(form, replaced)

    def _keeps(self, form: forms.Form, lost: list[str]) -> bool:
        choices = [("keep", "Keep those, and replace only the rest"), ("remove", "Remove those too")]
        label = f"What you are replacing also measured {listed(lost)}, and these results don't"
        form.fields["rest"] = _radios(label, choices, "")
        form.helper.layout.insert(-1, "rest")  # type: ignore[attr-defined]
        if form.data.get("rest") not in dict(choices):
            form.add_error("rest", f"Say what becomes of the cases of {listed(lost)}.")
        return form.data.get("rest") == "keep"

    def _case_set(self, form: forms.Form, replaced: list[Stored]) -> dict[str, Any]:
        digest, answer = self.results.ids_digest, form.cleaned_data.get("same_as")
        same = next((batch for batch in self.stored if batch.key == answer), None)
        if answer == OTHER_CASES:
            has_ids_in_use = any(self.has_the_ids_of(batch) for batch in self.stored)
            return {"case_set": digest and f"{digest}.{secrets.token_hex(4)}", "may_be_a_twin": not has_ids_in_use}
        if same := same or next(filter(self.has_the_ids_of, replaced), None):
            return {"case_set": same.case_set if self.has_the_ids_of(same) else digest}
        if any(self._is_alike(batch) for batch in self.stored if batch not in replaced) and "adds" in form.cleaned_data:
            form.add_error("same_as", "Say whether these are the same cases.")
        return {"case_set": digest}


def _radios(label: str, choices: list[tuple[str, str]], if_blank: str) -> forms.ChoiceField:
    messages = {"required": if_blank, "invalid_choice": "That batch is gone. Choose again."}
    return forms.ChoiceField(label=label, choices=choices, widget=forms.RadioSelect, error_messages=messages)


class BatchForm(MergingForm):
    """How one batch is graded. A trial's note is ours, since it says who labelled the grades."""

    def __init__(self, data: Any, table: Draft, is_new: bool) -> None:
        rows, inputs = stored_pilot(table["results"]), inputs_of(Batch)
        fields: dict[str, forms.Field | None] = {"pass_at": pass_mark_field(rows)}
        fields["failures"] = failures_field(is_new) if rows.has_plain_failures or fields["pass_at"] else None
        fields["note"] = None if "trial" in table else TypedField(inputs["note"])
        asked = {name: field for name, field in fields.items() if field}
        stated = {"failures": "wrong"} | table
        super().__init__(data, stored={name: to_text(inputs[name], stated.get(name)) for name in asked})
        self.table = table
        self.fields.update(asked)
        self.helper = laid_out(*asked)

    def changes(self) -> dict[str, tuple[Any, Any]]:
        return {name: (self.table.get(name), self.cleaned_data[name]) for name in self.edited}
