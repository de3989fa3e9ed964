import re

import pytest

from advisor.records.data import Objection, Poll, Safeguard
from advisor.records.risks import RISKS, obliged_by

WORDY = "A long sentence that goes on about the work. " * 40


@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_the_fullest_memo_and_a_plan_each_print_on_one_page(paper, page, saved_record):
    unticked = [Safeguard(text=text, ticked=False) for text in obliged_by(RISKS)]
    told = {"context": WORDY, "reason": WORDY, "deciders": [WORDY[:200]] * 3, "risks": list(RISKS)}
    objections = [Objection(text=WORDY[:500], name=WORDY[:40])] * 3
    asked = {"kind": "choice", "asked": WORDY[:200], "asked_at": "2027-01-01T00:00Z", "counts": {"object": 3}}
    told["polls"] = [Poll(**asked, objections=objections)] * 2
    record = saved_record("refunds", chosen="Single call", safeguards=unticked, **told)
    for address in (f"/records/{record.pk}/revisions/1/memo/", f"/decisions/{record.decision_id}/pilot/plan/"):
        page.goto(address)
        printed = page.pdf(format=paper, margin=dict.fromkeys(("top", "bottom", "left", "right"), "12mm"))
        assert re.findall(rb"/Count (\d+)", printed) == [b"1"], address
