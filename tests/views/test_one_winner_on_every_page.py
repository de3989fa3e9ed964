"""Over random answers and edits through the pages, every page names the winner that the result names."""

import html
import json
import os
import random
import re

import pytest

from advisor.charts.costs import main_charts
from advisor.charts.shortlist import choices
from advisor.core.assess import assess
from advisor.core.report.reading import candidates, shown_name
from advisor.models import Decision, Record

ANSWERS = [
    ("yes", "yes", "yes"),
    ("yes", "yes", "no", "yes", "no", "no", "no", "no"),
    ("no", "no", "yes", "yes"),
    ("no", "no", "no"),
]
TYPED = {
    "per_month": ["20", "400", "2000 to 9000"],
    "build_hours": ["16", "17", "120", "40 to 200"],
    "handoff_share": ["2", "10", "10.5", "5 to 60"],
    "rescues": ["50"],
    "fee_per_task": ["0.05", "3"],
    "ceiling_accepted_by": ["Finance"],
}


def edit_at_random(page, luck):
    names = [name for name in re.findall(r'name="was-([^"]+)"', page.html) if name.partition("-")[2] in TYPED]
    return page.send(**{name: luck.choice(TYPED[name.partition("-")[2]]) for name in names if luck.random() < 0.8})


def tagged_in_the_grid(page):
    head = re.search(r'<thead id="shortlist-head".*?</thead>', page.html, re.DOTALL)[0]
    columns = [" ".join(html.unescape(re.sub("<[^>]+>", " ", cell)).split()) for cell in head.split("</th>")]
    return [
        re.split(" ×| recommended", column.removeprefix("Shortlist "))[0]
        for column in columns
        if "recommended" in column
    ]


@pytest.mark.parametrize("seed", range(int(os.environ.get("EXAMPLES", 40)) // 10))
def test_the_headline_tag_chances_flips_charts_save_page_and_recheck_agree(seed, reviewed, visit):
    luck = random.Random(seed)
    page = reviewed(*ANSWERS[seed % len(ANSWERS)])
    decision = Decision.objects.get()
    for _ in range(3):
        buttons = re.findall(r'name="do" value="((?:add|shortlist_shape):[^"]+)"', page.html)
        page = edit_at_random(page.send(do=luck.choice(buttons)), luck)
        if luck.random() < 0.4:
            visit("question", decision.pk, "steps_knowable").send(answer=luck.choice(["yes", "no"]))
            page = edit_at_random(visit("compare", decision.pk), luck)
        decision.refresh_from_db()
        result = assess(decision.parsed()).result  # with the references, which the pages leave out
        headline, winner = result["headline"], result["headline"]["winner"]
        saving = visit("save_record", decision.pk)
        for shown in (page, saving, visit("explore", decision.pk), visit("slide", decision.pk, "advice")):
            assert headline["recommendation"].rstrip(".") in shown.text, shown.url
        assert tagged_in_the_grid(page) == ([shown_name(result, winner)] if winner else [])
        if winner is None:
            continue
        assert saving.value("chosen") == winner
        assert (headline["likeliest_flip"] or {"sentence": ""})["sentence"] in page.text
        assert all(flip["best"] != winner for flip in result["flips"])
        entry = next((entry for entry in candidates(result) if entry["name"] == winner), None)
        if entry and result["has_ranges"] and 0.01 < entry["chance_best"] < 0.99:
            assert f"{entry['chance_best']:.0%} to be best" in page.text
        stressed = [choice for choice in choices(result, winner) if choice.is_stressed or "recommended" in choice.notes]
        assert [choice.name for choice in stressed] == [shown_name(result, winner)]
        drawn = re.findall(r"<script[^>]*application/json[^>]*>(.*?)</script>", page.html, re.DOTALL)
        assert [json.loads(figure) for figure in drawn] == [chart.figure for chart in main_charts(result)]

    if winner:
        accepting = {"cost_accepted_by": "Finance"} if 'name="cost_accepted_by"' in saving.html else {}
        shown = saving.send(status="accepted", deciders="Engineering", **accepting)
        record = Record.objects.get()
        assert headline["recommendation"].rstrip(".") in shown.text
        assert (
            "Overturned" not in visit("actuals", record.pk).send(month="2026-01", volume=str(result["per_month"])).text
        )
