"""A draft's pilot. Its `names` says which option each set of its rows belongs to."""

from advisor.core.document.pilot_cases import OptionCases
from advisor.core.document.schema import Option
from advisor.drafts import lenders, marks, operations, shortlist
from advisor.drafts.draft import Draft, require_table
from advisor.drafts.first_options import free_name
from advisor.drafts.lenders import hand_rows_to
from advisor.drafts.resolved import resolved

NEW = "new:"  # starts a target that is the shape of a new candidate, where any other is an option's key


def place_options(draft: Draft, targets: dict[str, str]) -> dict[str, str]:
    """From each name in some results to its option's, which is then a candidate. Raises TableRemoved."""
    names = {}
    for name, target in targets.items():
        if target.startswith(NEW):
            option = require_table(draft, operations.add_option(draft, target.removeprefix(NEW)), Option).table
            if name and name != option["name"]:
                lenders.rename(draft, option, free_name(draft, name[:190]))
        else:
            option = require_table(draft, target, Option).table
            shortlist.shortlist(draft, option)
        names[name] = option["name"]
    return names


def write_pilot(draft: Draft, results: str, names: tuple[str, ...], settings: Draft) -> None:
    """`names` are those in the results, which are the options' own. A setting of None is taken out."""
    kept = {key: value for key, value in draft.get("pilot", {}).items() if key == "grading_minutes"}
    stated = {key: value for key, value in settings.items() if value not in (None, "")}
    draft["pilot"] = kept | stated | {"results": results, "names": {name: name for name in names}}


def remove_pilot(draft: Draft) -> None:
    draft.pop("pilot", None)


def retire_rows(draft: Draft, option: Draft, as_priced: Option) -> None:
    """Real use has measured the option since. What only the pilot knew of it is written out as its own."""
    values = {"handoff_share": as_priced.handoff_share, "error_share": as_priced.error_share}
    if as_priced.run_cost is not None:
        values["run_cost"] = as_priced.run_cost
    for key, value in values.items():
        marks.state(option, key, float(f"{value:.6g}"), "measured from the pilot")
    hand_rows_to(draft, option["name"], "")
    if not any(draft["pilot"]["names"].values()):
        remove_pilot(draft)


def piloted_options(draft: Draft) -> dict[str, OptionCases]:
    """By name, each option whose hand-offs and errors a valid draft's pilot has measured."""
    options = resolved(draft).options if "pilot" in draft else []
    return {option.name: option.piloted.cases for option in options if option.piloted}
