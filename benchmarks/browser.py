"""The first page's weight, and keystroke to repainted charts against the same page fed a canned response."""

import statistics

from playwright.sync_api import sync_playwright

from benchmarks.common import report, server, set_up_django, usual_decision
from tests.browser.steps import installed_browser

# Times from the request's start, which leaves out the typing delay, to the frame after the charts are redrawn.
WATCH = """() => new Promise((done) => {
  let sent;
  const form = document.getElementById("live");
  form.addEventListener("htmx:beforeSend", () => (sent = performance.now()), { once: true });
  form.addEventListener("htmx:afterRequest", ({ detail }) => {
    requestAnimationFrame(() => setTimeout(() => done([performance.now() - sent, detail.xhr.responseText])));
  }, { once: true });
  const field = form.elements["task-hourly_rate"];
  field.focus();
  field.value = field.value === "40" ? "50" : "40";
  field.dispatchEvent(new Event("input", { bubbles: true }));
})"""
# The canned answer is fetched from the browser's own memory.
CAN = """(answers) => {
  const urls = answers.map((html) => URL.createObjectURL(new Blob([html], { type: "text/html" })));
  const open = XMLHttpRequest.prototype.open;
  let turn = 0;
  XMLHttpRequest.prototype.open = function () { return open.call(this, "GET", urls[turn++ % 2], true); };
}"""
NO_FOLLOW_UP = """() => document.addEventListener("htmx:confirm", (event) => {
  if (event.target.matches("[data-follow-up]")) event.preventDefault();
})"""
WEIGHT = "performance.getEntries().reduce((sum, entry) => sum + (entry.encodedBodySize ?? 0), 0)"

if __name__ == "__main__":
    set_up_django()
    from advisor.services.decisions import begin_decision

    pk = begin_decision(usual_decision()).pk
    with server() as (address, _), sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=installed_browser())
        real, canned = (browser.new_page(viewport={"width": 1280, "height": 720}, bypass_csp=True) for _ in range(2))
        real.goto(address, wait_until="networkidle")
        report("The first page, compressed", real.evaluate(WEIGHT) / 1000, 150, " KB")
        for page in (real, canned):
            page.goto(f"{address}/decisions/{pk}/compare/", wait_until="networkidle")
            page.evaluate(NO_FOLLOW_UP)
        canned.evaluate(CAN, [real.evaluate(WATCH)[1] for _ in range(2)])
        taken = [[page.evaluate(WATCH)[0] for page in (real, canned)] for _ in range(60)]
        ours, theirs = map(statistics.median, zip(*taken, strict=True))
        print(f"Keystroke to repaint: {ours:.0f} ms, and {theirs:.0f} ms with a canned response")
        report("Against a canned response", ours / theirs, 1.5, "×")
