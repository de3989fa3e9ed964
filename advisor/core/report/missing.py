"""The numbers that an answer needs and the team has yet to give."""

from advisor.core.document.input_path import InputPath
from advisor.core.document.schema import Document, Option, Task
from advisor.core.document.shortlist import answered_by, has_guesses
from advisor.core.pricing.comparison import BY_HAND, Comparison
from advisor.core.pricing.money import without_a_system
from advisor.core.questions.rule import walk
from advisor.core.questions.wording import QUESTION_WORDS
from advisor.core.report.result import Wanted

REQUIRED = ("per_month", "minutes_by_hand", "hourly_rate")
REQUIRED_WHEN_NEW = ("per_month", "value_per_task")
VOTING_INPUTS = (
    ("task", "flaw_share"),
    ("start", "catch_share"),
    ("start", "false_flag_share"),
    ("task", "error_cost"),
    ("start", "missed_by_hand_share"),
)
_WORDS = {
    "per_month": "how many there are a month",
    "minutes_by_hand": "how long one takes by hand",
    "hourly_rate": "the hourly rate of those who do it",
    "value_per_task": "what a good result is worth",
    "flaw_share": "how many tasks have a flaw",
    "catch_share": "how often one call catches a flaw",
    "false_flag_share": "how often one call flags a sound task",
    "error_cost": "what a missed flaw costs",
    "missed_by_hand_share": "how often people miss a flaw",
}


def required(task: Task) -> tuple[str, ...]:
    return REQUIRED_WHEN_NEW if task.is_new else REQUIRED


def _is_given(task: Task, key: str) -> bool:
    return task.has_a_worth if key == "value_per_task" else task.states(key)


def missing_numbers(document: Document) -> list[Wanted]:
    """What the task must state before any option can be named."""
    task = document.task
    # A file that was written by hand may leave a number out to mean 0, as long as the task still costs something.
    is_held_to_all = has_guesses(document) or not without_a_system(task).total
    paths = [InputPath.task() / key for key in required(task) if is_held_to_all and not _is_given(task, key)]
    if not paths and costs_nothing_today(document):
        paths = [InputPath.task() / "value_per_task"]
    if task.is_new and task.revenue_per_month is not None and not task.per_month:
        paths = [InputPath.task() / "per_month"]
    tables = {key: table for table, key in VOTING_INPUTS}
    paths += [InputPath((tables[key], key)) for key in missing_for_voting(document)]
    wanted: list[Wanted] = [{"input": str(path), "words": _WORDS[str(path.parts[-1])]} for path in paths]
    if failures_would_be_free(document) and InputPath.task() / "error_cost" not in paths:
        wanted.append({"input": "task.error_cost", "words": "what a wrong result costs, since the pilot has some"})
    return wanted


def blanks_that_could_decide(comparison: Comparison) -> list[Wanted]:
    """Beyond `missing_numbers`. Each would otherwise count as free, or leave a candidate out."""
    document, task = comparison.document, comparison.document.task
    shortlist = [comparison.options[position] for position in comparison.candidates]
    wanted: list[Wanted] = []

    def want(path: InputPath, words: str) -> None:
        wanted.append({"input": str(path), "words": words})

    if document.reopened and (question := walk(document.answers).next_question):
        want(InputPath(("answers", question)), f"the answer to “{QUESTION_WORDS[question].text}”")
    hours = [comparison.today.hours, *(priced.money.hours for priced in shortlist)]
    if any(each > 0 for each in hours) and not task.states("hourly_rate"):
        want(InputPath.task() / "hourly_rate", "the hourly rate of the people whose time it takes")
    for priced in shortlist:
        option = priced.option
        if option.review_share and not option.states("review_minutes"):
            owner = document.lender_of(option) if option.origin("review_share").kind == "taken" else None
            name = (owner or option).name
            want(InputPath.option(name) / "review_minutes", f"how long it takes to review a result of {name}")
        for name in sorted(option.models_used) if priced.run.excluded["no_price"] else ():
            for key in ("input", "output"):
                if getattr(document.models[name], key) is None:
                    want(InputPath.model(name) / key, f"the {key} price of model {name}")
    if running := _running_on_guessed_errors([priced.option for priced in shortlist]):
        want(InputPath.option(running.name) / "error_share", f"how often {running.name} gets it wrong")
    if _peoples_errors_could_decide(comparison):
        want(InputPath.task() / "error_share_by_hand", "how often people get it wrong")
    return list({each["input"]: each for each in wanted}.values())


def _running_on_guessed_errors(candidates: list[Option]) -> Option | None:
    """Our guess follows the worst of the others. For what runs today, that would hide a newcomer's errors."""
    running = next((option for option in candidates if option.running), None)
    if running is None or running.piloted or not running.is_guess("error_share"):
        return None
    others = (option for option in candidates if option is not running)
    return running if any(option.origin("error_share").is_the_teams for option in others) else None


def _peoples_errors_could_decide(comparison: Comparison) -> bool:
    """Beside a candidate that owns up to its errors, people must not count as perfect for saying nothing."""
    document = comparison.document
    if document.task.is_new or document.task.states("error_share_by_hand"):
        return False
    answered = answered_by(document, [document.options[position] for position in comparison.candidates])
    return BY_HAND in (comparison.baseline, comparison.best) and bool({"error_share", "catch_share"} & set(answered))


def failures_would_be_free(document: Document) -> bool:
    """A new product loses the worth of each wrong result. Elsewhere only the cost of an error counts against one."""
    task, pilot = document.task, document.pilot
    if pilot is None or task.is_new or task.error_cost:
        return False
    earlier = (option.outdated.cases.means["wrong"] for option in document.options if option.outdated)
    return pilot.cases.has_wrong_results or any(earlier)


def costs_nothing_today(document: Document) -> bool:
    """A task that takes people no time is most likely one that nobody does."""
    task = document.task
    takes_no_time = task.states("minutes_by_hand") and not task.minutes_by_hand
    return takes_no_time and not task.is_new and task.per_month > 0 and not without_a_system(task).total


def missing_for_voting(document: Document) -> list[str]:
    """What a voting verdict still has to be told. A file that states its own check rates isn't asked."""
    if "voting" not in (walk(document.answers).shapes or []) or not has_guesses(document):
        return []
    voters = [step for option in document.options for step in option.steps if step.shape == "voting"]
    elsewhere = {key for key in ("catch_share", "false_flag_share") if any(step.states(key) for step in voters)}
    if any((option.measured or option.outdated) and "voting" in option.shapes for option in document.options):
        elsewhere |= {"catch_share", "false_flag_share"}
    if document.task.states("flaw_share") and not document.task.flaw_share:  # there is nothing to catch or miss
        elsewhere |= {"catch_share", "error_cost", "missed_by_hand_share"}
    if document.task.states("error_share_by_hand") or document.task.is_new:
        elsewhere.add("missed_by_hand_share")
    return [key for table, key in VOTING_INPUTS if key not in elsewhere and not getattr(document, table).states(key)]
