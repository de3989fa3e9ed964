"""What a pilot says about each question that was answered unsure. It never changes an answer."""

from dataclasses import dataclass

from advisor.core.display import listed, percent
from advisor.core.questions.rule import MODEL_LED, QUESTIONS
from advisor.core.report.result import OptionResult, PilotOption, Result

# The shapes whose results speak to a question. A question that adds a pattern has that pattern, and a single call.
_SPEAKS_TO = {"needs_judgment": {"script"}, "one_call_enough": {"single_call"}, "needs_to_act": set(MODEL_LED)}
_ABOUT_THE_DRAWING = ("steps_knowable", "one_more_branch")


@dataclass(frozen=True)
class Offer:
    question: str
    text: str
    evidence: str


def offers_to_settle(result: Result) -> list[Offer]:
    if "pilot" not in result:
        return []
    measured = {option["name"]: option for option in result["pilot"]["options"]}
    entries = [entry for entry in result["options"] if "measured" in entry and not entry["quote"]]
    offers = []
    for doubt in result["verdict"]["unsure"]:
        if bearing := _bearing_on(doubt["question"], entries):
            found = listed([_finding(entry, measured[entry["measured"]["name"]]) for entry in bearing[:4]])
            offers.append(Offer(doubt["question"], doubt["text"], f"In the pilot, {found}."))
    return offers


def evidence_on(result: Result | None, question: str) -> str:
    """Empty unless a pilot speaks to that unsure answer."""
    offers = offers_to_settle(result) if result else []
    return next((offer.evidence for offer in offers if offer.question == question), "")


def _bearing_on(question: str, entries: list[OptionResult]) -> list[OptionResult]:
    if question in _ABOUT_THE_DRAWING:
        return [entry for entry in entries if not set(MODEL_LED) & set(entry["shapes"])]
    if pattern := QUESTIONS[question].adds:
        with_it = [entry for entry in entries if pattern in entry["shapes"]]
        return with_it and with_it + [entry for entry in entries if entry["shapes"] == ["single_call"]]
    shapes = _SPEAKS_TO.get(question, set())
    return [entry for entry in entries if set(entry["shapes"]) & shapes and set(entry["shapes"]) <= {*shapes, "script"}]


def _finding(entry: OptionResult, option: PilotOption) -> str:
    if "votes" not in option:
        right, handed = percent(option["right_share"], 2), percent(option["handed_share"], 2)
        return f"{entry['name']} got {right} of {option['cases']:,} cases right and handed off {handed}"
    ever, always = (option["votes"][at]["caught_share"] or 0 for at in (0, -1))
    return f"{entry['name']} caught {percent(ever, 2)} of flaws on some try and {percent(always, 2)} on every try"
