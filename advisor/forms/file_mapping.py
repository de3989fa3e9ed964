"""How some files are to be read: the questions that they leave open, and every choice that is in force."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from crispy_forms.helper import FormHelper
from crispy_forms.layout import Div
from django import forms
from django.forms.utils import flatatt
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.text import Truncator

from advisor.core.cached import cached_property
from advisor.core.document.inputs import inputs_of
from advisor.core.document.schema import Task
from advisor.files.mapping import FileMapping, Question, Reading, Vocabulary
from advisor.files.records import TOP_LEVEL
from advisor.forms.layout import laid_out
from advisor.forms.typed_field import TypedField
from advisor.pilots.vocabulary import EACH_COLUMN, FILES, HIGHER

NONE = "(none)"  # as a column. A blank is a question that isn't answered yet
ITS_OWN = "(its own)"  # whatever a tool's own reader takes
_PREFIXES = {"columns": "column", "units": "unit", "outcomes": "outcome", "differences": "differ"}
_SPECIAL = {NONE: "None", EACH_COLUMN: "Each column is an option"}
_UNIT_LABELS = {"outcome": "Which way the grades run", "numbers": "How numbers are written"}
_MOST_RADIO_BUTTONS = 6
_MOST_WORDS = 30


class LongSelect(forms.Select):
    """Django renders a template for each option, which takes seconds when 20 lists each have a file's every path."""

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        parts = ((choice, " selected" if choice == value else "", label) for choice, label in self.choices)
        options = format_html_join("", '<option value="{}"{}>{}</option>', parts)
        return format_html('<select name="{}"{}>{}</select>', name, flatatt(self.attrs | (attrs or {})), options)


class MappingForm(forms.Form):
    """Each field starts at what is in force, so one that differs is something that the team has said."""

    def __init__(
        self,
        data: Any,
        vocabulary: Vocabulary,
        reading: Reading,
        questions: Sequence[Question] = (),
        own_rate: tuple[str, float] = ("USD", 1),
    ) -> None:
        super().__init__(data, auto_id="%s", use_required_attribute=False)
        self.vocabulary, self.reading, self.own_rate = vocabulary, reading, own_rate
        self.settings: dict[str, str] = {}  # each field's, as a Question names it
        self.asked = [self._add(question.setting, question) for question in questions]
        self.others = [self._add(setting) for setting in self._in_force() if setting not in self.settings.values()]
        if vocabulary.differences:
            choices = {"": "None"} | self._titles
            label = "A further column that sets options apart"
            self.fields["apart"] = forms.ChoiceField(label=label, choices=choices, required=False, widget=LongSelect)
        self.questions_helper = laid_out(*self.asked)

    @property
    def helper(self) -> FormHelper:
        return laid_out(Div(*(name for name in self.fields if name not in self.asked), css_class="fields mapping"))

    def _in_force(self) -> list[str]:
        """Each column has its unit beside it, and keeps its place as choices change."""
        mapping, settings = self.reading.mapping, []
        if len(self.reading.record_lists) > 1:
            settings.append("records")
        for ours in self.vocabulary.columns:
            settings.append(f"columns.{ours}")
            settings += [f"units.{ours}"] if ours in mapping.units else []
        settings += [f"units.{ours}" for ours in mapping.units]
        settings += ["dollar_rate"] if mapping.dollar_rate else []
        settings += [f"outcomes.{word}" for word in list(mapping.outcomes)[:_MOST_WORDS]]
        settings += [f"differences.{title}" for title in mapping.differences]
        return list(dict.fromkeys(settings))

    def _value(self, setting: str) -> Any:
        part, _, key = setting.partition(".")
        value = getattr(self.reading.mapping, part)
        if part == "columns":
            return ITS_OWN if self.reading.known_as and key not in value else _as_sent(value.get(key) or NONE)
        return value.get(key, "") if key else value

    def _add(self, setting: str, question: Question | None = None) -> str:
        part, _, key = setting.partition(".")
        # A word or a header can be anything, so it can't be in a field's name.
        earlier = sum(each.startswith(f"{part}.") for each in self.settings.values())
        name = f"{_PREFIXES[part]}-{key if part in ('columns', 'units') else earlier}" if key else part
        field = self._rate_field(question) if part == "dollar_rate" else self._choice_field(setting, question)
        field.label = question.asks if question else self.label_of(setting)
        self.fields[name], self.settings[name] = field, setting
        return name

    def _rate_field(self, question: Question | None) -> forms.Field:
        field = TypedField(replace(inputs_of(Task)["dollar_rate"], fixed=True, help=""))
        currency, rate = self.own_rate
        if not question:
            field.initial = f"{self.reading.mapping.dollar_rate:.12g}"
        elif currency == self.reading.mapping.units.get("cost"):
            field.initial, field.help_text = f"{rate:.12g}", "This is the decision's own rate."
        return field

    def _choice_field(self, setting: str, question: Question | None) -> forms.Field:
        labels, value = self._choices(setting), self._value(setting)
        if not question:
            its_label = f"As {self.reading.known_as} has it" if value == ITS_OWN else value or "Not said"
            choices = {value: its_label} | labels
            return forms.ChoiceField(choices=choices, initial=value, required=False, widget=LongSelect)
        offered = [_as_sent(choice or NONE) for choice in question.choices]
        likely = {choice: labels.get(choice, _SPECIAL.get(choice, choice)) for choice in offered}
        if setting.startswith("columns.") or len(likely) > _MOST_RADIO_BUTTONS:
            others = {choice: label for choice, label in labels.items() if choice not in likely}
            grouped = {"": "Choose one…", **likely, **({"Others": others} if others else {})}
            return forms.ChoiceField(choices=grouped, required=False)
        return forms.ChoiceField(choices=likely, widget=forms.RadioSelect, required=False)

    @cached_property
    def _titles(self) -> dict[str, str]:
        return {_as_sent(title): _with_samples(title, cells) for title, cells in self.reading.samples.items()}

    def _choices(self, setting: str) -> dict[str, str]:
        part, _, key = setting.partition(".")
        if part == "columns":
            special = (NONE, EACH_COLUMN) if key == "outcome" else (NONE,)
            return {choice: _SPECIAL[choice] for choice in special} | self._titles
        if part == "records":
            return {path: "The file's own lines" if path == TOP_LEVEL else path for path in self.reading.record_lists}
        if part == "differences":
            return {
                said: label for said, label in self.vocabulary.differences.items() if key == FILES or said != "copies"
            }
        return self.vocabulary.units.get(key, {}) if part == "units" else self.vocabulary.meanings

    def label_of(self, setting: str) -> str:
        part, _, key = setting.partition(".")
        if part == "columns":
            return self.vocabulary.columns[key]
        if part == "units":
            return _UNIT_LABELS.get(key) or f"Unit of the {self.vocabulary.columns.get(key, key).lower()}"
        if part == "outcomes":
            return f"“{Truncator(key).chars(40)}” means"
        if part == "differences":
            return "The files hold" if key == FILES else f"Rows that differ in {Truncator(key).chars(40)} are"
        return "List of records" if part == "records" else f"{self.reading.mapping.units.get('cost')} to one US dollar"

    def changes(self) -> dict[str, Any]:
        """Of a form that is validated: each setting that was answered, or is no longer what is in force."""
        sent = {name: value for name, value in self.cleaned_data.items() if value not in ("", None)}
        apart = {f"differences.{sent.pop('apart')}": "options"} if "apart" in sent else {}
        changed = (name for name in sent if name in self.asked or sent[name] != self._value(self.settings[name]))
        return {self.settings[name]: sent[name] for name in changed} | apart

    def said_after(self, said: FileMapping) -> FileMapping:
        """What was said of one column is dropped when another takes its place."""
        changes, titles = self.changes(), {_as_sent(title): title for title in self.reading.samples}
        if "records" in changes:
            return FileMapping(records=changes["records"])
        parts: dict[str, Any] = {part: dict(getattr(said, part)) for part in _PREFIXES}
        parts["units"] = {ours: unit for ours, unit in said.units.items() if f"columns.{ours}" not in changes}
        for setting, value in changes.items():
            part, _, key = setting.partition(".")
            if part == "columns":
                parts[part][key] = "" if value == NONE else titles.get(value, value)
            elif key:
                parts[part][key] = value
        is_other_money = "columns.cost" in changes or "units.cost" in changes
        rate = changes.get("dollar_rate", None if is_other_money else said.dollar_rate)
        return replace(said, dollar_rate=rate and float(rate), **parts)

    @property
    def beside_the_columns(self) -> list[tuple[str, str]]:
        """What is in force and that the first rows don't show, in words."""
        settings = (self.settings[name] for name in self.others)
        told = []
        for setting in settings:
            value = self._value(setting)
            if setting == "dollar_rate":
                told.append((self.label_of(setting), f"{value:g}"))
            elif value and not setting.startswith(("columns.", "outcomes.")) and value not in (TOP_LEVEL, HIGHER):
                told.append((self.label_of(setting), self._choices(setting).get(value, value)))
        return told


def _as_sent(title: str) -> str:
    """A browser changes the line breaks in a value."""
    return " ".join(title.splitlines())


def _with_samples(title: str, cells: Iterable[str]) -> str:
    shown = Truncator(", ".join(Truncator(cell).chars(18) for cell in list(dict.fromkeys(cells))[:3])).chars(40)
    name = title if len(title) <= 60 else f"…{title[-59:]}"
    return f"{name} ({shown or 'blank'})"
