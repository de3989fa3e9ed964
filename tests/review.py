"""A review that is driven through the services that the pages use."""

import secrets

from advisor.core.assess import assess
from advisor.core.questions.rule import COST_QUESTION, walk
from advisor.drafts.draft import find_table
from advisor.drafts.inputs import inputs_named
from advisor.forms.field_hints import FieldHints
from advisor.models import Record
from advisor.services import restructuring
from advisor.services.answering import save_question
from advisor.services.bursts import Burst
from advisor.services.decisions import begin_decision, start_review
from advisor.services.live_edits import LiveFields, save_edits
from advisor.services.records import save_record

WORDS = {"y": "yes", "n": "no"}
SINGLE_CALL, AGENT, VOTING = "yyy", "nnyy", "yynnnnyn"


class Review:
    def __init__(self, answers="", given=None):
        self.decision = begin_decision(given) if given else start_review("A task", "")
        self.answer(answers)
        if not given:
            self.type("task", per_month="5000", minutes_by_hand="6", hourly_rate="40")

    @classmethod
    def of(cls, decision):
        review = cls.__new__(cls)
        review.decision = decision
        return review

    @property
    def draft(self):
        return self.decision.draft

    def answer(self, answers, first=None):
        for letter in answers:
            question, first = first or walk(self.draft["answers"]).next_question, None
            typed = {"answer": WORDS[letter]} | ({"cost_accepted_by": "Finance"} if question == COST_QUESTION else {})
            assert save_question(self.decision, question, LiveFields(typed, {}), "").all_saved

    def option(self, name):
        """As the draft stores it."""
        return next(option for option in self.draft["options"] if option["name"] == name)

    def resolved(self, name):
        return next(option for option in self.decision.parsed().options if option.name == name)

    @property
    def task(self):
        return self.decision.parsed().task

    @property
    def model(self):
        return self.decision.parsed().models["default"]

    def key(self, table):
        if isinstance(table, dict):
            return table["_key"]
        return table if find_table(self.draft, table) else self.option(table)["_key"]

    def type(self, table, confirm=None, **texts):
        """Key by key, so that even a value which is as it was shown counts. `confirm` types what a field offers."""
        names = {key: f"{self.key(table)}-{key}" for key in [*texts, *filter(None, [confirm])]}
        fields = inputs_named(self.draft, list(names.values()))
        if confirm:
            field = fields[names[confirm]]
            texts[confirm] = field.text or FieldHints(field).placeholder
        typed, shown = (
            {names[key]: text for key, text in texts.items()},
            {name: one.text for name, one in fields.items()},
        )
        bursts = {name: Burst(secrets.token_hex(4), 1) for name in typed}
        return save_edits(self.decision, LiveFields(typed, shown, bursts=bursts), "")

    def save(self, chosen=None):
        """As an accepted record, or its next revision."""
        assessment, record = assess(self.decision.parsed()), Record.objects.filter(decision=self.decision).first()
        details = {"status": "accepted", "chosen": chosen or assessment.result["best"]}
        seen = record.latest_number() if record else 0
        return save_record(self.decision, assessment, details, "", seen_revision=seen, supersedes=None)

    def add(self, shape):
        restructuring.add_option(self.decision, shape, "")

    @property
    def result(self):
        return assess(self.decision.parsed(), explore=False).result

    def entry(self, name):
        return next(entry for entry in self.result["options"] if entry["name"] == name)

    @property
    def candidates(self):
        return [entry["name"] for entry in self.result["options"] if not entry["reference"]]

    @property
    def winner(self):
        return self.result["headline"]["winner"]
