"""How every form says what it was shown, and how its author settles a conflict.

Each field has a hidden twin, `was-` and its name, which holds the text that it was given. A conflict is drawn by
templates/_conflict.html, whose buttons `with_the_choice_made` reads.
"""

from dataclasses import dataclass

from django.http import QueryDict

WAS, BURST = "was-", "burst-"


@dataclass(frozen=True)
class Conflict:
    name: str
    theirs: str  # as its field would hold it
    theirs_in_words: str
    label: str = ""  # this and the next are for a conflict that doesn't stand beside its field
    mine_in_words: str = ""
    can_keep_both: bool = False


def with_the_choice_made(posted: QueryDict) -> QueryDict:
    """A copy, as if its author had been shown the colleague's value and had then typed what they chose.

    That value comes back from the page, so that a third one is never replaced unseen.
    """
    data = posted.copy()
    for button in ("keep_mine", "take_theirs", "keep_both"):
        name = data.pop(button, [""])[-1]
        if f"theirs-{name}" not in posted:
            continue
        data[WAS + name] = theirs = posted.get(f"theirs-{name}", "")
        if button == "take_theirs":
            data[name] = theirs
            data.pop(BURST + name, None)
        elif button == "keep_both":
            data[name] = f"{theirs}\n{posted.get(name, '')}"
    return data
