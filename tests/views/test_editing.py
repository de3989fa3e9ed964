import pytest

from advisor import catalogue
from advisor.core.document.inputs import inputs_of
from advisor.core.document.shapes import STEP_CLASSES, Agent
from advisor.core.document.steps import OF_A_ROW
from advisor.drafts import quotes
from advisor.drafts.draft import draft_tables
from advisor.drafts.field_text import from_text, to_text
from advisor.models import Decision
from tests.pages import Page


def draft():
    return Decision.objects.latest("pk").draft


def downloaded():
    return Decision.objects.latest("pk").portable()


def named(name):
    return next(option for option in draft()["options"] if option["name"] == name)


def test_a_keystroke_gets_results_alone_and_the_draws_follow(visit, leads):
    response = visit("compare", leads.pk).type(per_month="200 to 800")
    answer = response.content.decode()
    assert "<html" not in answer and "HX-Request" in response["Vary"]
    assert answer.count("data-about=") == 1 and "Working out what would change" in answer
    assert "% of the time" in visit("compare", leads.pk).text


def test_a_bad_field_gets_its_cause_and_the_rest_is_saved(visit, leads):
    page = visit("compare", leads.pk).send(per_month="1.200", hourly_rate="45", handoff_share="120")
    assert "Tasks a month is ambiguous" in page.text and "can't be above 1 (100%)" in page.text
    assert (page.value("per_month"), draft()["task"]["per_month"], draft()["task"]["hourly_rate"]) == (
        "1.200",
        400,
        45,
    )


def test_fields_that_only_make_sense_together_wait_for_each_other(visit, leads):
    page = visit("task", leads.pk).send(currency="eur")
    assert "Worth of one US dollar is needed" in page.text and "currency" not in draft()["task"]
    assert "€2,000" in page.send(dollar_rate="0,9").text


def test_two_people_on_different_fields_both_keep_their_change(visit, leads):
    mine, theirs = visit("compare", leads.pk), visit("compare", leads.pk)
    theirs.send(per_month="900")
    assert mine.send(hourly_rate="45").value("per_month") == "900"
    assert (draft()["task"]["per_month"], draft()["task"]["hourly_rate"]) == (900, 45)


@pytest.mark.parametrize(("choice", "kept"), [("keep_mine", 50), ("take_theirs", 900)])
def test_on_the_same_field_the_later_one_sees_the_other_value_and_chooses(choice, kept, visit, leads):
    mine = visit("compare", leads.pk)
    visit("compare", leads.pk).send(per_month="900")
    clash = mine.send(per_month="50")
    assert "Someone else has changed this to 900" in clash.text and draft()["task"]["per_month"] == 900
    assert clash.send(**{choice: "task-per_month"}).value("per_month") == str(kept)


def test_an_edit_follows_its_option_through_a_rename_and_is_refused_after_a_removal(visit, leads):
    key = named("Agent")["_key"]
    mine = visit("option", leads.pk, key)
    visit("option", leads.pk, key).send(name="Loop")
    mine.send(build_hours="7")
    assert named("Loop")["build_hours"] == 7
    visit("option", leads.pk, key).send(do="remove")
    assert mine.type(build_hours="9").status_code == 409


def test_twin_names_are_refused_beside_the_field(visit, leads):
    assert "Name is used twice" in visit("option", leads.pk, named("Agent")["_key"]).send(name="Script").text


def test_guesses_follow_their_sources_until_confirmed_and_survive_a_rename_or_copy(reviewed, visit):
    page = reviewed("no", "no", "yes", "yes").send(typical_turns="20", builder_rate="150")
    agent = downloaded()["options"][0]
    assert (agent["steps"][0]["max_turns"], agent["upkeep_per_month"]) == (132, 100)
    option = visit("option", Decision.objects.get().pk, named("Agent")["_key"])
    option.send(confirm=option.name("turns")).send(name="Loop").send(do="copy")
    page.send(typical_turns="5")
    assert named("Loop")["steps"][0]["turns"] == {"median": 20, "p95": 44}
    assert {"options.Loop.build_hours", "options.Loop copy.build_hours"} <= set(downloaded()["guesses"])


def test_an_option_can_be_built_from_steps_routes_and_several_models(visit, leads):
    models = visit("models", leads.pk).send(do="add")
    key = draft()["models"]["model 2"]["_key"]
    models.send(do=f"rename:{key}", **{f"name-{key}": "small", f"{key}-input": "0.1"})
    page = Page(models.client, models.client.post(f"/decisions/{leads.pk}/options/", {"shape": "routing"}, follow=True))
    page = page.send(do=f"add_route:{named('Routing')['steps'][0]['_key']}", router_model="small").send(
        do="add_step", shape="agent"
    )
    page.send(do=f"move_up:{named('Routing')['steps'][1]['_key']}", turns="3, 4\n12")
    agent, router = named("Routing")["steps"]
    assert (agent["turns"], router["router_model"], [route["share"] for route in router["routes"]]) == (
        [3, 4, 12],
        "small",
        [0.5, 0.5],
    )
    assert "options.Routing.steps.0.max_turns" in downloaded()["guesses"]
    assert "Routing uses this model" in visit("models", leads.pk).send(do=f"remove:{key}").text


@pytest.mark.parametrize("shape", STEP_CLASSES)
def test_every_input_of_a_shape_has_a_field(shape, client, visit, leads):
    visit("models", leads.pk).send(do="add")
    visit("task", leads.pk).send(exchanges="3")
    page = Page(client, client.post(f"/decisions/{leads.pk}/options/", {"shape": "routing"}, follow=True))
    page = page.send(do="add_step", shape=shape)
    tables = {table.key: table for table in draft_tables(draft())}
    option, step = tables[named("Routing")["_key"]], tables[named("Routing")["steps"][1]["_key"]]
    of_an_option = inputs_of(option.kind).keys() - {*quotes.TERMS, "build_overrun", "handoff_overrun"}
    of_a_board_or_a_log = {"does", *OF_A_ROW, "guessed_turns", "failures", "replay_cache_hit", "trim_tokens"}
    wanted = [(option, of_an_option)] + [(step, inputs_of(step.kind).keys() - of_a_board_or_a_log)] * (
        shape != "script"
    )
    assert [key for table, keys in wanted for key in keys if f'name="{table.key}-{key}"' not in page.html] == []


def test_every_input_of_the_task_and_of_a_model_has_a_field(visit, leads):
    html = visit("task", leads.pk).html + visit("models", leads.pk).html
    tables = [table for table in draft_tables(draft()) if table.path[:1] in (("task",), ("models",))]
    missing = [key for table in tables for key in inputs_of(table.kind) if f'name="{table.key}-{key}"' not in html]
    assert missing == ["revenue_per_month"]  # until it earns by subscription


def test_picking_a_model_drops_the_old_prices_and_a_negotiated_one_then_wins(client, visit, leads):
    picker = visit("pick_model", leads.pk, draft()["models"]["default"]["_key"])
    assert "openai/gpt-4o-mini" in client.get(picker.url, {"q": "GPT 4o mini"}).content.decode()
    page = picker.send(catalogue="openai/gpt-4o").send(input="1")
    assert "default: openai/gpt-4o" in page.text and "$1 $10 $1.25" in page.text


def test_the_picker_marks_a_deprecated_model_and_a_discount_stays_only_with_its_provider(client, visit, leads):
    picker = visit("pick_model", leads.pk, draft()["models"]["default"]["_key"])
    retiring = next(model_id for model_id, entry in catalogue.entries().items() if entry.deprecated)
    assert f"{retiring} deprecated" in Page.at(client, f"{picker.url}?q={retiring}").text
    page = picker.send(catalogue="openai/gpt-6-luna").send(discount="20")
    assert "20% comes off every rate" in page.text and "was checked on" in page.text
    assert "20% comes off" in page.send(catalogue="openai/gpt-5.4-mini").text
    assert "20% comes off" not in visit("models", leads.pk).send(catalogue="mistral/mistral-large-4").text


def test_one_option_side_by_side_on_other_models(client, visit, leads):
    address = visit("side_by_side", leads.pk, named("Single call")["_key"]).url
    text = Page.at(client, f"{address}?model=openai/gpt-4o&model=openai/gpt-4oo").text
    assert "Price is not quality" in text and "$0.00675" in text and "not in the catalogue" in text


def test_undo_takes_back_each_sending_of_the_form(client, visit, leads):
    visit("compare", leads.pk).send(hourly_rate="45").send(per_month="9").send(per_month="90")
    for expected in ((9, 45), (400, 45), (400, 30), (400, 30)):
        client.post(f"/decisions/{leads.pk}/undo/")
        assert (draft()["task"]["per_month"], draft()["task"]["hourly_rate"]) == expected


@pytest.mark.parametrize(("choice", "volume"), [("keep", 800), ("discard", 400)])
def test_a_what_if_shows_the_differences_and_is_kept_or_discarded(choice, volume, client, visit, leads):
    client.post(f"/decisions/{leads.pk}/what-if/")
    page = visit("compare", leads.pk).send(per_month="800")
    assert "Tasks a month 400 → 800" in page.text and "a month $2,000 $4,000 (+$2,000)" in page.text
    assert "Pinned" not in page.send(do=choice).text
    assert draft()["task"]["per_month"] == volume


@pytest.mark.parametrize(
    ("key", "text", "stored"),
    [
        ("turns", "median 8, p95 20", {"median": 8, "p95": 20}),
        ("turns", "Median 10", {"median": 10, "p95": 22}),
        ("turns", "3\t4\r\n5", [3, 4, 5]),
        ("share", "0.5", 0.005),
        ("share", "5% to 15%", "0.05 to 0.15"),
        ("max_spend", "$1,25", 1.25),
    ],
)
def test_what_is_typed_is_stored_and_shown_again_without_drift(key, text, stored):
    described = inputs_of(Agent)[key]
    assert from_text(described, text) == stored == from_text(described, to_text(described, stored))
