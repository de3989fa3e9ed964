"""What `differences` needs to know of two documents' boards. A saved row is known only by its name."""

import copy

from advisor.core.questions.wording import picker_name
from advisor.drafts.draft import Draft
from advisor.drafts.lenders import is_pipeline
from advisor.drafts.pipelines import pipelines_of
from advisor.drafts.stated_inputs import stated_inputs


def _names(given: Draft) -> list[str]:
    return [row["name"] for row in given.get("board", [])]


def renamed_rows(before: Draft, after: Draft) -> dict[str, str]:
    """Each old name's new one. A row that has gone was renamed if a new one has its minutes, share and need."""

    def numbers(row: Draft) -> list[object]:
        return [row.get(key) for key in ("minutes", "share", "needs")]

    added, found = [row for row in after.get("board", []) if row["name"] not in _names(before)], {}
    for old in before.get("board", []):
        same = [row for row in added if numbers(row) == numbers(old)]
        if same and old["name"] not in _names(after):
            found[old["name"]] = same[0]["name"]
            added.remove(same[0])
    return found


def with_rows_named(given: Draft, new_names: dict[str, str]) -> Draft:
    if not new_names:
        return given
    renamed = copy.deepcopy(given)
    for old, new in new_names.items():
        renamed["board"][_names(given).index(old)]["name"] = new
    for step in (step for option in renamed.get("options", []) for step in option.get("steps", []) if "does" in step):
        step["does"] = new_names.get(step["does"], step["does"])
    return renamed


def without_followers(given: Draft) -> Draft:
    """The references that are the candidate with fewer steps would repeat each of its changes."""
    own = pipelines_of(given)
    return given | {"options": [each for each in given.get("options", []) if each in own or not is_pipeline(each)]}


def parts_of_the_job(given: Draft) -> dict[tuple[str, str], str]:
    """Each row and each step in words, by its option and its row. A row has no option."""
    told: dict[tuple[str, str], list[str]] = {("", name): [] for name in _names(given)}
    for option in given.get("options", []):
        told |= {
            (option["name"], step["does"]): [picker_name(step["shape"])]
            for step in option.get("steps", [])
            if "does" in step
        }
    for stated in stated_inputs(given) if told else ():
        if (stated.option, stated.row) in told and (
            not stated.option or stated.key in ("build_hours", "handoff_share")
        ):
            told[stated.option, stated.row].append(f"{stated.label}: {stated.text}")
    return {key: ". ".join(words) or "A new row" for key, words in told.items()}


def order_of_the_rows(given: Draft, other: Draft) -> dict[str, str]:
    """Of those that both have."""
    return {"Order of the rows": ", ".join(name for name in _names(given) if name in _names(other))}
