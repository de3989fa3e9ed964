"""The memo as a business case, and its agreement with MADR, the workbook and the record's page."""

import datetime
import io
import math

import openpyxl
import pytest

from advisor.core.display import about, money, payback
from advisor.core.report.reading import gain_of
from advisor.records.cash_case import CashCase
from advisor.records.data import Safeguard
from advisor.records.freezing import proposed
from advisor.records.memo import memo
from advisor.records.sentences import sentences
from tests.exports.older import OLDER
from tests.helpers import CASES, case, decision, parsed, result, shortlist

JANUARY = datetime.date(2027, 1, 15)
SCRIPT = {"shape": "script"}


def revision(given, **details):
    return proposed(given, parsed(given)).latest.model_copy(update=details)


def paragraphs(data):
    found = memo(data, JANUARY)
    return dict([*found.request, *found.in_cash, *found.advice, *found.doubts])


def rows(table):
    return {name: cells for name, *cells in table.rows}


def build_or_buy(**task):
    """By hand is 1,000 tasks of 6 minutes at $30: 100 hours and $3,000 a month. Neither option hands any off."""
    ours = {"name": "Ours", "steps": [SCRIPT], "build_hours": 60, "build_months": 3, "upkeep_per_month": 100}
    bought = {"name": "Acme", "fee_per_task": 1, "fee_per_month": 200, "build_hours": 10, "build_months": 1}
    options = [option | {"handoff_share": 0} for option in (ours, bought)]
    return shortlist(*options, **{"per_month": 1000, "minutes_by_hand": 6} | task)


def test_it_says_what_is_asked_and_shows_the_case_in_cash_and_by_quarter():
    data = revision(build_or_buy(freed_time_used=0.9))
    told, found = paragraphs(data), memo(data, JANUARY)
    assert told["What is asked"] == (
        "To spend about $6,000 (60 hours of work) to build Ours, and about $900 in bills and upkeep to run the work "
        "for the 12 months from January 2027 to December 2027. It is live after 3 months."
    )
    assert "costs $6,900 over 12 months, build included, and it frees 900 hours" in told["In cash alone"]
    assert "counts 90% of them" in told["In cash alone"]
    assert rows(found.quarters) == {
        "Build": ["−6,000", "0", "0", "0", "−6,000"],
        "Upkeep": ["0", "−300", "−300", "−300", "−900"],
        "Hours freed (not money)": ["0", "300", "300", "300", "900"],
        "Worth of those hours": ["0", "8,100", "8,100", "8,100", "24,300"],
        "Position so far": ["−6,000", "1,800", "9,600", "17,400", "17,400"],
    }


def test_each_rival_has_its_cash_its_hours_and_the_reason_that_it_lost():
    compared = rows(memo(revision(build_or_buy()), JANUARY).compared)
    assert compared["Ours"] == ["$6,900", "900", "$20,100", "Chosen"]
    assert compared["Acme (a vendor)"] == ["$14,200", "1,100", "$18,800", "$1,300 behind: higher bills and fees"]
    assert compared["By hand, as today"] == ["$0", "0", "$0", "$20,100 behind: more of people's time"]
    sooner = rows(memo(revision(build_or_buy(life_months=5, builder_rate=10)), JANUARY).compared)
    assert sooner["Ours"][-1] == "$1,900 behind: a later start"


def test_a_vendor_is_called_one_and_its_fees_and_consequences_are_told():
    told = paragraphs(revision(build_or_buy(life_months=6), consequences="It can't be cancelled"))
    assert "A vendor's product" in told["What it buys"]
    assert "charges $1 for each task that it finishes and $200 a month" in told["What it buys"]
    assert told["Consequences"] == "It can't be cancelled."


def test_an_overruled_advice_says_what_that_costs_and_lends_the_choice_no_figure():
    data = revision(build_or_buy(), chosen="Acme", reason="Nobody is free to build it.")
    told, found = paragraphs(data), memo(data, JANUARY)
    assert told["The advice was overruled"] == "It was Ours. Choosing Acme instead gives up $1,300 over 12 months."
    assert [figure.amount for figure in found.figures] == ["$18,800", "1.6 months", "$1,000", "$1,200"]
    assert not [text for text in told.values() if "$20,100" in text or "Go with" in text or "$6,000" in text]
    assert rows(found.compared)["Ours"][-1] == "Advised, and overruled"


def test_the_worst_month_ranges_the_fees_and_follows_growth():
    data = revision(build_or_buy(per_month="500 to 2000", growth=0.1, growth_per="month"), chosen="Acme")
    assert data.entry["worst_month"] == {"month": 12, "cash": pytest.approx(200 + 2000 * 1.1**11, rel=1e-3)}
    assert memo(data, JANUARY).figures[-1].amount == about(data.entry["worst_month"]["cash"])


def test_the_gains_range_moves_the_baseline_with_the_option():
    data = revision(build_or_buy(per_month="800 to 1250", discount_rate=0), chosen="Ours")
    assert data.entry["gain_range"] == pytest.approx([9 * 3 * tasks - 6900 for tasks in (800, 1250)], rel=1e-3)
    assert "not discounted. From $14,700 to $26,800" in memo(data, JANUARY).figures[0].remark


def test_a_reference_that_was_chosen_has_its_case_too():
    given = build_or_buy()
    given["options"][0]["reference"] = True
    found = memo(revision(given, chosen="Ours"), JANUARY)
    assert rows(found.compared)["Ours"] == ["$6,900", "900", "$20,100", "Chosen"]
    assert found.quarters.rows[-1][-1] == "20,100"


def test_a_new_product_earns_only_after_its_costs():
    data = revision(case("calendar-subscription"))
    told = paragraphs(data)
    [earning] = [text for text in told.values() if "earn" in text.lower()]
    assert f"earns about {about(data.entry['gain'])}" in earning and "it brings in" in told["In cash alone"]


def test_text_is_cut_only_between_sentences():
    long = [f"Safeguard {at} is one that takes a good many words to say, e.g. these." for at in range(40)]
    unticked = [Safeguard(text=text, ticked=False) for text in long]
    told = paragraphs(revision(build_or_buy(), safeguards=unticked, consequences=" ".join(long), reason="word " * 300))
    for label in ("Safeguards", "Consequences"):
        assert long[0] in told[label] and told[label].endswith("e.g. these. (More in the record.)")
    assert told["The team's reason"] == "Too long for this page: see the record."
    assert sentences("One, i.e. two. “Three!” Four\n- five\n\n六。七") == [
        "One, i.e. two.",
        "“Three!”",
        "Four.",
        "- five.",
        "六。",
        "七.",
    ]


@pytest.mark.parametrize(("count", "cap"), [("workers", "max_workers"), ("turns", "max_turns")])
def test_no_flip_is_quoted_past_a_cap(count, cap):
    def flips(most):
        step = {"shape": "orchestrator" if count == "workers" else "agent", count: 4, cap: most}
        found = result(decision(step, build_hours=10, handoff_share=0.1, task={"minutes_by_hand": 2}), explore=True)
        return [flip["value"] for flip in found["flips"] if flip["input"].endswith(f".{count}")]

    assert not flips(6) and 6 < flips(400)[0] <= 400


@pytest.mark.parametrize("life", [7.5, 30, 100])
@pytest.mark.parametrize("name", sorted(path.stem for path in CASES.glob("calendar-*.toml")))
def test_the_periods_add_up_to_the_gain(name, life):
    given = case(name)
    given["task"] |= {"life_months": life, "discount_rate": 0}
    found = result(given)
    for entry in [None, *(entry for entry in found["options"] if entry.get("calendar"))]:
        summed = CashCase(found, parsed(given).task, entry)
        assert len(summed.periods) <= 8 and summed.periods[-1][1] == math.ceil(life)
        ahead = sum(summed.over(*period).ahead for period in summed.periods)
        assert ahead == pytest.approx(gain_of(found, entry or found["today"]), abs=1e-4)
        if not given["task"].get("error_cost") and not parsed(given).task.is_new:
            assert summed.in_all.others == pytest.approx(0, abs=1e-4)


@pytest.mark.parametrize("name", OLDER)
def test_an_older_revision_is_told_by_its_own_method(name):
    for data in OLDER[name].revisions:
        found, gain = memo(data, JANUARY), gain_of(data.results, data.entry or data.results["today"])
        assert f"priced by method {data.method_version}, which counts no time for a build" in found.request[0].text
        if found.quarters.rows:
            assert found.figures[0].amount == about(gain, data.currency)
            assert found.quarters.rows[-1][-1] == f"{gain:,.0f}".replace("-", "−")


@pytest.mark.parametrize("chosen", ["Agent", "Vendor"])
def test_the_memo_madr_the_workbook_and_the_page_agree(chosen, client, visit, saved_record):
    given = case("calendar-build-or-buy")
    given["options"][2] |= {"fee_per_month": 750, "seats": 12, "fee_per_seat": 35, "fee_per_attempt": 0.07}
    given["options"][2] |= {"included_tasks": 1234, "build_months": 1.5}
    given["options"][0]["rollout_months"] = 5
    record = saved_record(given, chosen=chosen, reason="To learn")
    entry = record.latest().data().entry
    calendar = entry["calendar"]
    markdown, sheets = (client.get(f"/records/{record.pk}/export/{kind}/").content for kind in ("madr", "xlsx"))
    texts = {
        "memo": visit("memo", record.pk, 1).text,
        "page": visit("record", record.pk).text,
        "madr": markdown.decode(),
    }
    terms = [payback(entry["payback_months"]), "8% a month", "10% a year"]
    terms += ["4 months", "5 months"] if chosen == "Agent" else ["1.5 months", "4 months"]
    terms += ["$0.99", "$300,000", "$750", "$35", "$0.07", "1,234"] if chosen == "Vendor" else []
    for name, text in texts.items():
        gain = about(entry["gain"]) if name == "memo" else money(entry["gain"])
        assert not [term for term in (gain, *terms) if term not in text], name
    costs = openpyxl.load_workbook(io.BytesIO(sheets), data_only=True)["Costs"]
    cells = {label: values for label, *values in costs.iter_rows(values_only=True)}
    own = {label: values[cells["Results"].index(chosen)] for label, values in cells.items()}
    assert (cells["Growth"][0], cells["Growth is per"][0], cells["Discount rate"][0]) == (0.08, "month", 0.1)
    labels = ["Gain over the life (net present value)", "Payback, in months"]
    labels += ["Months until it is live, as priced", "Months of rollout, as priced"]
    stored = [entry["gain"], entry["payback_months"], calendar["build_months"], calendar["rollout_months"]]
    assert [own[label] for label in labels] == pytest.approx(stored)
    assert own["Yearly commitment"] == (300_000 if chosen == "Vendor" else 0)


def test_a_default_build_time_is_shown_as_ours_everywhere(client, visit, saved_record):
    given = build_or_buy()
    given["options"][0] |= {"build_hours": 640}
    del given["options"][0]["build_months"]
    record = saved_record(given, chosen="Ours", reason="To learn")
    assert "live after 2 months (a default, which the team has not confirmed)" in visit("memo", record.pk, 1).text
    assert "Months until it is live: 2 months (our default)" in visit("record", record.pk).text
    markdown = client.get(f"/records/{record.pk}/export/madr/").content.decode()
    assert "| Ours | Months until it is live | 2 months (our default) |" in markdown


def test_seats_for_a_tool_that_only_assists_are_told_as_that():
    seats = {"name": "Acme", "seats": 10, "fee_per_seat": 30, "fee_minimum_per_year": 3600, "build_hours": 2}
    reads_all = {"handoff_share": 0, "review_share": 1, "review_minutes": 4}
    told = paragraphs(revision(shortlist(seats | reads_all, per_month=1000, minutes_by_hand=6, growth=0.2)))
    assert "10 seats, and in all no less than $3,600 a year. The seats follow the volume." in told["What it buys"]
    assert "A person still reads every one, in 4 minutes where by hand it is 6 minutes." in told["What it buys"]
    assert "the time that it saves is the team's estimate" in told["The evidence"]
    assert "Signing commits us to $3,600 a year" in told["What is asked"]


def test_growth_is_told_with_where_it_leads_and_the_gain_without_it():
    told = paragraphs(revision(build_or_buy(growth=0.1, growth_per="month"), chosen="Ours"))
    assert told["Growth"] == (
        "Counted from today, the volume is about 2,850 in month 12. "
        "If it stayed as it is today, the net present value would be $20,100."
    )


def test_flips_that_allow_for_the_margin_say_so():
    told = paragraphs(revision(build_or_buy(tie_margin=0.05)))
    assert "still wins when it is behind by up to $795." in told["What would change the answer"]  # 5% of $15,900


def test_replacing_a_system_is_told_in_cash_alone_and_with_its_terms():
    given = build_or_buy()
    given["options"][1] |= {"running": True, "committed_months": 5}
    told = paragraphs(revision(given, chosen="Ours"))
    # The build is $6,000. Months 4 and 5 save $900 each, while the flat fee runs on, and each later one $1,100.
    assert "In cash it is at worst $6,000 behind, and has made that up in month 9." in told["In cash alone"]
    assert "Flat fee a month: $200." in told["For Acme"]


def test_nobody_is_said_to_accept_a_ceiling_that_they_were_not_shown():
    planner = {"name": "Planner", "handoff_share": 0, "steps": [{"shape": "orchestrator", "max_workers": 4}]}
    given = shortlist(planner) | {"cost_accepted_by": "Finance", "answers": {"unbounded_cost_accepted": "yes"}}
    assert "accepts" not in paragraphs(revision(given, cost_accepted_by="Finance"))["In cash alone"]
