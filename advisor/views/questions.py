"""The questionnaire: one question to a page, the answers so far, and the verdict."""

from contextlib import suppress
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from advisor.accounts.access import Role, actor_name, requires
from advisor.charts.flow import flow_of_the_verdict
from advisor.charts.tree import decision_tree
from advisor.core.document.schema import Document, DocumentError
from advisor.core.figure import workings
from advisor.core.open_bill import OpenBill, open_bill
from advisor.core.questions.rule import COST_QUESTION, OPEN, QUESTIONS, Walk
from advisor.core.questions.verdict import verdict as verdict_of
from advisor.core.questions.wording import QUESTION_WORDS, SHAPE_WORDS
from advisor.core.report.paths_evidence import paths_evidence
from advisor.drafts.draft import walk_of
from advisor.drafts.inputs import is_new
from advisor.drafts.resolved import parse_draft, resolved
from advisor.drafts.variants import with_an_agent
from advisor.forms.main_numbers import AgentBillForm
from advisor.forms.questions import TEXTS, AnswerForm, read_question
from advisor.models import Decision
from advisor.services.answering import save_question, stored_values
from advisor.services.live_edits import Edits
from advisor.views.live import LivePage
from advisor.views.lookups import decision_or_404
from advisor.views.responses import in_flow
from advisor.views.workings import render_working


@requires(Role.VIEWER)
def question(request: HttpRequest, pk: int, key: str) -> HttpResponse:
    """The cost question has a second form, of the numbers behind its bill."""
    if key not in QUESTIONS:
        raise Http404("There is no such question.")
    page = LivePage(request, decision_or_404(pk))
    decision = page.decision
    if not request.POST.keys() & {"answer", *TEXTS}:
        page.save()
        return _question_page(page, key, AnswerForm(stored_values(decision.draft, key), Edits()))
    sent = page.receive(read_question)
    is_repeated = decision.draft["answers"].get(key) == sent.typed.get("answer")
    page.edits = save_question(decision, key, sent, actor_name(request))
    form = AnswerForm(stored_values(decision.draft, key), page.edits)
    if page.is_keystroke:
        states = [state for name, state in form.states.items() if name in sent.typed]
        return page.answer_a_save(states, page.context | {"ended_in": "question"})
    if not page.edits.all_saved:
        return _question_page(page, key, form, ended_in="question")
    if "answer" not in sent.typed:
        return redirect(request.get_full_path())
    following = _question_after(walk_of(decision.draft), key, is_repeated, presenting="present" in request.GET)
    return redirect(in_flow(request, "question", pk, following) if following else in_flow(request, "verdict", pk))


def _question_page(page: LivePage, key: str, answer_form: AnswerForm, ended_in: str = "") -> HttpResponse:
    """`ended_in` is the id of the form that was sent, for the buttons of a what-if that has ended."""
    request, decision = page.request, page.decision
    context = page.context | {
        "stage": "questions",
        "key": key,
        "words": QUESTION_WORDS[key],
        "answer": decision.draft["answers"].get(key),
        "answer_form": answer_form,
        "counts_as": QUESTIONS[key].unsure_counts_as,
        "ended_in": ended_in,
        **_path(request, decision, key),
    }
    if key == "steps_knowable":
        with suppress(DocumentError):
            context["paths"] = paths_evidence(resolved(decision.draft))
    if key != COST_QUESTION:
        return render(request, "questions/question.html", context)

    def forms() -> dict[str, Any]:
        return {"form": AgentBillForm(decision, page.edits)}

    return page.respond("questions/cost.html", "questions/_bill.html", context | bill_context(decision), forms)


def _question_after(path: Walk, key: str, is_repeated: bool, presenting: bool) -> str | None:
    """Ask only what is newly needed. In a presentation, and on the way forward after Back, go one at a time."""
    asked = [*path.taken, path.next_question]
    in_order = key in path.taken and (presenting or (is_repeated and path.next_question))
    return asked[asked.index(key) + 1] if in_order else path.next_question


def _path(request: HttpRequest, decision: Decision, current: str = "") -> dict[str, Any]:
    draft = decision.draft
    path = walk_of(draft)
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
    position = keys.index(current) if current in keys else 0
    previous = steps[position - 1] if position else None
    open_rows = [row["name"] for row in draft.get("board", []) if row.get("needs") == OPEN]
    can_be_drawn = "yes" in map(path.taken.get, ("steps_knowable", "one_more_branch"))
    return {
        "open_rows": open_rows,
        "offers_the_board": can_be_drawn and not is_new(draft),
        "steps": steps,
        "previous": previous,
        "complete": path.shapes is not None,
    }


def _open_bill(decision: Decision) -> tuple[OpenBill, Document]:
    """Of the team's own agent, or else of one with no cap. Raises DocumentError."""
    document = parse_draft(with_an_agent(decision.draft))
    return open_bill(document), document


def bill_context(decision: Decision) -> dict[str, Any]:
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
    if decision.draft.get("board") and not walk_of(decision.draft).taken:
        return redirect("board", pk)
    context = {"decision": decision, "stage": "questions", **_path(request, decision)}
    return render(request, "questions/answers.html", context)


@requires(Role.VIEWER)
def verdict(request: HttpRequest, pk: int) -> HttpResponse:
    decision = decision_or_404(pk)
    board = {row["name"]: row.get("needs") for row in decision.draft.get("board", [])}
    found = verdict_of(decision.draft["answers"], board)
    if None in board.values():
        return redirect(in_flow(request, "board", pk))
    if found["next_question"]:
        return redirect(in_flow(request, "question", pk, found["next_question"]))
    if board:
        drawn = {"decision": decision, "stage": "verdict", "verdict": found}
        drawn["flow"] = flow_of_the_verdict(resolved(decision.draft))
        return render(request, "board/verdict.html", drawn | _path(request, decision))
    shapes = [(shape, SHAPE_WORDS[shape]) for shape in found["shapes"] or []]
    context = {"decision": decision, "stage": "verdict", "verdict": found, "shapes": shapes}
    context["tree"] = decision_tree(decision.draft["answers"], lambda key: in_flow(request, "question", pk, key))
    return render(request, "questions/verdict.html", context | _path(request, decision))
