"""The questionnaire: one question to a page, the answers so far, and the verdict."""

import copy
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from advisor.accounts.access import Role, actor_name, requires
from advisor.core.document.inputs import inputs_of
from advisor.core.document.schema import NOTE, Document, DocumentError
from advisor.core.figure import workings
from advisor.core.open_bill import OpenBill, open_bill
from advisor.core.questions.rule import ANSWERS, COST_QUESTION, QUESTIONS, walk
from advisor.core.questions.verdict import verdict as verdict_of
from advisor.core.questions.wording import QUESTION_WORDS, SHAPE_WORDS
from advisor.drafts import starter
from advisor.drafts.draft import Draft
from advisor.models import Decision
from advisor.models.decisions import check_draft, parse_draft
from advisor.server.unsaved import plain
from advisor.views.common import decision_or_404, in_flow
from advisor.views.live import LivePage
from advisor.views.panel import model_form, turns_form
from advisor.views.workings import render_working

WHO = "cost_accepted_by"


@requires(Role.VIEWER)
def question(request: HttpRequest, pk: int, key: str) -> HttpResponse:
    if key not in QUESTIONS:
        raise Http404("There is no such question.")
    decision, posted, error = decision_or_404(pk), request.POST, ""
    page = LivePage(request, decision)
    if "note" in posted:
        is_repeated = decision.draft["answers"].get(key) == posted.get("answer")
        try:
            _save_answer(request, decision, key)
        except ValueError as problem:
            error = str(problem)
        if request.htmx:  # type: ignore[attr-defined]  # the note, as it is typed
            return plain(error, 400) if error else HttpResponse(status=204)
        if not error:
            following = _after(decision.draft["answers"], key, is_repeated, presenting="present" in request.GET)
            return redirect(
                in_flow(request, "question", pk, following) if following else in_flow(request, "verdict", pk)
            )
    else:
        page.save()
    draft = decision.draft
    context = {
        "decision": decision,
        "stage": "questions",
        "key": key,
        "words": QUESTION_WORDS[key],
        "answer": draft["answers"].get(key),
        "note": posted.get("note", draft.get("notes", {}).get(key, "")),
        "who": posted.get(WHO, draft.get(WHO, "")),
        "counts_as": QUESTIONS[key].unsure_counts_as,
        "error": error,
        **_path(request, decision, key),
    }
    if key != COST_QUESTION:
        return render(request, "questions/question.html", context)

    def forms() -> dict[str, Any]:
        return {
            "forms": [page.form("task", ["per_month"], brief=True), turns_form(page, always=True), model_form(page)]
        }

    if error:
        return render(request, "questions/cost.html", context | _bill_context(decision) | forms())
    return page.respond("questions/cost.html", "questions/_bill.html", context | _bill_context(decision), forms)


def _save_answer(request: HttpRequest, decision: Decision, key: str) -> None:
    posted = request.POST
    answer = posted.get("answer") if posted.get("answer") in ANSWERS else None
    note = _checked_text("The note", NOTE, posted["note"])
    who = _checked_text("The name", inputs_of(Document)[WHO], posted.get(WHO, ""))

    def edit(draft: Draft) -> None:
        notes = draft.get("notes", {}) | {key: note}
        draft["notes"] = {question: text for question, text in notes.items() if text}
        if who:
            draft[WHO] = who
        elif WHO in posted:
            draft.pop(WHO, None)
        if not draft["notes"]:
            del draft["notes"]
        if answer:
            before = walk(draft["answers"]).shapes
            draft["answers"][key] = answer
            if walk(draft["answers"]).shapes not in (None, before):
                starter.add_first_options(draft)

    if key == COST_QUESTION and answer == "yes" and not who:
        raise ValueError("A yes needs a name. Who accepts the bill?")
    label = f"{'The answer to' if answer else 'The note on'} “{QUESTION_WORDS[key].text}”"
    decision.change(label, actor_name(request), edit, fields="" if answer else f"notes-{key}")


def _checked_text(name: str, described: Any, text: str) -> str:
    try:
        return str(described.check(text.replace("\r\n", "\n")))
    except ValueError as error:
        raise ValueError(f"{name} {error}.") from None


def _after(answers: dict[str, str], key: str, is_repeated: bool, presenting: bool) -> str | None:
    """Ask only what is newly needed. In a presentation, and on the way forward after Back, go one at a time."""
    path = walk(answers)
    asked = [*path.taken, path.next_question]
    in_order = key in path.taken and (presenting or (is_repeated and path.next_question))
    return asked[asked.index(key) + 1] if in_order else path.next_question


def _path(request: HttpRequest, decision: Decision, current: str = "") -> dict[str, Any]:
    draft = decision.draft
    path = walk(draft["answers"])
    keys = list(dict.fromkeys([*path.taken, *filter(None, [path.next_question])]))
    steps = [
        {
            "key": key,
            "words": QUESTION_WORDS[key],
            "answer": draft["answers"].get(key),
            "note": draft.get("notes", {}).get(key),
            "url": in_flow(request, "question", decision.pk, key),
        }
        for key in keys
    ]
    place = keys.index(current) if current in keys else 0
    return {"steps": steps, "previous": steps[place - 1] if place else None, "complete": path.shapes is not None}


def _open_bill(decision: Decision) -> tuple[OpenBill, Document]:
    """Of the team's own agent, or else of one with no cap. Raises DocumentError."""
    draft = copy.deepcopy(decision.draft)
    if not any(step["shape"] == "agent" for option in draft.get("options", []) for step in option.get("steps", [])):
        draft["options"] = []
        step = starter.add_option(draft, ["agent"])["steps"][0]
        starter.refresh(draft, check_draft(draft))
        del step["max_turns"]
    document = parse_draft(draft)
    return open_bill(document), document


def _bill_context(decision: Decision) -> dict[str, Any]:
    try:
        bill, document = _open_bill(decision)
    except DocumentError as error:
        return {"problems": error.problems}
    return {
        "bill": bill,
        "result": {"currency": document.task.currency},
        "has_volume": document.task.states("per_month"),
    }


@requires(Role.VIEWER)
def bill_working(request: HttpRequest, pk: int) -> HttpResponse:
    decision = decision_or_404(pk)
    try:
        bill, document = _open_bill(decision)
    except DocumentError:
        raise Http404("The decision can't be priced as it stands.") from None
    back = in_flow(request, "question", pk, COST_QUESTION)
    return render_working(request, workings(bill.figures), document.task.currency, back, "An agent")


@requires(Role.VIEWER)
def answers(request: HttpRequest, pk: int) -> HttpResponse:
    decision = decision_or_404(pk)
    context = {"decision": decision, "stage": "questions", **_path(request, decision)}
    return render(request, "questions/answers.html", context)


@requires(Role.VIEWER)
def verdict(request: HttpRequest, pk: int) -> HttpResponse:
    decision = decision_or_404(pk)
    found = verdict_of(decision.draft["answers"])
    if found["next_question"]:
        return redirect(in_flow(request, "question", pk, found["next_question"]))
    shapes = [(shape, SHAPE_WORDS[shape]) for shape in found["shapes"]]
    context = {"decision": decision, "stage": "verdict", "verdict": found, "shapes": shapes}
    return render(request, "questions/verdict.html", context | _path(request, decision))
