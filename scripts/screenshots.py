"""Retake the manual's screenshots, on a throwaway data folder. Run: .venv/bin/python -m scripts.screenshots"""

from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.common import server, set_up_django
from tests.browser.steps import (
    ask,
    click,
    expect_charts_drawn,
    field,
    installed_browser,
    open_example,
    send,
    start_review,
    type_in,
)

ESTIMATES = ("60", "250", "400", "450", "900")
IMAGES = Path(__file__).resolve().parent.parent / "docs/images"

if __name__ == "__main__":
    set_up_django()
    with server() as (address, _), sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=installed_browser())
        page = browser.new_page(base_url=address, viewport={"width": 1280, "height": 720})

        def take(name: str) -> None:
            expect_charts_drawn(page)
            page.evaluate("document.activeElement.blur()")
            page.screenshot(path=IMAGES / f"{name}.png")

        start_review(page, "Researching sales accounts", "nny")
        type_in(page, "Tasks a month", "150")
        take("cost-question")
        start_review(page, "Replying to leads", "yyy")
        click(page, "link", "Comparison")
        take("start")
        open_example(page, "Replying to leads")
        take("comparison")
        page.locator("#shortlist").screenshot(path=IMAGES / "shortlist.png")
        page.locator("#every-shape summary").click()
        page.locator("#ladder").screenshot(path=IMAGES / "ladder.png")
        page.get_by_role("link", name="$177.16").first.click()
        page.locator("dialog summary").first.click()
        take("working")
        page.keyboard.press("Escape")
        click(page, "link", "Edit Agent")
        take("option")
        click(page, "link", "Record")
        field(page, "Deciders").fill("Engineering, Finance")
        field(page, "Status").select_option("accepted")
        click(page, "button", "Save the record")
        take("record")
        open_example(page, "Checking refund requests")
        page.goto(page.url.replace("compare", "pilot"))
        expect_charts_drawn(page)
        page.locator(".evidence").screenshot(path=IMAGES / "pilot.png")
        click(page, "link", "Record")
        field(page, "Deciders").fill("Support")
        field(page, "Status").select_option("accepted")
        click(page, "button", "Save the record")
        click(page, "link", "Decision log")
        take("portfolio")

        open_example(page, "Handling warranty claims")
        page.goto(page.url.replace("compare", "verdict"))
        take("board")

        open_example(page, "Replying to leads")
        click(page, "link", "Room")
        click(page, "button", "Open the room")
        phones = [browser.new_page() for _ in ESTIMATES]
        for number, phone in enumerate(phones, 1):
            phone.goto(page.locator(".room-code a").get_attribute("href") or "")
            field(phone, "Your name").fill(f"Guest {number}")
            click(phone, "button", "Join")
        ask(page, "Estimates", "Volume")
        for phone, estimate in zip(phones, ESTIMATES, strict=True):
            field(phone, "Your best guess").fill(estimate)
            send(phone)
        click(page, "button", "Reveal")
        take("room")
