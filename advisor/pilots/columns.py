"""What a header's name suggests that its column holds. The cells have the last word."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from advisor.files.records import OUTSIDE
from advisor.pilots import cells
from advisor.runlogs.columns import squeezed

# Earlier spellings are likelier.
SPELLINGS = {
    "case": "case caseid caseno casenumber taskid instanceid sampleid testid testcaseid testcase exampleid questionid "
    "docid problemid itemid ticketid ticketno task sample test example item ticket id",
    "option": "option optionname candidate variant shape arm system model modelname modelid provider",
    "outcome": "outcome success succeeded issuccess correct iscorrect passed pass passfail resolved solved result "
    "grade verdict exactmatch",
    "score": "score reward acc accuracy",
    "try": "try trial attempt epoch repeat repetition rep tryno trynumber trialindex trialid vote seed",
    "handed": "handed handedoff handoff handedover escalated wasescalated isescalated",
    "flawed": "flawed isflawed hasflaw flaw",
    "flagged": "flagged isflagged flag",
    "request": "request question input userinput query inputs",
}
_GRADES = r"outcome|success\w*|succeeded|correct\w*|pass(ed)?|resolved|solved|grade|verdict|scores?|rewards?|acc|match"
_GRADER = r"grader?|grading|judge|scorer|scores|assertions?|evaluator|evaluation|eval"
_LOWER_IS_BETTER = (
    r"hallucinat\w*|toxic\w*|bias(ed)?|harm\w*|unsafe|errors?|err|fail(s|ed|ure|ures)?|loss|wer|cer|ter|mae|r?mse"
    r"|perplexity|distance|noise|violat\w*|refus\w*|leak\w*|pii|incorrect|wrong|mistakes?|defects?|jailbr\w*|risk"
    r"|malicious\w*|misuse|contradict\w*|penalty|unfaithful|irrelevant|invalid|missed"
)
_METRIC = (
    rf"{_GRADES}|{_LOWER_IS_BETTER}|faithful\w*|relevan\w*|precision|recall|f1|em|bleu|rouge\w*|meteor|similarity"
    r"|accura\w*|coheren\w*|fluen\w*|grounded\w*|helpful\w*|factual\w*|concise\w*|complete\w*|quality|safe(ty)?|tone"
    r"|polite\w*|valid\w*|metrics?|rating|confidence|adherence|consisten\w*|is|has|\w{3,}ness"
)
_MEASURE = r"costs?|price|spend|usd|eur|tokens?|latency|duration|seconds|secs|ms|time|turns|steps|calls|length"
_AN_OPTION = (
    r"[a-z]|v?\d+|gpt\w*|o\d|claude|sonnet|haiku|opus|gemini|llama\w*|mistral|qwen\w*|deepseek|grok|agents?|call|chain\w*"
    r"|rout(er|ing)|vot(e|ing)|script|workflow|pipeline|prompt|model|option|variant|baseline|candidate|control|vendor"
    r"|old|new|before|after|small|big|large|mini|rag|draft|orchestrator|evaluator"
)
_SETUP = (
    r"prompt|variant|pipeline|config\w*|setup|settings?|temperature|template|strategy|scaffold|solver|harness|agent"
    r"|model|provider|system|arm|shape|experiment|version|retriever|effort|method|approach|args|arguments|params|shots?"
)
_RESULTS = r"outputs?|answers?|responses?|repl(y|ies)|predictions?|errors?|notes?|hash"
_NOTES = r"expected|target|reference|label|gold|request|context|notes?|comments?|reviewer|grader|date|unnamed|index"


@lru_cache(maxsize=8192)
def words(title: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", title[:200]).lower()))


def says(title: str, pattern: str) -> bool:
    """Whether any word of the title is one of these."""
    return any(re.fullmatch(pattern, word) for word in words(title))


def leaf(title: str) -> str:
    """The last part of a dotted path. A point as in "Ticket no." or "gpt-4.1" makes no path."""
    return re.split(r"\.(?=[^\W\d])", title)[-1]


def depth(title: str) -> int:
    return len(re.findall(r"\.(?=[^\W\d])", title))


def is_outside(title: str) -> bool:
    """Such a value is of the whole file, as a total is, and not of one row."""
    return title.startswith(f"{OUTSIDE}.")


def spelled_as(ours: str, titles: Iterable[str]) -> list[str]:
    """The titles that are a spelling of our column, the likeliest first."""
    spellings = SPELLINGS[ours].split()
    ranked = []
    for title in titles:
        if squeezed(title) in spellings:
            ranked.append((0, spellings.index(squeezed(title)), title))
        elif squeezed(leaf(title)) in spellings and (ours == "option" or not is_outside(title)):
            ranked.append((depth(title), spellings.index(squeezed(leaf(title))), title))
    return [title for *_, title in sorted(ranked, key=lambda each: each[:2])]


def names_a_grade(title: str) -> bool:
    is_about_one = says(leaf(title), rf"{_MEASURE}|threshold|max|min|expected|target|reason\w*|id|name")
    return says(title, _GRADES) and not (is_about_one or is_outside(title))


def names_a_grader(title: str) -> bool:
    return says(title, _GRADER)


def names_a_metric(title: str) -> bool:
    return says(title, _METRIC) or depth(title) > 0


def names_a_measure(title: str) -> bool:
    return says(leaf(title), _MEASURE)


def names_an_option(title: str) -> bool:
    return says(title, _AN_OPTION) and not names_a_metric(title)


def names_a_setup(title: str) -> bool:
    is_a_result = says(title, _RESULTS) or names_a_measure(title) or names_a_grader(title)
    return says(title, _SETUP) and not is_a_result


def names_a_note(title: str) -> bool:
    return bool(re.fullmatch(_NOTES, re.sub(r"\d+$", "", squeezed(title))))


def lower_may_be_better(title: str) -> bool:
    return says(title, _LOWER_IS_BETTER) and not says(title, "pass")


def is_a_try(title: str) -> bool:
    return bool(re.fullmatch(r"(try|trial|attempt|run)\d+", squeezed(title)))


def has_outcomes(header: Sequence[str]) -> bool:
    is_a_check = bool(spelled_as("flawed", header) and spelled_as("flagged", header))
    return bool(is_a_check or spelled_as("outcome", header) or spelled_as("score", header))


def is_header(row: Sequence[str]) -> bool:
    """A word such as "pass" can head a column or fill one, so it takes more than that."""
    filled = [cell for cell in row if cell.strip()]
    if len(row) > 200 or (len(filled) < 2 and [squeezed(cell) for cell in filled] != ["outcome"]):
        return False
    has_no_grade = not any(cells.outcome(cell) for cell in filled)
    if spelled_as("case", row):
        return has_outcomes(row) or has_no_grade
    return has_outcomes(row) and (bool(spelled_as("option", row)) or has_no_grade)
