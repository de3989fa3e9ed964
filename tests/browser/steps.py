"""What a person does on the pages."""

import shutil
from contextlib import contextmanager

from playwright.sync_api import expect

# The headless shell is the same engine, and does far less besides.
BROWSERS = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"]


def installed_browser():
    """None leaves it to Playwright's own."""
    return next(filter(None, map(shutil.which, BROWSERS)), None)


def field(page, label):
    return page.get_by_label(label).and_(page.locator("input, textarea, select")).first


def is_a_save(request):
    return request.method == "POST" and "&preview=" not in request.post_data


@contextmanager
def saved(page):
    """Waits for the answer to what the block types."""
    with page.expect_response(lambda response: is_a_save(response.request)):
        yield
    expect(page.locator("[data-live].htmx-request")).to_have_count(0)


def type_in(page, label, text):
    with saved(page):
        field(page, label).fill(text)


def press(page, *keys):
    for key in keys:
        with page.expect_navigation():
            page.keyboard.press(key)


def click(page, role, name):
    with page.expect_navigation():
        page.get_by_role(role, name=name).first.click()


def start_review(page, title, keys):
    page.goto("/")
    field(page, "What is the task?").fill(title)
    click(page, "button", "It is one step")
    press(page, *keys)


def open_example(page, name):
    page.goto("/")
    click(page, "button", name)


def expect_charts_drawn(page):
    for plot in page.locator(".plot:visible:not(details:not([open]) *)").all():
        expect(plot.locator(".main-svg").first).to_be_visible()


def ask(slide, group, label):
    if not (button := slide.locator("aside").get_by_role("button", name=label, exact=True)).is_visible():
        slide.locator("summary", has_text=group).click()
    with slide.expect_navigation():
        button.click()


def send(phone, button="Send"):
    phone.get_by_role("button", name=button).first.click()
    expect(phone.locator("#seat")).to_contain_text("Counted")
