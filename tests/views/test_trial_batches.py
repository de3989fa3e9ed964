"""A trial as a batch of the pilot: it knows its design, holds tokens, and follows its grades."""

import pytest
from django.urls import reverse

from advisor.core.assess import assess
from advisor.drafts.draft import KEY
from advisor.drafts.inputs import write_inputs
from advisor.models import Decision, Trial, TrialCases
from advisor.services import history, trial_job, trials
from advisor.services.editing import change_draft
from tests.services.test_batches import bring, table
from tests.trials.stand_in import Say
from tests.views.test_trials import Pages

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def pages(client, stand_in):
    trial_job.closing.clear()
    stand_in.answer = lambda request: Say("pin", usage=(1000, 100))
    return Pages(client)


def edit(pages, **values):
    draft = pages.draft
    tables = {"model": draft["models"]["default"], "chain": draft["options"][1]["steps"][0], "task": {KEY: "task"}}
    named = {f"{tables[name.split('_')[0]][KEY]}-{name.partition('_')[2]}": value for name, value in values.items()}
    change_draft(pages.decision, "An edit", "", lambda draft: write_inputs(draft, named))


def use(pages, trial):
    return pages.text(trial.get_absolute_url(), {"use": ""})


def result():
    return assess(Decision.objects.get().parsed(), explore=False).result


def sizes():
    return [(option["cases"], option["tries"]) for option in result()["pilot"]["options"]]


def test_a_corrected_price_or_tool_cost_reprices_it_and_no_size_outdates_it(pages):
    use(pages, pages.run())
    assert result()["options"][1]["run"]["cost"] == pytest.approx(2 * (1000 * 2 + 100 * 8) / 1e6)
    edit(pages, model_input=10, chain_tool_cost=0.5, task_request_tokens=9000)
    entry = result()["options"][1]
    assert entry["run"]["cost"] == pytest.approx(2 * (1000 * 10 + 100 * 8) / 1e6 + 0.5)
    assert entry["measured"]["cost_from"] == "tokens"


def test_the_same_cases_are_further_tries_and_two_models_never_pool(pages):
    first = pages.run()
    use(pages, first)
    served_as = pages.draft["models"]["default"]["served_as"]
    edit(pages, model_served_as="larger")
    assert "Served as went from" in result()["headline"]["notes"][0]
    for trial in (pages.run(), first):
        use(pages, trial)
        assert sizes() == [(3, 1), (3, 1)]
    edit(pages, model_served_as=served_as)
    use(pages, pages.run(cases=4))
    assert sizes() == [(4, 1), (4, 1)]
    assert result()["pilot"]["rows"] == 2 * (3 + 4)


def test_a_trial_of_an_earlier_design_comes_in_marked(pages):
    trial = pages.run()
    edit(pages, chain_links=5)
    assert "Links went from 2 to 5" in use(pages, trial)
    assert ["measured" in entry for entry in result()["options"]] == [True, False]


def test_a_prompt_that_is_typed_back_restores_it(pages):
    use(pages, pages.run())
    field = f"prompt-{pages.draft['options'][0]['steps'][0][KEY]}-call"
    default = Trial.objects.get().plan().options[0].steps[0].defaults["call"]
    pages.set_up(**{field: "Guess."})
    assert result()["options"][0]["outdated"]["changes"] == ["Prompts were edited"]
    pages.set_up(**{field: default})
    assert "measured" in result()["options"][0]


def test_its_batch_follows_a_grade_beside_other_cases_and_no_undo_takes_that_back(pages):
    bring(pages.decision, table(Quick=0))
    trial = pages.run(cases=4)
    use(pages, trial)
    edit(pages, task_per_month=77)
    trials.grade(trial, [trial.plan().runs[0].key], "handed", "right")
    history.undo(pages.decision, "")
    quick = result()["pilot"]["options"][0]
    assert (quick["cases"], quick["handed_share"]) == (54, pytest.approx(1 / 54))
    assert "follows the grades" in pages.text(
        reverse("batch", args=[pages.decision.pk, pages.draft["pilot"]["batches"][1][KEY]])
    )


def test_deleting_the_cases_asks_first_and_names_what_would_be_lost(pages):
    trial = pages.run()
    asked = pages.text(pages.set_up_at, {"delete": ""})
    assert "3 cases" in asked
    assert "1 trial, with 6 answers" in asked
    trials.grade(trial, [trial.plan().runs[0].key], "wrong", "right")
    assert "1 grade given by hand" in pages.text(pages.set_up_at, {"delete": "", "confirm": "3 0 1 0"})
    assert TrialCases.objects.exists()
    pages.text(pages.set_up_at, {"delete": "", "confirm": "3 0 1 1"})
    assert not Trial.objects.exists()
