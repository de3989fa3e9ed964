"""A figure's working, down to the inputs."""

import re
from dataclasses import dataclass
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse

from advisor.accounts.access import Role, requires
from advisor.core.display import show
from advisor.core.document.input_path import InputPath
from advisor.core.document.schema import DocumentError
from advisor.core.figure import workings
from advisor.core.questions.wording import BY_HAND_NAME
from advisor.core.report.ladder import multiples, rungs_to_build
from advisor.drafts.variants import with_every_shape
from advisor.views.lookups import decision_or_404
from advisor.views.responses import render_dialog
from advisor.views.results import assessed

DIGITS = 7  # enough for a reader's own sums to come out
MOST_LINES = 3000
SOURCES = {
    "guess": "a guess",
    "default": "a default",
    "house": "a house default",
    "taken": "another option's number",
    "copied": "a copied number",
    "track_record": "the track record",
    "catalogue": "the catalogue",
    "measured": "a measurement",
    "pilot": "a pilot",
    "typed": "your numbers",
}
_TAGS = {"house": "house default", "track_record": "track record"}  # any other source is its own tag


@dataclass
class Line:
    label: str
    value: str
    in_words: str
    in_numbers: str
    note: str
    source: str
    tag: str
    rests_on: list[tuple[str, str]]
    parts: list["Line"]


def render_working(
    request: HttpRequest, workings: dict[str, Any], currency: str, back: str, owner: str = BY_HAND_NAME
) -> HttpResponse:
    """The figure that the request names, from `Assessment.workings` or a revision's copy of them."""
    key = request.GET.get("figure", "")
    if key not in workings["index"]:
        raise Http404("There is no such figure. Its option may have been renamed or removed.")
    lines = workings["lines"]
    opened: list[int] = []

    sources = SOURCES | {"pilot": _pilot_words(lines, workings["index"][key])}

    def value(line: dict[str, Any]) -> str:
        return line.get("text") or show(line["value"], line["unit"], currency, DIGITS)

    def unfold(position: int) -> Line:
        line = lines[position]
        operands, formula = [lines[at] for at in line["operands"]], line.get("formula", "")
        repeated = len(opened) > MOST_LINES and position in opened  # a huge working shows each line's parts once
        opened.append(position)
        return Line(
            line["label"],
            value(line),
            _filled(formula, [operand["label"] for operand in operands]),
            _filled(formula, [value(operand) for operand in operands]),
            line.get("note", ""),
            line.get("source", ""),
            _TAGS.get(line.get("source", ""), line.get("source", "")),
            [(source, words) for source, words in sources.items() if source in line["rests_on"]],
            [] if repeated else [unfold(at) for at in line["operands"]],
        )

    owner = "The pilot" if key.startswith("pilot.") else owner
    owner = InputPath.parse(key, _option_names(workings)).option_name or owner
    context = {"line": unfold(workings["index"][key]), "owner": owner, "back": back}
    return render_dialog(request, "results/_working.html", context)


def _pilot_words(lines: list[dict[str, Any]], top: int) -> str:
    """With the fewest cases of any option under this line. A line's operands always come before it."""
    under, counts = {top}, []
    for position in range(top, -1, -1):
        if position in under:
            under.update(lines[position]["operands"])
            if lines[position].get("source") == "pilot":
                counts.append(lines[position]["value"] or 0)
    return f"a pilot of {min(counts, default=0):,.0f} cases"


def _option_names(workings: dict[str, Any]) -> list[str]:
    """Only an option has a figure for its build."""
    return [found[1] for key in workings["index"] if (found := re.fullmatch(r"options\.(.*)\.build", key, re.DOTALL))]


def _filled(formula: str, operands: list[str]) -> str:
    return re.sub(r"\{(\d+)\}", lambda mark: operands[int(mark[1])], formula.replace("1000000", "1,000,000"))


@requires(Role.VIEWER)
def working(request: HttpRequest, pk: int) -> HttpResponse:
    decision = decision_or_404(pk)
    asked = request.GET.get("figure", "")
    is_of_the_pilot = asked.startswith("pilot.")  # those come from its draws
    try:
        assessment = assessed(with_every_shape(decision.draft), explore=is_of_the_pilot)
    except DocumentError:
        raise Http404("The decision can't be priced as it stands.") from None
    figures = assessment.figures | multiples(rungs_to_build(assessment.result), assessment.figures)
    needed = {key: each for key, each in figures.items() if key == asked or key.endswith(".build")}  # names its owner
    return render_working(request, workings(needed), assessment.result["currency"], decision.get_absolute_url())
