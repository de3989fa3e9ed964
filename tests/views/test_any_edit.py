"""Random edits through the pages. Whatever is typed or pressed, every page opens and shows no broken number."""

import os
import random
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from advisor.core.document.shapes import STEP_CLASSES
from advisor.models import Decision, Record
from tests.pages import Page

TEXTS = [
    "",
    "0",
    "1",
    "2",
    "3",
    "7",
    "50",
    "100",
    "0.0001",
    "1999",
    "1e6",
    "1e9",
    "0 to 100",
    "1 to 3",
    "2, 9",
    "-1",
    "<b>",
]
TEXTS += [
    "median 3, p95 900",
    "on",
    "model",
    "default",
    "model 2",
    "EUR",
    "system",
    "nobody",
    "coding_task",
    "Single call",
    "openai/gpt-4o",
    "google/gemini-3.1-pro-preview",
]


@pytest.mark.parametrize("seed", range(int(os.environ.get("EXAMPLES", 60)) // 20))
def test_no_run_of_edits_breaks_a_page(seed, client, reviewed, visit):
    luck = random.Random(seed)
    reviewed(*luck.choice([("yes", "yes", "yes"), ("no", "no", "yes", "yes"), ("no", "no", "no")]))
    decision = Decision.objects.get()

    def sound(page):
        assert not re.search(r"\b(nan|inf|None)\b", page.text), page.url
        return page

    for _ in range(25):
        decision.refresh_from_db()
        options = [("option", decision.pk, option["_key"]) for option in decision.draft["options"][-3:]]
        page = sound(
            visit(*luck.choice([("compare", decision.pk), ("task", decision.pk), ("models", decision.pk), *options]))
        )
        names = re.findall(r'name="was-([^"]+)"', page.html)
        changes = {name: luck.choice(TEXTS) for name in luck.sample(names, min(len(names), luck.choice([1, 4, 9])))}
        sound(page.send(**changes))
        if luck.random() < 0.3:
            page, shape = Page.at(client, page.url), luck.choice(list(STEP_CLASSES))
            if buttons := re.findall(r'name="do" value="([^"]+)"', page.html):
                sound(page.send(do=luck.choice(buttons), **({"shape": shape} if "/options/" in page.url else {})))
    sound(visit("explore", decision.pk))
    sound(visit("question", decision.pk, "unbounded_cost_accepted"))
    page = visit("task", decision.pk).send(per_month="400", hourly_rate="30", value_per_task="5")
    if "task-minutes_by_hand" in page.html:
        page.send(minutes_by_hand="10")
    page = sound(visit("save_record", decision.pk))
    if 'name="reason"' in page.html:
        sound(page.send(status="accepted", deciders="Eng", chosen="today", reason="For now"))
    else:
        sound(page.send(status="accepted", deciders="Eng", chosen="today"))
    record = Record.objects.get()
    sound(visit("actuals", record.pk).send(month="2025-01", volume=luck.choice(["0", "300"])))
    for kind in ("madr", "xlsx"):
        assert client.get(f"/records/{record.pk}/export/{kind}/").status_code == 200
    exported = SimpleUploadedFile("record.json", client.get(f"/records/{record.pk}/export/json/").content)
    Record.objects.update(archived=True)  # or the import would be recognised
    assert "agreed with a recomputation" in visit("home").send(open="", file=exported).text
