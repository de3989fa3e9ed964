import re

from advisor.records.data import Objection, Poll, Safeguard
from advisor.records.risks import RISKS, obliged_by
from tests.boards import board_of
from tests.helpers import case

WORDY = "A long sentence that goes on about the work. " * 40
ACROSS_A4 = 688  # pixels, inside the margins


def fullest_details():
    unticked = [Safeguard(text=text, ticked=False) for text in obliged_by(RISKS)]
    objections = [Objection(text=WORDY[:500], name=WORDY[:40])] * 3
    asked = {"kind": "choice", "asked": WORDY[:200], "asked_at": "2027-01-01T00:00Z", "counts": {"object": 3}}
    return dict.fromkeys(("context", "reason", "consequences"), WORDY) | {
        "deciders": [WORDY[:200]] * 4,
        "risks": list(RISKS),
        "safeguards": unticked,
        "polls": [Poll(**asked, objections=objections)] * 2,
    }


def crowded():
    """A long title, every line of the table by quarter, every kind of fee, and more rivals than there is room for."""
    given = case("calendar-leaving-a-vendor") | {"title": WORDY[:200]}
    given["task"] |= {"per_month": "500000 to 900000", "discount_rate": 0.1, "life_months": 24}
    given["task"] |= {"error_cost": 9, "error_share_by_hand": 0.02}
    given["options"][0]["error_share"], given["options"][1]["error_share"] = 0.03, 0.01
    quote = given["options"][0] | {"running": False, "committed_months": 0, "build_hours": 90, "rollout_months": 2}
    quote |= {"fee_minimum": 5000, "fee_minimum_per_year": 90_000}
    given["options"] += [quote | {"name": f"{at} {WORDY[:70]}", "handoff_share": at / 10} for at in range(3, 8)]
    return given


def pages(page, paper):
    return re.findall(rb"/Count (\d+)", page.pdf(format=paper))


def test_a_boards_memo_prints_on_one_page(page, saved_record, subtests):
    usual = [f"Check the {at}th supplier's papers" for at in range(20)]
    long = [f"{at} {WORDY[:90]}" for at in range(20)]
    usual_details = {
        "consequences": WORDY[:90],
        "cost_accepted_by": "Finance",
        "safeguards": fullest_details()["safeguards"],
    }
    boards = ["claims", *(board_of(names[:count]) for names in (usual, long) for count in (8, 20))]
    page.emulate_media(media="print")
    page.set_viewport_size({"width": ACROSS_A4, "height": 1000})
    for at, given in enumerate(boards):
        for details in (usual_details, fullest_details()):
            page.goto(f"/records/{saved_record(given, **details).pk}/revisions/1/memo/")
            with subtests.test(board=at, is_full=details is not usual_details):
                assert [pages(page, paper) for paper in ("A4", "Letter")] == [[b"1"]] * 2
                assert page.evaluate("document.documentElement.scrollWidth") <= ACROSS_A4
                if at < 2 and details is usual_details:
                    assert page.locator(".steps tbody tr").count() == page.locator(".flow li").count() + 1 > 6


def test_the_fullest_memos_and_a_plan_each_print_on_one_page(page, saved_record, subtests):
    piloted = saved_record("refunds", chosen="Single call", **fullest_details())
    ordinary = {"consequences": "The contract can't be cancelled in its first year.", "review_on": "2199-06-30"}
    ranged = case("calendar-build-or-buy")
    ranged["task"]["growth"] = "0.02 to 0.1"
    records = [
        piloted,
        saved_record(crowded(), chosen=crowded()["options"][3]["name"], **fullest_details()),
        saved_record(crowded(), status="deprecated", **fullest_details()),
        saved_record(ranged, **ordinary),
        saved_record(ranged, chosen="Vendor", reason="We have nobody to build it before the summer.", **ordinary),
        saved_record(case("calendar-subscription") | {"title": "研究" * 60}, context="長い文です。" * 200),
    ]
    addresses = [f"/records/{record.pk}/revisions/1/memo/" for record in records]
    page.emulate_media(media="print")
    page.set_viewport_size({"width": ACROSS_A4, "height": 1000})
    for address in (*addresses, f"/decisions/{piloted.decision_id}/pilot/plan/"):
        page.goto(address)
        for paper in ("A4", "Letter"):
            with subtests.test(address=address, paper=paper):
                assert pages(page, paper) == [b"1"]
        assert page.evaluate("document.documentElement.scrollWidth") <= ACROSS_A4, address
