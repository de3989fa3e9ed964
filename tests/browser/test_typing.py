"""A stored number is one that somebody typed, whole: key by key, beside a colleague, and on a bad line."""

import time

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from advisor.accounts.access import Role
from advisor.core.questions.rule import COST_QUESTION, FIRST_QUESTION
from advisor.drafts.inputs import inputs_named
from advisor.models import Decision
from advisor.services import decisions
from advisor.services.answering import answer_question
from advisor.services.live_edits import LiveFields, save_edits
from tests.browser.steps import click, field, is_a_save, saved, start_review, type_in
from tests.helpers import CALL, decision

pytestmark = pytest.mark.without_charts

VOLUME, RATE, BUILDER = "task-per_month", "task-hourly_rate", "task-builder_rate"


def stored(name):
    return inputs_named(Decision.objects.get().draft, [name])[name]


def colleague_types(name, text):
    assert save_edits(Decision.objects.get(), LiveFields({name: text}, {name: stored(name).text}), "Ben").all_saved


def of_option(review, key):
    return f"{review.draft['options'][0]['_key']}-{key}"


def box(page, name):
    return page.locator(f"[name='{name}']")


def keys(page, text):
    page.keyboard.type(text, delay=250)


def keys_with_rests(page, text):
    """So slowly that each key is saved."""
    for key in text:
        with saved(page):
            page.keyboard.press(key)


def select(page, name):
    box(page, name).focus()
    box(page, name).select_text()


def leave_the_field(page):
    page.keyboard.press("Escape")
    expect(page.locator("[data-live].htmx-request")).to_have_count(0)


def eventually(page, name, text):
    for _ in range(150):
        if stored(name).text == text:
            return
        page.wait_for_timeout(100)
    assert stored(name).text == text


class Line:
    """Holds back the answers to a page's saves. The server gets each save at once."""

    def __init__(self, page):
        self.page, self.held, self.is_holding = page, [], True
        page.route("**/decisions/**", self.carry)

    def carry(self, route):
        if self.is_holding and is_a_save(route.request):
            self.held.append((route, route.fetch()))
        else:
            route.continue_()

    def wait_for_a_save(self):
        while not self.held:
            self.page.wait_for_timeout(50)

    def deliver(self):
        self.is_holding = False
        route, answer = self.held.pop()
        route.fulfill(response=answer)

    def lose(self, browser_problems):
        self.is_holding = False
        self.held.pop()[0].abort()
        expect(self.page.locator("#trouble")).to_contain_text("can't be reached")
        assert all("ERR_FAILED" in problem or "htmx:" in problem for problem in browser_problems)
        browser_problems.clear()


@pytest.fixture
def comparison(page, leads):
    page.goto(reverse("answers", args=[leads.pk]))
    click(page, "link", "Comparison")
    return page


@pytest.fixture
def guessed(db):
    """A review whose upkeep is our guess, which follows its build."""
    review = decisions.start_review("A task", "")
    for question in (FIRST_QUESTION, "needs_judgment", "one_call_enough"):
        answer_question(review, question, "", answer="yes", note="")
    for name, text in {VOLUME: "400", RATE: "30", "task-minutes_by_hand": "10", BUILDER: "120"}.items():
        colleague_types(name, text)
    review.refresh_from_db()
    colleague_types(of_option(review, "build_hours"), "60")
    assert stored(of_option(review, "upkeep_per_month")).is_guess
    return review


def test_a_keystroke_shows_its_figures_and_stores_nothing(comparison):
    line = Line(comparison)
    comparison.clock.install()
    comparison.clock.pause_at(time.time() + 60)
    select(comparison, VOLUME)
    comparison.keyboard.type("45")
    comparison.clock.run_for(600)
    expect(comparison.locator("#shortlist-figures")).to_contain_text("$225")
    assert (stored(VOLUME).text, line.held) == ("400", [])


@pytest.mark.parametrize("typing", [keys, keys_with_rests])
@pytest.mark.parametrize(("name", "theirs", "mine"), [("task-minutes_by_hand", "8", "100"), (VOLUME, "3000", "4500")])
def test_a_colleagues_number_is_never_joined_to_yours(comparison, typing, name, theirs, mine):
    shown = stored(name).text
    colleague_types(name, theirs)
    select(comparison, name)
    typing(comparison, mine)  # on its way, it passes through what the page showed
    expect(comparison.locator(".conflict")).to_contain_text(f"changed this to {theirs}")
    expect(box(comparison, name)).to_have_value(mine)
    assert stored(name).text == theirs != shown
    with saved(comparison):
        comparison.get_by_role("button", name="Keep mine").click()
    expect(comparison.locator(".conflict")).to_have_count(0)
    assert stored(name).text == mine


def test_taking_theirs_puts_it_in_the_field(comparison):
    colleague_types(VOLUME, "900")
    type_in(comparison, "Tasks a month", "50")
    comparison.get_by_role("button", name="Take theirs").press("Enter")
    expect(box(comparison, VOLUME)).to_have_value("900")
    type_in(comparison, "Tasks a month", "60")
    assert stored(VOLUME).text == "60"


def test_a_refresh_leaves_the_selected_field_alone_and_says_what_is_stored(comparison):
    line = Line(comparison)
    colleague_types(RATE, "55")
    select(comparison, VOLUME)
    keys(comparison, "500")
    select(comparison, RATE)
    line.wait_for_a_save()
    line.deliver()
    expect(comparison.locator(f"#about-{RATE}")).to_have_attribute("data-now", "55")
    keys(comparison, "45")
    expect(box(comparison, RATE)).to_have_value("45")
    expect(comparison.locator(".conflict")).to_contain_text("changed this to 55")
    assert (stored(VOLUME).text, stored(RATE).text) == ("500", "55")


@pytest.mark.parametrize("types", [True, False])
def test_a_guess_that_moves_under_the_cursor_waits_until_the_field_is_left(page, guessed, types):
    upkeep = of_option(guessed, "upkeep_per_month")
    page.goto(reverse("compare", args=[guessed.pk]))
    line, before = Line(page), stored(upkeep).text
    select(page, of_option(guessed, "build_hours"))
    keys(page, "200")
    select(page, upkeep)
    line.wait_for_a_save()
    line.deliver()
    expect(page.locator(f"#about-{upkeep}")).to_have_attribute("data-now", stored(upkeep).text)
    expect(box(page, upkeep)).to_have_value(before)
    if types:
        with saved(page):
            keys(page, "50")
        assert (stored(upkeep).text, stored(upkeep).is_guess) == ("50", False)
    else:
        leave_the_field(page)
        expect(box(page, upkeep)).to_have_value(stored(upkeep).text)
        assert stored(upkeep).is_guess


def test_typing_our_guess_over_it_counts_as_given(page, guessed):
    share = of_option(guessed, "handoff_share")
    page.goto(reverse("compare", args=[guessed.pk]))
    assert (stored(share).text, stored(share).is_guess) == ("10", True)
    select(page, share)
    with saved(page):
        page.keyboard.type("10")
    expect(page.locator(f"#about-{share} .guess")).to_have_count(0)
    assert (stored(share).text, stored(share).is_guess) == ("10", False)


@pytest.mark.parametrize("scripts", [True, False])
def test_confirming_a_guess_stores_the_one_that_was_shown(new_page, guessed, scripts):
    page, upkeep = new_page(java_script_enabled=scripts), of_option(guessed, "upkeep_per_month")
    page.goto(reverse("compare", args=[guessed.pk]))
    shown = box(page, upkeep).input_value()
    colleague_types(of_option(guessed, "build_hours"), "300")
    assert stored(upkeep).text != shown
    page.locator(f"#about-{upkeep}").get_by_role("button").click()
    expect(page.locator(f"#about-{upkeep} .guess")).to_have_count(0)
    assert (stored(upkeep).text, stored(upkeep).is_guess) == (shown, False)


@pytest.mark.parametrize("way", ["go_back", "reload"])
def test_leaving_while_a_save_is_slow_keeps_the_whole_number(comparison, way):
    line = Line(comparison)
    select(comparison, VOLUME)
    keys(comparison, "4")
    line.wait_for_a_save()
    line.is_holding = False
    keys(comparison, "500")
    getattr(comparison, way)()
    eventually(comparison, VOLUME, "4500")
    if way == "reload":
        expect(box(comparison, VOLUME)).to_have_value("4500")
    assert Decision.objects.get().edits.count() == 1


def test_a_link_waits_for_a_slow_save(comparison):
    line = Line(comparison)
    select(comparison, VOLUME)
    keys(comparison, "4")
    line.wait_for_a_save()
    keys(comparison, "500")
    comparison.get_by_role("link", name="More about the task").click()
    line.deliver()
    comparison.wait_for_url("**/task/")
    expect(box(comparison, VOLUME)).to_have_value("4500")


@pytest.mark.parametrize("ends_the_burst", [False, True])
def test_a_lost_answer_is_no_conflict_with_ones_own_keys(comparison, browser_problems, ends_the_burst):
    line = Line(comparison)
    select(comparison, VOLUME)
    keys(comparison, "4\n" if ends_the_burst else "4")
    line.wait_for_a_save()
    line.lose(browser_problems)
    keys(comparison, "500")
    eventually(comparison, VOLUME, "4500")
    expect(comparison.locator(".conflict, .failed")).to_have_count(0)


def test_a_lost_answer_is_asked_for_again(comparison, browser_problems):
    line = Line(comparison)
    select(comparison, VOLUME)
    comparison.keyboard.type("4500")
    line.wait_for_a_save()
    line.lose(browser_problems)
    expect(comparison.locator(".failed")).to_have_count(0)
    assert (stored(VOLUME).text, Decision.objects.get().edits.count()) == ("4500", 1)


def test_a_field_that_a_colleague_hides_stays_until_it_is_left(comparison):
    minutes = "task-minutes_by_hand"
    select(comparison, minutes)
    colleague_types("start-who", "nobody")
    keys_with_rests(comparison, "45")
    expect(box(comparison, minutes)).to_be_focused()
    assert stored(minutes).text == "45"
    leave_the_field(comparison)
    expect(box(comparison, minutes)).to_have_count(0)


def test_a_redraw_keeps_the_focused_element_and_its_caret(comparison):
    select(comparison, VOLUME)
    element = box(comparison, VOLUME).element_handle()
    colleague_types("start-who", "nobody")
    with saved(comparison):
        comparison.keyboard.type("40")
        comparison.keyboard.press("ArrowLeft")
    expect(box(comparison, "task-minutes_by_hand")).to_have_count(0)
    assert element.evaluate("input => input === document.activeElement")
    keys_with_rests(comparison, "50")
    assert stored(VOLUME).text == "4500"


@pytest.mark.parametrize("typing", [keys, keys_with_rests])
def test_passing_through_a_colleagues_number_does_not_settle_the_conflict(comparison, typing):
    colleague_types(VOLUME, "450")
    select(comparison, VOLUME)
    typing(comparison, "4500")
    expect(comparison.locator(f"#about-{VOLUME}[data-if-left*='4500'] .conflict")).to_contain_text("450")
    assert stored(VOLUME).text == "450"


def test_a_conflict_holds_a_slide_once_and_the_next_slide_says_what_was_dropped(page, leads):
    page.goto(reverse("slide", args=[leads.pk, "numbers"]))
    colleague_types(VOLUME, "450")
    select(page, VOLUME)
    keys(page, "4500")
    page.keyboard.press("PageDown")
    expect(page.locator("#word")).to_contain_text("not saved yet")
    expect(page.locator(".conflict")).to_be_in_viewport()
    page.keyboard.press("PageDown")
    page.wait_for_url("**/shortlist/")
    expect(page.locator("#word")).to_contain_text("“4500” was not saved, because someone else had changed that to 450")


def test_a_conflict_that_comes_to_light_after_back_is_told(comparison):
    colleague_types(VOLUME, "450")
    select(comparison, VOLUME)
    comparison.keyboard.type("4500")
    comparison.on("dialog", lambda dialog: dialog.accept())
    comparison.go_back()
    expect(comparison.locator("#word")).to_contain_text("“4500” was not saved")


@pytest.mark.parametrize(
    ("choice", "volume", "is_a_trial"),
    [("Try it in a new what-if", "4500", True), ("Save it for real", "4500", False), ("Drop it", "400", False)],
)
def test_typing_on_after_a_what_if_is_discarded_asks_first(comparison, new_page, choice, volume, is_a_trial):
    click(comparison, "button", "What if")
    other = new_page()  # first, so that a slow machine doesn't end the spell of typing
    other.goto(comparison.url)
    select(comparison, VOLUME)
    keys_with_rests(comparison, "4")
    click(other, "button", "Discard them")
    keys_with_rests(comparison, "500")
    expect(comparison.locator(".banner")).to_contain_text("The what-if is over")
    assert stored(VOLUME).text == "400"
    click(comparison, "button", choice)
    expect(box(comparison, VOLUME)).to_have_value(volume)
    assert (stored(VOLUME).text, bool(Decision.objects.get().draft_before_what_if)) == (volume, is_a_trial)


def test_a_colleagues_what_if_shows_with_the_next_save(comparison, new_page):
    other = new_page()
    other.goto(comparison.url)
    click(other, "button", "What if")
    type_in(comparison, "Tasks a month", "800")
    expect(comparison.get_by_role("region", name="What if")).to_contain_text("400 → 800")


def test_undo_takes_back_ones_own_whole_number_and_leaves_a_colleagues(new_page, leads, client_as, live_server):
    ada, ben = new_page(), new_page()
    for person, name, typed_in in ((ada, "Ada", VOLUME), (ben, "Ben", RATE)):
        cookies = client_as(Role.EDITOR, name.lower(), name).cookies.values()
        person.context.add_cookies([{"name": one.key, "value": one.value, "url": live_server.url} for one in cookies])
        person.goto(reverse("compare", args=[leads.pk]))
        select(person, typed_in)
    for hers, his in zip("4500", "62.5", strict=True):
        keys_with_rests(ada, hers)
        keys_with_rests(ben, his)
    click(ada, "button", "Undo")
    assert (stored(VOLUME).text, stored(RATE).text) == ("400", "62.5")
    click(ada, "button", "Redo")
    click(ben, "button", "Undo")
    assert (stored(VOLUME).text, stored(RATE).text) == ("4500", "30")


def test_a_note_outlasts_a_lost_answer_and_back(page, browser_problems):
    start_review(page, "Notes", "")
    line = Line(page)
    page.get_by_text("Add a note").click()
    field(page, "Note").press_sequentially("Ask")
    line.wait_for_a_save()
    line.lose(browser_problems)
    with saved(page):
        page.keyboard.type(" legal")
    page.keyboard.type(" first")
    page.reload()
    expect(field(page, "Note")).to_have_value("Ask legal first")
    expect(page.locator(".conflict")).to_have_count(0)


def test_a_name_that_is_rubbed_out_under_a_yes_comes_back_whole(page, db):
    given = decision(CALL) | {"answers": {COST_QUESTION: "yes"}, "cost_accepted_by": "Ops"}
    page.goto(reverse("question", args=[decisions.begin_decision(given).pk, COST_QUESTION]))
    field(page, "Who accepts").press("End")
    keys_with_rests(page, ["Backspace"] * 3)
    expect(page.locator(".invalid-feedback")).to_contain_text("A yes needs a name")
    leave_the_field(page)
    expect(field(page, "Who accepts")).to_have_value("Ops")
    assert Decision.objects.get().draft["cost_accepted_by"] == "Ops"
