"""The advice, and what the choice was held against: each rival's figures, and why it lost."""

from advisor.core.display import listed, number, rounded
from advisor.core.document.schema import TODAY
from advisor.core.report.batches import out_of_date
from advisor.core.report.notes import close_call
from advisor.core.report.objections import exclusions
from advisor.core.report.reading import baseline, candidates, gain_of, is_in_field, is_new, shown_name
from advisor.core.report.result import OptionResult, option_named
from advisor.records.cash_case import Sums
from advisor.records.evidence import Evidence
from advisor.records.memo.choice import Choice
from advisor.records.memo.fitting import Part
from advisor.records.result_tables import is_first_method, lacks_task_numbers
from advisor.records.sentences import sentences, short_name

MOST_COMPARED = (6, 5, 4, 3)  # beside having no system: the first that there is room for


def advice(choice: Choice) -> list[Part]:
    data, headline = choice.data, choice.result["headline"]
    if data.overrules:  # the headline's figures are the other option's
        overruled = Part("The advice was overruled", [_cost_of_overruling(choice)])
        return [overruled, Part("The team's reason", may=sentences(data.reason), rank=0)]
    said = [headline["recommendation"]] if "recommendation" in headline else sentences(headline["pays"])
    if is_first_method(choice.result):  # whose sentence on the money follows from that on the shape
        said[0] = f"{headline['fits']} {said[0]}"
    sureness = headline.get("sureness") if choice.result["has_ranges"] and not headline.get("leans") else None
    if sureness:
        sureness += " Every number that has no range is held as certain."
    return [
        Part("The advice", said[:1], [*said[1:], *filter(None, [sureness]), *_caveats(choice)]),
        Part("The team's reason", may=sentences(data.reason), rank=0),
    ]


def _cost_of_overruling(choice: Choice) -> str:
    data, result = choice.data, choice.result
    told = f"It was {short_name(data.advised_name)}."
    theirs = gain_of(result, option_named(result, data.advised) or result["today"])
    if theirs is None or choice.gain is None:
        return told
    more = choice.gain - theirs
    outcome = f"gains {choice.about(more)} more" if more > 0 else f"gives up {choice.about(-more)}"
    return f"{told} Choosing {short_name(data.chosen_name)} instead {outcome} over {choice.life}."


def _caveats(choice: Choice) -> list[str]:
    """How a shape fails is for engineers, and stays in the record."""
    result, pilot = choice.result, choice.result.get("pilot")
    on_the_pilot = pilot.get("sentence") if pilot else None
    if pilot and on_the_pilot and pilot.get("more_cases") and choice.data.status == "accepted":
        on_the_pilot = f"It was accepted without the {pilot['more_cases']:,} further cases that were worth testing."
    for_engineers = close_call(result)[1:] if result.get("close_call") else []
    entry = choice.data.entry
    in_the_evidence = [out_of_date(entry)] if entry and "outdated" in entry else []
    notes = [on_the_pilot, *result["headline"].get("notes", [])]
    return [note for note in notes if note and note not in for_engineers + in_the_evidence]


def compared(choice: Choice, most: int) -> Evidence:
    """The chosen one first, then the others by their gain. It has no rows while the task lacks a number."""
    data, result = choice.data, choice.result
    if lacks_task_numbers(result):
        return Evidence("", [], [])
    leading = (data.chosen, data.advised, baseline(result)["name"])
    entries = [entry for entry in candidates(result) if entry["name"] != data.chosen]
    entries = sorted(
        [choice.entry, *entries] if choice.entry else entries,
        key=lambda entry: (entry["name"] not in leading, not is_in_field(entry), entry["lifetime"] or 0),
    )

    def order(entry: OptionResult | None) -> tuple[bool, float]:
        return entry is not choice.entry, -(gain_of(result, entry or result["today"]) or 0)

    rows = [_row(choice, entry) for entry in sorted([*entries[:most], None], key=order)]
    more = len(entries) - most
    headings = [f"Over {choice.life}", "Cash, with build", "Hours freed", "Net present value", "Why it lost"]
    note = "Cash leaves out the wages of those who do the task."
    note += f" The record compares {more} more." if more > 0 else ""
    return Evidence("Compared with", headings, rows, note)


def _row(choice: Choice, entry: OptionResult | None) -> list[str]:
    result, case = choice.result, choice.case_of(entry)
    name = short_name(shown_name(result, entry["name"] if entry else TODAY))
    if entry and entry["quote"] and "vendor" not in name.lower():
        name += " (a vendor)"
    if case is None:
        return [name, "", "", "", "Chosen" if entry is choice.entry else "It could not be priced"]
    sums, gain = case.in_all, gain_of(result, entry or result["today"]) or 0
    hours = "" if is_first_method(result) else number(round(rounded(sums.hours)))
    return [name, choice.about(sums.cash), hours, choice.about(gain), _why_it_lost(choice, entry, sums, gain)]


def _why_it_lost(choice: Choice, entry: OptionResult | None, sums: Sums, gain: float) -> str:
    name, close = entry["name"] if entry else TODAY, choice.result.get("close_call")
    if entry is choice.entry:
        return "Chosen"
    if name == choice.data.advised:
        return "Advised, and overruled"
    if entry and entry["excluded"]:
        return f"Excluded: {listed(exclusions(entry))}"
    if entry and not entry["confirmed"]:
        return "Its figures are unconfirmed guesses"
    if choice.case is None or choice.gain is None:
        return ""
    if gain >= choice.gain:
        is_close = close and not choice.data.overrules and sums.build > choice.case.build
        lead = f"{choice.about(gain - choice.gain)} ahead" if gain > choice.gain else "Level"
        extra = choice.about(sums.build - choice.case.build)
        return f"{lead}: too little to risk {extra} more of build" if is_close else f"{lead}, and not chosen"
    return f"{choice.about(choice.gain - gain)} behind: {_largest_gap(choice, entry, sums, choice.case.in_all)}"


def _largest_gap(choice: Choice, entry: OptionResult | None, theirs: Sums, ours: Sums) -> str:
    gaps = {
        "a larger build": theirs.build - ours.build,
        "higher bills and fees": theirs.bills - ours.bills,
        "more upkeep": theirs.upkeep - ours.upkeep,
        "more of people's time": ours.worth - theirs.worth,
        _in_others(choice, entry): ours.others - theirs.others,
    }
    largest = max(gaps, key=gaps.__getitem__)
    if entry and choice.entry and largest != "a larger build" and _loses_by_waiting(entry, choice.entry):
        return "a later start"
    return largest


def _in_others(choice: Choice, entry: OptionResult | None) -> str:
    if is_new(choice.result):
        return "it brings in less" if entry else "it brings in nothing"
    return "more time and errors" if is_first_method(choice.result) else "more errors"


def _loses_by_waiting(rival: OptionResult, chosen: OptionResult) -> bool:
    """It is in full use later, and by the end of the life its months are the cheaper."""
    theirs, ours = rival.get("calendar"), chosen.get("calendar")
    if not theirs or not ours:
        return False
    is_later = theirs["build_months"] + theirs["rollout_months"] > ours["build_months"] + ours["rollout_months"]
    return is_later and (theirs["cost"][-1] <= ours["cost"][-1] or theirs["build_months"] >= len(theirs["cost"]))
