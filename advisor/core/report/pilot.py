"""A decision's pilot as its part of the result: what it measured, and whether to decide now or test more."""

from collections.abc import Iterator

from advisor.core.analysis.stopping import FURTHER_CASES, Doubt, cost_of_a_case, greatest_doubt, measured_of
from advisor.core.display import listed, money, rounded
from advisor.core.document.counted_share import FEWEST_CASES
from advisor.core.document.measured import checked_step, cost_basis, has_tries_enough
from advisor.core.document.pilot import Pilot
from advisor.core.document.schema import TODAY, Option
from advisor.core.figure import Figure, derived, known, named
from advisor.core.pricing.comparison import BY_HAND, Comparison
from advisor.core.report.batches import batch_results, outdated_and_ahead
from advisor.core.report.missing import missing_numbers
from advisor.core.report.pilot_summary import pilot_summary
from advisor.core.report.result import MeasuredResult, PilotResult


def measured_result(option: Option) -> MeasuredResult:
    """`option` is measured, and as it is priced."""
    assert option.measured is not None
    return {
        "name": option.measured.cases.name,
        "cases": len(option.measured.cases),
        "is_check": option.measured.cases.is_check,
        "cost_from": cost_basis(option),
        "typed_handoff_share": known(option.own("handoff_share").value),
        "typed_error_share": known(option.own("error_share").value),
    }


def pilot_result(comparison: Comparison, pilot: Pilot) -> PilotResult:
    best = comparison.best
    chosen = None if best == BY_HAND else comparison.options[best].option
    is_untested = chosen is not None and not chosen.measured
    return {
        **pilot_summary(pilot.cases),
        "note": " ".join(dict.fromkeys(_notes_in_use(pilot))),
        "failures": "handed" if all(batch.failures == "handed" for batch in pilot.every_batch) else "wrong",
        "batches": batch_results(pilot),
        "untested": comparison.name(best) if is_untested else None,
    }


def _notes_in_use(pilot: Pilot) -> list[str]:
    batches = zip(pilot.every_batch, pilot.uses, strict=True)
    notes = [batch.note for batch, uses in batches if batch.note and not all(use.changes for use in uses)]
    return [f"{note.rstrip('.')}." for note in notes] if len(notes) > 1 else notes


def with_advice(result: PilotResult, comparison: Comparison) -> PilotResult:
    doubt = greatest_doubt(comparison)
    more = doubt.best_count if doubt and doubt.gain(doubt.best_count) > 0 else 0
    advised: PilotResult = {
        **result,
        "against": comparison.name(doubt.rival) if doubt else None,
        "more_cases": more,
        "worth": float(doubt.worth(more)) if doubt else 0.0,
        "cost": float(doubt.cost(more)) if doubt else 0.0,
        "lead": doubt.lead if doubt else None,
        "deviation": doubt.deviation if doubt else None,
        "further": [
            {"cases": count, "worth": float(doubt.worth(count)), "cost": float(doubt.cost(count))}
            for count in FURTHER_CASES
            if doubt
        ],
    }
    return {**advised, "sentence": None if missing_numbers(comparison.document) else _sentence(advised, comparison)}


def _sentence(result: PilotResult, comparison: Comparison) -> str | None:
    currency = comparison.document.task.currency
    cost, worth = (money(rounded(amount, 2), currency) for amount in (result["cost"], result["worth"]))
    shortlist = [comparison.document.options[position] for position in comparison.candidates]
    outdated = [option.name for option in shortlist if option.outdated]
    if outdated and (result["untested"] in outdated or not any(option.measured for option in shortlist)):
        return f"Pilot {listed(outdated)} again: nothing has measured the present design."
    if ahead := outdated_and_ahead(comparison):
        return f"Pilot {listed(ahead)} again: on the shares of the earlier design, that would be the better choice."
    if result["untested"] and comparison.options[comparison.best].option.is_pipeline:
        return f"Count the shares of the steps of {result['untested']}: typed numbers are beating a measurement."
    if result["untested"]:
        return f"Pilot {result['untested']} too: its typed numbers are a hope, and they are beating a measurement."
    if result["more_cases"] and _grading_lacks_a_rate(comparison):
        return "Give the hourly rate of whoever grades the results, to learn whether more cases are worth their cost."
    if result["more_cases"]:
        return f"Test {result['more_cases']:,} more cases: they cost about {cost}, and a surer choice is worth {worth}."
    piloted = (comparison.options[position].option.piloted for position in comparison.candidates)
    fewest = min((len(measured.cases) for measured in piloted if measured), default=FEWEST_CASES)
    if fewest < FEWEST_CASES:
        return f"Bring the pilot up to {FEWEST_CASES} cases: a hand-off share from {fewest} is too loose to decide on."
    if result["against"] is None or (comparison.best != BY_HAND and not comparison.roles[comparison.best].confirmed):
        return None
    return "Decide now: more cases would cost more than they could save."


def _grading_lacks_a_rate(comparison: Comparison) -> bool:
    """A typed rate of 0, or no minutes, is the team's word that grading is free."""
    document = comparison.document
    return bool(document.pilot and document.pilot.grading_minutes) and not document.task.states("hourly_rate")


def advice_figures(traced: Comparison, result: PilotResult) -> dict[str, Figure]:
    """The working of the worth and the cost of each count of further cases. `traced` has Figures for numbers."""
    if result["against"] is None:
        return {}
    names = [option.name for option in traced.document.options]
    rival = BY_HAND if result["against"] == TODAY else names.index(result["against"])
    tested = measured_of(traced, rival)
    sizes = [measured.size for at in tested if (measured := traced.options[at].option.measured)]
    lifetimes = [
        traced.backdrop.today.lifetime
        if at == BY_HAND
        else named(traced.options[at].flow.lifetime, f"Lifetime cost of {names[at]}", "money")
        for at in (traced.best, rival)
    ]
    over = "over 10,000 draws of the pilot alone, with every range at its middle"
    lead_note = f"The mean difference between these two, {over}. It includes what the margin of a close call allows."
    doubt = Doubt(
        rival,
        derived(result["lead"], "Lead of the best option", "money", lead_note, *lifetimes),
        derived(result["deviation"], "Standard deviation of that lead", "money", f"{over.capitalize()}.", *sizes),
        min(sizes, key=lambda size: size.value),
        cost_of_a_case(traced, tested),
    )
    figures = {}
    for count in FURTHER_CASES:
        figures[f"pilot.{count}.worth"] = named(doubt.worth(count), f"Worth of {count:,} more cases", "money")
        figures[f"pilot.{count}.cost"] = named(doubt.cost(count), f"Cost of {count:,} more cases", "money")
    return figures


def pilot_cautions(comparison: Comparison, pilot: Pilot) -> Iterator[str]:
    options = [comparison.options[position].option for position in comparison.candidates]
    pipelines = [option.name for option in options if option.is_pipeline]
    if pipelines:
        yield f"A pilot measures a whole task, so it passes over {listed(pipelines)}. Count each step's shares instead."
    elif not any(option.measured or option.outdated for option in options):
        names = listed([name for name in pilot.cases.options if name][:5]) or "an option"
        yield f"The pilot measured {names}, and nothing on the shortlist goes by that name, so it changes no advice."
    for option in options:
        if option.measured and option.measured.cases.is_check:
            yield from _about_a_check(option)
        elif option.piloted and not cost_basis(option) and (costed := option.piloted.cases.costed_count):
            yield (
                f"Only {costed:,} of the {len(option.piloted.cases):,} cases of {option.name} say what they cost, "
                "so the pilot doesn't set its cost."
            )
        elif option.piloted and not cost_basis(option) and "input_tokens" in option.piloted.means:
            yield (
                f"The pilot's tokens don't price {option.name}: that takes input and output, one model and no tool "
                "cost. Give the table a cost column."
            )


def _about_a_check(option: Option) -> Iterator[str]:
    assert option.measured is not None
    cases, at = option.measured.cases, checked_step(option)
    if at is None:
        yield f"The pilot of {option.name} is of a check, and that option has no step that checks, so it is not used."
    elif not has_tries_enough(option.measured, option.steps[at]):
        yield (
            f"{option.name} takes more votes than the {cases.fewest_tries} tries that each case of its pilot has, "
            "so its typed rates are kept."
        )
    else:
        for flawed, kind, rate in ((True, "flawed", "catch"), (False, "sound", "false flag")):
            if cases.flagged_share(flawed, 1, 1) is None:
                yield f"The pilot of {option.name} has no {kind} case, so its typed {rate} rate is kept."
