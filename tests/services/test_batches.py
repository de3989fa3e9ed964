"""Batches come, change and go, and the pilot is always that of the ones that remain."""

import random
import re
import tomllib
from collections import defaultdict
from statistics import fmean

import pytest
from django.http import QueryDict

from advisor.core.assess import assess
from advisor.drafts.draft import KEY
from advisor.examples import example
from advisor.forms.pilots import IntakeForm
from advisor.models import Decision, Record
from advisor.pilots import read_pasted
from advisor.services import history, pilots, restructuring
from advisor.services.decisions import begin_decision
from advisor.services.refusals import NotSaved
from tests.pages import Page

ONE, OTHER = "Single call", "Draft and check"


def table(first=1, cases=50, **failing):
    ids = range(first, first + cases)
    rows = [f"{n},{name},{'fail' if n - first < count else 'pass'}" for name, count in failing.items() for n in ids]
    return "\n".join(["case,option,outcome", *rows])


def bring(decision, text, **answers):
    """Gives the form, which has errors unless the results were stored."""
    decision.refresh_from_db()
    results, data = read_pasted(text), QueryDict(mutable=True)
    unbound = IntakeForm(None, decision, results)
    data.update({name: field.initial for name, field in unbound.fields.items() if name.startswith("option-")})
    data.update({"failures": "handed"} | answers)
    form = IntakeForm(data, decision, results)
    if form.is_valid():
        pilots.use_pilot(decision, results.rows, form.intake(), "")
    return form


def keys(decision):
    decision.refresh_from_db()
    return [table[KEY] for table in pilots.batches_of(decision)]


def measured(decision):
    decision.refresh_from_db()
    return {option.name: option.measured.cases for option in decision.parsed().options if option.measured}


def entry_of(decision, name=ONE):
    decision.refresh_from_db()
    return next(entry for entry in assess(decision.parsed(), explore=False).result["options"] if entry["name"] == name)


@pytest.fixture
def piloted(leads):
    bring(leads, table(**{ONE: 12, OTHER: 2}))
    return leads


def test_the_same_file_never_counts_twice(piloted):
    again = table(**{ONE: 12, OTHER: 2})
    assert "same_as" in bring(piloted, again, adds="yes").errors
    for answer in (keys(piloted)[0], "other"):
        with pytest.raises(NotSaved, match="Batch 1 has these very results"):
            bring(piloted, again, adds="yes", same_as=answer)
    assert len(measured(piloted)[ONE]) == 50


def test_the_same_ids_are_further_tries_or_other_cases_as_the_team_says(piloted):
    bring(piloted, table(**{ONE: 2}), adds="yes", same_as=keys(piloted)[0])
    cases = measured(piloted)[ONE]
    assert (len(cases), cases.fewest_tries, cases.means["handed"]) == (50, 2, pytest.approx(0.14))
    bring(piloted, table(**{ONE: 3}), adds="yes", same_as="other")
    assert len(measured(piloted)[ONE]) == 100


def test_results_without_ids_that_repeat_a_batch_are_asked_about(leads):
    text = "option,outcome\n" + f"{ONE},pass\n" * 20
    bring(leads, text)
    assert "same_as" in bring(leads, text, adds="yes").errors
    bring(leads, text, adds="yes", same_as="other")
    assert len(measured(leads)[ONE]) == 40


@pytest.mark.parametrize(("rest", "left"), [("keep", {ONE, OTHER}), ("remove", {ONE})])
def test_replacing_with_one_of_two_options_asks_about_the_other(piloted, rest, left):
    assert OTHER in bring(piloted, table(**{ONE: 5}), adds="no").errors["rest"][0]
    bring(piloted, table(**{ONE: 5}), adds="no", rest=rest)
    assert set(measured(piloted)) == left
    assert measured(piloted)[ONE].means["handed"] == pytest.approx(0.1)
    assert piloted.parsed().pilot.cases.count == 50


def test_the_sheet_for_further_cases_goes_on_from_the_last(piloted, client):
    sheet = client.get(f"/decisions/{piloted.pk}/pilot/plan/?cases=20&sheet=csv").content.decode()
    assert [line.split(",")[0] for line in sheet.splitlines()[1::39]] == ["51", "70"]


def test_a_batch_is_seen_changed_and_removed_with_undo(piloted, visit):
    bring(piloted, table(51, 10, **{ONE: 10}), adds="yes", note="<b>Hard</b> ones")
    page = visit("batch", piloted.pk, keys(piloted)[1])
    assert "10 cases, 0% right" in page.text
    assert "<b>Hard" not in page.html
    stale = visit("batch", piloted.pk, keys(piloted)[1])
    page.send(failures="wrong")
    assert measured(piloted)[ONE].means["wrong"] == pytest.approx(10 / 60)
    assert "Undo brings it back" in stale.send(remove="").text
    stale.send(remove="")
    assert len(measured(piloted)[ONE]) == 50
    history.undo(piloted, "")
    assert len(measured(piloted)[ONE]) == 60


def change_the_design(decision, visit, answer_tokens):
    option = decision.draft["options"][0]
    name = f"{option['steps'][0][KEY]}-answer_tokens"
    return visit("option", decision.pk, option[KEY]).send(**{name: answer_tokens})


def press_measured_so(page):
    address = re.search(r'formaction="([^"]*designs=[^"]*)"', page.html)[1]
    return Page(page.client, page.client.post(address, {"measured": ONE, "back": page.url}, follow=True))


def test_a_changed_design_says_so_and_one_click_corrects_the_description(piloted, visit):
    page = change_the_design(piloted, visit, "900")
    assert "measured an earlier design. Answer went from" in page.text
    assert "pilot out of date" in page.text
    change_the_design(piloted, visit, "800")
    assert "Someone has changed an option's design" in press_measured_so(page).text
    assert "pilot of 50" in press_measured_so(visit("compare", piloted.pk)).text
    assert entry_of(piloted)["measured"]["cases"] == 50
    assert "on the team's word" in visit("pilot", piloted.pk).text


def test_the_starting_share_is_shown_as_a_guess_and_counts_once_it_is_typed(piloted, visit):
    change_the_design(piloted, visit, "900")
    field = f"{piloted.draft['options'][0][KEY]}-handoff_share"
    assert visit("compare", piloted.pk).value(field) == "24"
    assert not entry_of(piloted)["confirmed"]
    visit("compare", piloted.pk).send(**{field: "8"})  # what they had typed before the pilot
    assert entry_of(piloted)["confirmed"]
    assert entry_of(piloted)["run"]["handoff_share"] == pytest.approx(0.08)
    bring(piloted, table(51, **{ONE: 20}), adds="yes")
    change_the_design(piloted, visit, "100")
    assert entry_of(piloted)["run"]["handoff_share"] == pytest.approx(0.4)


def test_renaming_a_model_is_no_change(piloted):
    restructuring.rename_model(piloted, piloted.draft["models"]["default"][KEY], "ours", "")
    assert set(measured(piloted)) == {ONE, OTHER}


def test_other_models_get_prices_of_their_own(leads, client):
    bring(leads, "case,option,outcome,cost\n" + "".join(f"{n},{ONE},right,0.002\n" for n in range(30)))
    page = client.get(f"/decisions/{leads.pk}/options/{leads.draft['options'][0][KEY]}/models/")
    costs = [row["result"]["options"][0]["run"]["cost"] for row in page.context["rows"]]
    assert costs[0] == pytest.approx(0.002)
    assert len(set(costs[1:]) - {costs[0]}) > 1


def test_a_download_and_a_record_keep_the_batches_and_the_mark(piloted, visit, client):
    bring(piloted, table(51, 10, **{ONE: 10}), adds="yes")
    change_the_design(piloted, visit, "900")
    piloted.refresh_from_db()
    reopened = begin_decision(tomllib.loads(client.get(f"/decisions/{piloted.pk}/download/").content.decode()))
    assert assess(reopened.parsed()).result == assess(piloted.parsed()).result
    saved = visit("save_record", piloted.pk).send(deciders="Eng")
    record = Record.objects.get()
    madr = client.get(f"/records/{record.pk}/export/madr/").content.decode()
    for text in (saved.text, Page.at(client, f"/records/{record.pk}/revisions/1/memo/").text, madr):
        assert "measured an earlier design" in text


def test_a_stored_pilot_has_measured_the_options_as_they_stand(db, visit):
    decision = begin_decision(example("refunds"))
    (batch,) = decision.draft["pilot"]["batches"]
    as_released = {key: batch[key] for key in ("results", "names", "note")}
    Decision.objects.update(draft=decision.draft | {"pilot": as_released})
    assert "40 cases" in visit("batch", decision.pk, keys(decision)[0]).text
    change_the_design(decision, visit, "900")
    assert set(measured(decision)) == {"Chaining"}


@pytest.mark.parametrize("seed", range(6))
def test_in_any_order_the_pilot_is_that_of_the_batches_that_remain(leads, seed):
    chance, remaining, earlier = random.Random(seed), {}, []

    def new_batch(number):
        names = chance.sample([ONE, OTHER], chance.randint(1, 2))
        ids = range(number * 100, number * 100 + chance.randint(3, 9))
        rows = [(n, name, chance.randint(2, 5), chance.randint(1, 99) / 1000) for name in names for n in ids]
        return {"rows": rows, "pass_at": chance.randint(3, 5), "failures": chance.choice(["wrong", "handed"])}

    def upload(batch, **answers):
        text = "\n".join(["case,option,score,cost", *(",".join(map(str, row)) for row in batch["rows"])])
        assert not bring(leads, text, pass_at=str(batch["pass_at"]), failures=batch["failures"], **answers).errors
        return keys(leads)[-1]

    for number in range(14):
        move = chance.choice(["add", "add", "correct", "replace", "remove", "undo"]) if remaining else "add"
        key = chance.choice(sorted(remaining, key=keys(leads).index)) if remaining else None
        before, batch = remaining, new_batch(number)
        others = {other: kept for other, kept in remaining.items() if other != key}
        if move == "add":
            remaining = remaining | {upload(batch, adds="yes"): batch}
        elif move == "correct":
            mark = 3 + (remaining[key]["pass_at"] - 2) % 3
            pilots.change_batch(leads, key, {"pass_at": (remaining[key]["pass_at"], mark)}, "")
            remaining = remaining | {key: remaining[key] | {"pass_at": mark}}
        elif move == "replace":
            rest = [row for row in remaining[key]["rows"] if row[1] not in {own[1] for own in batch["rows"]}]
            kept = {key: remaining[key] | {"rows": rest}} if rest else {}
            remaining = others | kept | {upload(batch, adds=key if others else "no", rest="keep"): batch}
        elif move == "remove":
            pilots.remove_batch(leads, key, "")
            remaining = others
        if move == "undo":
            history.undo(leads, "")
            remaining = earlier.pop()
        else:
            earlier.append(before)
        found = {
            name: [len(one), *map(one.means.get, ("right", "handed", "cost"))] for name, one in measured(leads).items()
        }
        assert set(keys(leads)) == set(remaining)
        assert found == {name: pytest.approx(figures) for name, figures in built_afresh(remaining.values()).items()}


def built_afresh(batches):
    runs = defaultdict(list)
    for batch in batches:
        for _, name, score, cost in batch["rows"]:
            is_right = score >= batch["pass_at"]
            runs[name].append((is_right, not is_right and batch["failures"] == "handed", cost))
    return {name: [len(own), *map(fmean, zip(*own, strict=True))] for name, own in runs.items()}
