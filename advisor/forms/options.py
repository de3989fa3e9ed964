"""An option's editor, and the choice of a shape to add."""

from typing import Any

from django import forms

from advisor.core.document.inputs import inputs_of
from advisor.core.document.measured import cost_basis
from advisor.core.document.shapes import STEP_CLASSES, Route
from advisor.core.document.steps import Sizes, Step
from advisor.core.questions.wording import SHAPE_WORDS
from advisor.core.resolving.evidence import OVERRUNS
from advisor.drafts import quotes
from advisor.drafts.draft import DraftTable, tables_of_kind
from advisor.drafts.inputs import READS_ALL, is_new
from advisor.drafts.operations import QUOTE
from advisor.drafts.resolved import resolved
from advisor.forms.layout import Fold
from advisor.forms.live import LiveForm, Section, grid
from advisor.forms.unchecked import UncheckedForm
from advisor.models import Decision
from advisor.services.live_edits import Edits

_SHAPES = [(shape, words.name) for shape, words in SHAPE_WORDS.items()]
_MAIN = ["build_hours", "build_months", "handoff_share", "rollout_months", "upkeep_per_month", "handoff_minutes"]
_OF_A_BUILD = ("build_months", "rollout_months")
_ROLE = ["reference", "running", "like"]
_BILL = ["run_cost", "ceiling_accepted_by", "handoff_includes_caps"]
_OTHERS = [READS_ALL, "error_share", "review_share", "review_minutes", "review_catch_share"]
_AS_A_CHECK = ["catch_share", "false_flag_share"]
_REPEATING = ("evaluator", "orchestrator", "agent")  # one run sends the same instructions more than once


def _shape_field(label: str, choices: list[tuple[str, str]]) -> forms.ChoiceField:
    select = forms.Select({"class": "form-select", "aria-label": label})
    return forms.ChoiceField(choices=choices, required=False, widget=select)


class AddOptionForm(UncheckedForm):
    shape = _shape_field("Kind of option", [(QUOTE, "A vendor's quote"), *_SHAPES])


class AddStepForm(UncheckedForm):
    shape = _shape_field("Shape of a further step", _SHAPES)


class OptionForm(LiveForm):
    def __init__(self, decision: Decision, edits: Edits, option: DraftTable, capped: dict[str, float]) -> None:
        self.option = option
        self.has_fees = quotes.way_of(option.table) != quotes.NO_FEES
        super().__init__(decision, edits)
        self.say_if_caps_decide(option, capped)

    def layout(self) -> list[Any]:
        option = self.option
        main = [key for key in _MAIN if not (option.table.get("running") and key in _OF_A_BUILD)]
        main += [key for key in OVERRUNS.values() if key in option.table or self.is_on_the_page(option, key)]
        name, quote = self.inputs(option, ["name"]), self.quote(option)
        parts: list[Any] = [grid(*name, *(quote if self.has_fees else []), *self.inputs(option, main))]
        parts += [
            self.fold("Errors and review", option, _OTHERS),
            self.fold("As one more check", option, _AS_A_CHECK),
        ]
        if is_new(self.draft):
            self.reword(f"{option.key}-handoff_share", "Left unfinished")
            self.reword(f"{option.key}-handoff_minutes", help_text="Only if a person finishes those.")
        if self.has_fees:
            shown = [*quotes.terms_to_show(option.table), "committed_months"]
            parts.append(self.fold("Further fees", option, [key for key in quotes.TERMS if key not in shown]))
        else:
            parts.append(Fold("A vendor's fees", grid(*quote), is_open=self.has_trouble(quote)))
        parts += [self.fold("Its bill", option, _BILL), self.fold("Its place on the shortlist", option, _ROLE)]
        steps = tables_of_kind(self.draft, Step, within=option)
        return parts + [self.step(step, number, len(steps) == 1) for number, step in enumerate(steps, start=1)]

    def step(self, step: DraftTable, number: int, is_alone: bool) -> Section:
        """The shape's class says how its inputs are grouped."""
        shape = step.table["shape"]
        kind = STEP_CLASSES[shape]
        groups = kind.field_groups(step.table)
        folded = dict(groups.folded)
        if "Caching" in folded and not self.asks_for_cache_hits(step):
            folded["Caching"] = ["warm_share"]
        if number > 1 or "rescues" in step.table:
            folded = {"As a fallback": ["rescues"]} | folded
        parts: list[Any] = [self.main_inputs(step, groups.main)]
        if "routes" in kind.model_fields:
            parts.append(self.routes(step))
        parts += [self.fold(title, step, keys) for title, keys in folded.items()]
        if folded.get("Caching") == ["warm_share"]:
            hint = "It saves only when a run finds its instructions still cached. Blank is no caching."
            self.reword(f"{step.key}-warm_share", help_text=hint)
        is_vendors = self.has_fees and is_alone and not kind.calls_a_model
        return Section(
            "option/_step.html",
            *parts,
            decision=self.decision,
            key=step.key,
            shape=shape,
            title="The vendor's wait" if is_vendors else SHAPE_WORDS[shape].name,
            number=number,
            is_alone=is_alone,
            is_vendors=is_vendors,
            takes_a_log="runs" in kind.model_fields,
            has_a_log="runs" in step.table,
            is_priced_by_the_pilot="runs" in step.table
            and bool(cost_basis(resolved(self.draft).options[int(step.path[1])])),
        )

    def asks_for_cache_hits(self, step: DraftTable) -> bool:
        """They count where a run repeats itself. Anywhere else they only pay to write the cache."""
        repeats = step.table["shape"] in _REPEATING or self.input("task", "exchanges").own.value != 1
        is_typed = self.input(step, "cache_hit").own.origin.is_the_teams
        return repeats or is_typed or self.is_on_the_page(step, "cache_hit")

    def routes(self, step: DraftTable) -> Section:
        routes = tables_of_kind(self.draft, Route, within=step)
        sections = [
            Section(
                "option/_route.html",
                self.main_inputs(route, ["name", "share", "model"]),
                self.fold("This route's token sizes", route, inputs_of(Sizes)),
                key=route.key,
                number=number,
                is_alone=len(routes) == 1,
            )
            for number, route in enumerate(routes, start=1)
        ]
        return Section("option/_routes.html", *sections, step_key=step.key)

    def main_inputs(self, table: DraftTable, keys: list[str]) -> Any:
        """A model is asked for only when there are several to choose from."""
        if len(self.draft.get("models", {})) <= 1:
            keys = [key for key in keys if inputs_of(table.kind)[key].unit != "model"]
        return grid(*self.inputs(table, keys))
