"""Two editors drive the services at random, from stale pages and with repeats. EXAMPLES=200 runs it for longer."""

import itertools
import os
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import pytest
from django.db import transaction
from django.test import Client
from django.urls import reverse
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from advisor.core.analysis.course import month_at, position_of
from advisor.core.assess import assess
from advisor.core.questions.rule import FIRST_QUESTION
from advisor.drafts.inputs import inputs_named
from advisor.models import Decision, Record, Revision
from advisor.models.actors import Actor
from advisor.records.data import STATUSES
from advisor.services.actuals import save_month, say_progress
from advisor.services.answering import answer_question, stored_values
from advisor.services.decisions import begin_decision, set_archived
from advisor.services.history import redo, undo
from advisor.services.live_edits import LiveFields, save_edits
from advisor.services.records import NotSaved, amend_record, save_record
from advisor.services.superseding import start_successor
from advisor.services.what_if import end_what_if, start_what_if
from tests.helpers import CALL, decision

EDITORS = [Actor.of_account(1, "Sam"), Actor.of_account(2, "Sam")]  # one name, so only the account tells them apart
NUMBERS = ["task-per_month", "task-hourly_rate"]
MONTH = "2025-01"


def values_of(pk):
    """Every value that the editors can type about a decision, as it is stored now."""
    found = Decision.objects.get(pk=pk)
    values = {name: shown.text for name, shown in inputs_named(found.draft, NUMBERS).items()}
    values |= stored_values(found.draft, FIRST_QUESTION) | {"volume": None, "model_bill": None, "start_month": None}
    if record := Record.objects.filter(decision=found).first():
        values |= record.latest().data().model_dump(include={"status", "context", "consequences"})
        values["start_month"] = record.progress.get("start_month")
        for actual in record.actuals.all():
            values |= actual.data().model_dump(include={"volume", "model_bill"})
    return values


@dataclass
class OpenPage:
    """What one editor was shown. It goes stale as soon as anyone writes."""

    editor: int
    pk: int

    def __post_init__(self):
        self.actor, self.shown = EDITORS[self.editor], values_of(self.pk)
        self.draft, self.what_if = self.decision.draft, self.decision.what_if_token
        record = self.record
        self.revision = record.latest_number() if record else 0
        self.supersedes = record.supersedes if record else self.decision.supersedes
        self.said = record.said() if record else None
        self.month = next((actual.data() for actual in record.actuals.all()), None) if record else None

    @property
    def decision(self):
        return Decision.objects.get(pk=self.pk)

    @property
    def record(self):
        return Record.objects.filter(decision=self.pk).first()


def request(**strategies):
    """A rule that the editors send in turn, so that they often clash. Each may reload first, and may send it twice."""
    sent = st.tuples(st.booleans(), st.integers(1, 2), st.fixed_dictionaries(strategies))

    def as_a_rule(send):
        def step(self, editors, requests):
            for editor, (reloads, times, arguments) in zip(editors, requests, strict=False):
                if reloads:
                    self.pages[editor] = OpenPage(editor, self.pages[editor].pk)
                self.typed = next(self.unused)  # no value is typed twice, so each has one author
                self.authors[str(self.typed)] = editor
                for _ in range(times):
                    send(self, self.pages[editor], **arguments)

        step.__name__ = send.__name__
        return rule(editors=st.sampled_from([(0, 1), (1, 0), (0,), (1,)]), requests=st.tuples(sent, sent))(step)

    return as_a_rule


@contextmanager
def rolled_back():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


class TwoEditors(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.transaction = rolled_back()
        self.transaction.__enter__()
        self.unused, self.authors, self.revisions, self.starters = itertools.count(1001), {}, {}, {}
        self.checked = None
        self.decisions = [begin_decision(decision(CALL)).pk]
        self.pages = [OpenPage(editor, self.decisions[0]) for editor in (0, 1)]

    def teardown(self):
        self.transaction.__exit__(None, None, None)

    @contextmanager
    def writing(self, page, **typed):
        """Holds that the block writes only `typed`, and only over what its author saw. It reports what it refused."""
        before, refused = values_of(page.pk), set()
        try:
            yield refused
        except NotSaved:
            refused.update(typed)
        assert refused <= typed.keys()  # a field that was left alone is never in conflict
        saved = {key: value for key, value in typed.items() if key not in refused}
        assert values_of(page.pk) == before | saved
        assert all(before[key] in (page.shown[key], value) for key, value in saved.items())

    @contextmanager
    def taking_back(self, page):
        """Yields what the block took away: each value by its field, with its author."""
        before, lost = values_of(page.pk), {}
        yield lost
        after = values_of(page.pk)
        lost |= {key: (value, self.authors.get(value)) for key, value in before.items() if after[key] != value}

    def comes_back(self, page, step, editor, key, value):
        with rolled_back():
            step(page.decision, EDITORS[editor])
            return values_of(page.pk)[key] == value

    @initialize(is_saved=st.sampled_from([True, True, True, False]))
    def begin(self, is_saved):
        if is_saved:
            self.typed = next(self.unused)
            self.save_as(self.pages[0], "accepted")
        for editor, name in enumerate(NUMBERS):  # so that each has something to undo
            typed, page = str(next(self.unused)), self.pages[editor]
            self.authors[typed] = editor
            save_edits(page.decision, LiveFields({name: typed}, {name: page.shown[name]}), page.actor)
        self.pages = [OpenPage(editor, self.decisions[0]) for editor in (0, 1)]

    @rule(editor=st.sampled_from([0, 1]), back=st.integers(1, 3))
    def open_a_decision(self, editor, back):
        self.pages[editor] = OpenPage(editor, self.decisions[-back:][0])

    @request(name=st.sampled_from(NUMBERS))
    def edit(self, page, name):
        was = {key: page.shown[key] for key in NUMBERS}
        with self.writing(page, **{name: str(self.typed)}) as refused:
            refused |= save_edits(page.decision, LiveFields(was | {name: str(self.typed)}, was), page.actor).conflicts

    @request(answer=st.sampled_from(["yes", "no", None]), types_a_note=st.sampled_from([True, False]))
    def answer(self, page, answer, types_a_note):
        typed = ({"answer": answer} if answer else {}) | ({"note": str(self.typed)} if types_a_note else {})
        shown = {key: page.shown[key] for key in ("answer", "note")}
        with self.writing(page, **typed) as refused:
            note = (shown | typed)["note"]
            refused |= answer_question(page.decision, FIRST_QUESTION, page.actor, answer=answer, note=note, shown=shown)

    @request(redoes=st.booleans())
    def undo(self, page, redoes):
        self.step(page, undo, redo)
        if redoes:
            self.step(page, redo, undo)

    @request()
    def redo(self, page):
        self.step(page, redo, undo)

    def step(self, page, step, opposite):
        with self.taking_back(page) as lost:
            said = step(page.decision, page.actor)
        for key, (value, author) in lost.items():
            assert self.comes_back(page, opposite, page.editor, key, value)
            assert step is redo or author in (page.editor, None) or "what-if" in said

    @request(name=st.sampled_from(NUMBERS))
    def try_a_number(self, page, name):
        if page.decision.draft_before_what_if is None:
            self.starters[page.pk] = page.editor
        with self.writing(page):
            start_what_if(page.decision, actor=page.actor)
        with self.writing(page, **{name: str(self.typed)}) as refused:
            sent = LiveFields({name: str(self.typed)}, {name: page.shown[name]})
            refused |= save_edits(page.decision, sent, page.actor).conflicts

    @request(discard=st.booleans(), everyones=st.booleans())
    def end_a_what_if(self, page, discard, everyones):
        with self.taking_back(page) as lost:
            end_what_if(page.decision, page.actor, discard, page.what_if, everyones)
        assert discard or not lost
        for key, (value, author) in lost.items():
            assert everyones or author in (page.editor, self.starters[page.pk], None)
            assert author is None or self.comes_back(page, undo, author, key, value)

    @request(status=st.sampled_from(["accepted", "accepted", "proposed"]))
    def save(self, page, status):
        self.save_as(page, status)

    def save_as(self, page, status):
        stale = page.decision
        stale.draft = page.draft
        typed = {"status": status, "context": str(self.typed), "consequences": page.shown.get("consequences", "")}
        details, before = typed | {"chosen": "A", "deciders": ["Sam"]}, values_of(page.pk)
        with suppress(NotSaved):
            assessment = assess(stale.parsed(), explore=False)
            save_record(stale, assessment, details, page.actor, seen_revision=page.revision, supersedes=page.supersedes)
            assert all(before.get(key) == page.shown.get(key) for key in [*typed, *NUMBERS])
            assert page.decision.draft_before_what_if in (None, page.draft)
            before |= typed
        assert values_of(page.pk) == before

    @request(key=st.sampled_from(["context", "consequences"]))
    def amend(self, page, key):
        self.amend_to(page, {key: str(self.typed)})

    @request()
    def reject(self, page):
        if page.shown.get("status") != "rejected":
            self.amend_to(page, {"status": "rejected"})

    @request(status=st.sampled_from(STATUSES))
    def change_status(self, page, status):
        if status != page.shown.get("status"):
            self.amend_to(page, {"status": status})

    def amend_to(self, page, typed):
        if page.revision:
            details = {key: page.shown[key] for key in ("status", "context", "consequences")} | typed
            with self.writing(page, **typed):
                amend_record(page.record, details, page.actor, seen_revision=page.revision, supersedes=page.supersedes)

    @precondition(lambda self: len(self.decisions) < 5)
    @request(saves_it=st.booleans())
    def supersede(self, page, saves_it):
        if page.revision:
            with self.writing(page):
                self.decisions.append(start_successor(page.record, page.actor).decision.pk)
            if saves_it:
                self.save_as(OpenPage(page.editor, self.decisions[-1]), "accepted")

    @request(archived=st.booleans())
    def archive(self, page, archived):
        with self.writing(page):
            set_archived(page.decision, archived)

    @request(key=st.sampled_from(["volume", "model_bill"]))
    def enter_actuals(self, page, key):
        if page.revision:
            figures = {name: page.shown[name] for name in ("volume", "model_bill")} | {key: self.typed}
            with self.writing(page, **{key: self.typed}):
                save_month(page.record, MONTH, figures, page.actor, shown=page.month, seen_revision=page.revision)

    @request()
    def say_when_it_started(self, page):
        if page.revision:
            start = month_at(position_of(MONTH) - self.typed % 1000)
            with self.writing(page, start_month=start):
                say_progress(page.record, page.actor, shown=(page.said, page.revision), start_month=start)

    @invariant()
    def the_records_say_what_is_so(self):
        tables = (Record.objects.values_list(), Revision.objects.values_list("pk", "status", "whole", "difference"))
        rows = [list(table.order_by("pk")) for table in tables]
        if rows != self.checked:  # most steps touch no record, and these checks are the slow part
            self.no_revision_changes()
            self.a_chain_has_at_most_one_record_in_force()
            self.the_logs_totals_are_the_sum_of_those_in_force()
            self.checked = rows

    def no_revision_changes(self):
        now = {revision.pk: (revision.status, revision.data()) for revision in Revision.objects.all()}
        assert self.revisions.items() <= now.items()
        self.revisions = now

    def a_chain_has_at_most_one_record_in_force(self):
        older = dict(Record.objects.values_list("pk", "supersedes"))

        def first_of(pk):
            return first_of(older[pk]) if older[pk] else pk

        chains = [first_of(record.pk) for record in Record.objects.all() if record.latest().data().status == "accepted"]
        assert len(chains) == len(set(chains))

    def the_logs_totals_are_the_sum_of_those_in_force(self):
        latest = [record.latest().data() for record in Record.objects.filter(decision__archived=False)]
        costs = [data.monthly_cost for data in latest if data.status == "accepted"]
        shown = Client().get(reverse("records")).context["totals"]
        totals = [(total.sums["count"], total.sums["cost"]) for total, *_ in shown]
        assert totals == ([(len(costs), pytest.approx(sum(costs)))] if costs else [])


def test_two_editors_lose_nothing_and_no_record_says_what_is_not_so(db):
    seeded = settings(
        max_examples=int(os.environ.get("EXAMPLES", 10)),
        stateful_step_count=20,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(TwoEditors, settings=seeded)
