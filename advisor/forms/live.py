"""The base of the forms whose fields are a draft's inputs, and are saved as they are typed in."""

import re
import zlib
from collections.abc import Iterable
from typing import Any

from crispy_forms.layout import Div
from django import forms
from django.http import QueryDict

from advisor import catalogue
from advisor.core.display import percent
from advisor.core.document.kinds import KINDS
from advisor.core.questions.wording import NEEDS_WORDS, SHAPE_WORDS
from advisor.drafts import quotes
from advisor.drafts.draft import DraftTable, require_table
from advisor.drafts.house import usual_models
from advisor.drafts.inputs import CHARGES_FOR, PICKER, DraftInput, draft_input
from advisor.drafts.lenders import can_lend
from advisor.forms.conflicts import BURST, WAS, with_the_choice_made
from advisor.forms.field_state import CHOICE_WORDS, InputState
from advisor.forms.layout import Fold, laid_out
from advisor.forms.typed_field import keypad_for
from advisor.models import Decision
from advisor.services.bursts import Burst
from advisor.services.live_edits import Edits, LiveFields


def read_live_fields(posted: QueryDict) -> LiveFields:
    """The fields that have a twin. Confirming one is typing what it showed, which for a blank is on the button."""
    data = with_the_choice_made(posted)

    def text(name: str) -> str:
        return data.get(name, "").replace("\r\n", "\n")

    names = [key.removeprefix(WAS) for key in data if re.fullmatch(rf"{WAS}[\w-]+", key)]
    typed = {name: text(name) for name in names}
    confirmed, _, offered = text("confirm").partition(":")
    if typed.get(confirmed) == "":
        typed[confirmed] = offered
    bursts = {name: re.fullmatch(r"([0-9a-f]{8})\.([0-9]{1,9})", text(BURST + name)) for name in names}
    return LiveFields(
        typed,
        was={name: text(WAS + name) for name in names},
        confirm=confirmed,
        bursts={name: Burst(found[1], int(found[2])) for name, found in bursts.items() if found},
        what_if=text("what_if"),
        preview=text("preview"),
    )


class Section(Div):
    """Fields inside a template of their own, which finds its `values` at `div.values`."""

    def __init__(self, template: str, *parts: Any, **values: Any) -> None:
        super().__init__(*parts, template=template)
        self.values = values


def grid(*names: str | Div) -> Div:
    return Div(*names, css_class="fields")


class LiveForm(forms.Form):
    """It only shows the inputs. `services.live_edits` checks them, one by one, against the latest draft."""

    def __init__(self, decision: Decision, edits: Edits) -> None:
        super().__init__(label_suffix="")
        self.decision, self.draft, self.edits = decision, decision.draft, edits
        self.states: dict[str, InputState] = {}
        self.helper = laid_out(*self.layout())
        self.helper.field_template = "decision/_field.html"

    def layout(self) -> list[Any]:
        """The parts of the form, with fields made by `inputs`."""
        raise NotImplementedError

    def inputs(self, table: DraftTable | str, keys: Iterable[str], brief: bool = False) -> list[str]:
        """Add fields for some inputs of a table, and return their names. A `brief` field has no help under it."""
        states = {}
        for key in keys:
            state = InputState(self.input(table, key), self.edits)
            states[state.draft_input.name] = state
            self.fields[state.draft_input.name] = _field(state, brief)
        self.states |= states
        return list(states)

    def input(self, table: DraftTable | str, key: str) -> DraftInput:
        """To ask about one, without adding a field for it."""
        return draft_input(self.draft, require_table(self.draft, table) if isinstance(table, str) else table, key)

    def reword(self, name: str, label: str = "", help_text: str = "") -> None:
        field = self.fields[name]
        field.label, field.help_text = label or field.label, help_text or field.help_text

    def say_if_caps_decide(self, option: DraftTable, capped: dict[str, float]) -> None:
        """Beside its hand-off share, since typing a lower one then changes nothing."""
        name = f"{option.key}-handoff_share"
        if name in self.fields and (share := capped.get(option.option_name)):
            self.reword(name, help_text=f"Its caps decide: {percent(share)} of runs hit one, so that share counts.")

    def quote(self, option: DraftTable) -> list[str]:
        """How it charges, and only that way's fields."""
        return self.inputs(option, [CHARGES_FOR, *quotes.terms_to_show(option.table)], brief=True)

    def is_on_the_page(self, table: DraftTable, key: str) -> bool:
        """Whether the page that sent this edit has the field. One that is being typed in must not vanish."""
        return f"{table.key}-{key}" in self.edits.was

    def outline(self) -> list[Any]:
        """What a live edit can't update field by field. When it changes, the fields are drawn again."""
        return [(name, field.label, field.help_text) for name, field in self.fields.items()]

    @property
    def outline_digest(self) -> str:
        return f"{zlib.crc32(repr(self.outline()).encode()):x}"

    def has_trouble(self, names: list[str]) -> bool:
        return any(self.states[name].error or self.states[name].conflict for name in names)

    def fold(self, title: str, table: DraftTable | str, keys: Iterable[str]) -> Fold:
        """It says how many of its inputs are set, and opens by itself on an error or a conflict."""
        names = self.inputs(table, keys)
        stated = sum(self.states[name].draft_input.is_stated for name in names)
        return Fold(title, grid(*names), is_open=self.has_trouble(names), tag=f"{stated} set" if stated else "")


def _field(state: InputState, brief: bool) -> forms.Field:
    described = state.draft_input.input
    field: forms.Field
    if described.unit == "flag":
        field = forms.BooleanField(widget=forms.CheckboxInput({"class": "form-check-input"}))
    elif choices := _choices(state.draft_input):
        field = forms.ChoiceField(choices=choices, widget=forms.Select({"class": "form-select"}))
    else:
        field = forms.CharField(
            widget=forms.TextInput({"class": "form-control", "placeholder": state.hints.placeholder})
        )
        field.widget.attrs["inputmode"] = keypad_for(described)
    field.label, field.help_text = described.label, "" if brief else described.help
    field.initial, field.required = state.value, False
    field.widget.attrs |= state.attributes
    field.state = state  # type: ignore[union-attr]
    return field


def _choices(shown: DraftInput) -> list[tuple[str, str]]:
    if shown.picks_a_model:
        return [
            ("", "Our own prices"),
            *_with_stored(dict.fromkeys([*usual_models(shown.draft), *catalogue.COMMON]), shown),
        ]
    if shown.input.unit == "model":
        inherited = [("", "The step's")] if shown.default is None else []
        return inherited + _with_stored(shown.draft.get("models", {}), shown)
    if shown.key == "like":
        others = [option for option in shown.draft["options"] if option is not shown.owner.table]
        return [("", "No other"), *_with_stored((other["name"] for other in others if can_lend(other)), shown)]
    if shown.key == "effort":
        return [("", "The provider's default"), *((effort, effort) for effort in shown.input.choices)]
    if shown.key == "failures" and "shape" in shown.owner.table:
        meanings = ["handed"] if "rescues" in shown.owner.table else shown.input.choices
        return [("", "Not counted: our own shares stand"), *((each, CHOICE_WORDS[each]) for each in meanings)]
    if shown.key == "needs":
        return [("", "Choose one…"), *((needs, words.name) for needs, words in NEEDS_WORDS.items())]
    if shown.key == PICKER:
        return [(shape, words.name) for shape, words in SHAPE_WORDS.items()]
    if shown.key == "kind":
        return [("", "Choose one…"), *((key, kind.name) for key, kind in KINDS.items())]
    if shown.key == CHARGES_FOR and not shown.owner.table.get("steps"):
        return [(way, CHOICE_WORDS[way]) for way in quotes.WAYS]
    unfit = ("nobody",) if shown.draft.get("board") else ()  # a board is of a job that people do today
    return [(choice, CHOICE_WORDS.get(choice, choice)) for choice in shown.input.choices if choice not in unfit]


def _with_stored(usual: Iterable[str], shown: DraftInput) -> list[tuple[str, str]]:
    """The stored value is always a choice, or posting the form would replace it."""
    names = list(usual)
    if shown.text and shown.text not in names:
        names.append(shown.text)
    return [(name, name) for name in names]
