"""What money doesn't show: a few facts about an option, and the safeguards that each obliges."""

from collections.abc import Collection
from typing import Literal, NamedTuple

Risk = Literal["irreversible", "outside_text", "private_data", "sends_out", "about_people"]


class RiskWords(NamedTuple):
    label: str
    safeguards: tuple[str, ...]


RISKS: dict[Risk, RiskWords] = {
    "irreversible": RiskWords(
        "It acts in ways that can't be undone",
        ("Have a person approve each action that can't be undone.", "Log every action, and keep a way to stop it."),
    ),
    "outside_text": RiskWords(
        "It reads text from outsiders",
        ("Test it on text that tries to give it orders.", "Check in code whatever that text leads it to do."),
    ),
    "private_data": RiskWords(
        "It sees private data",
        ("Show it only the data that the one task needs.", "Agree what the provider and the logs may keep."),
    ),
    "sends_out": RiskWords("It can send data out", ("Limit where it can send to a fixed list.",)),
    "about_people": RiskWords(
        "It decides about people",
        ("Give each person a reason, and a way to reach a human.", "Compare its error rates between groups of people."),
    ),
}
LEAKING: tuple[Risk, ...] = ("outside_text", "private_data", "sends_out")
LEAK_WARNING = (
    "It reads outsiders' text, sees private data and can send data out. Anyone who can write to it may be able to make "
    "it send them that data, and no prompt prevents that. Take one of the three away."
)
_AGAINST_A_LEAK = "Keep outsiders' text, private data and sending out from meeting in one run."


def can_leak(risks: Collection[str]) -> bool:
    return all(risk in risks for risk in LEAKING)


def obliged_by(risks: Collection[str]) -> list[str]:
    obliged = [text for risk, words in RISKS.items() if risk in risks for text in words.safeguards]
    return [_AGAINST_A_LEAK, *obliged] if can_leak(risks) else obliged


def in_words(risks: Collection[str]) -> list[str]:
    return [f"{words.label}." for risk, words in RISKS.items() if risk in risks]
