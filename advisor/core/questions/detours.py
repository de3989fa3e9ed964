"""Where a team would have to answer otherwise to reach another end of the rule."""

from advisor.core.questions.rule import QUESTIONS, Walk

Branch = tuple[str, str]  # a question, and yes or no
OTHER_ANSWER = {"yes": "no", "no": "yes"}


def leads_to(branch: Branch) -> str | None:
    """The next question, a shape, or None after the last pattern question."""
    question, answer = branch
    return QUESTIONS[question].yes if answer == "yes" else QUESTIONS[question].no


def turning_point(path: Walk, wanted: Branch) -> Branch:
    """The answer to give in place of the team's, on the way to `wanted` that keeps to the team's path the longest.

    `path` is finished, and doesn't take `wanted`.
    """
    turns = [(question, OTHER_ANSWER[answer]) for question, answer in path.taken.items()]
    return next(turn for turn in reversed(turns) if _reaches(turn, wanted))


def _reaches(branch: Branch, wanted: Branch) -> bool:
    following = leads_to(branch)
    if branch == wanted or following not in QUESTIONS:
        return branch == wanted
    return any(_reaches((following, answer), wanted) for answer in OTHER_ANSWER)
