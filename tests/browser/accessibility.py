"""What axe finds wrong with a page, in each of the ways in which people see it."""

from axe_playwright_python.sync_playwright import Axe

from tests.browser.steps import expect_charts_drawn

AXE = Axe().axe_script
WCAG = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]
# The dark theme has the light one's markup, so only the rules about colour can come out differently.
LOOKS = [("dark", 1280, ["color-contrast", "link-in-text-block"]), ("light", 320, WCAG), ("light", 1280, WCAG)]
REDRAWN = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(done))))"
VIOLATIONS = """async (runOnly) => {
  const { violations } = await axe.run({ runOnly, resultTypes: ["violations"], preload: false });
  return violations.flatMap(({ id, nodes }) => nodes.slice(0, 3).map((node) => `${id} at ${node.html.slice(0, 150)}`));
}"""


def unfold(page):
    page.evaluate("for (const fold of document.querySelectorAll('details:not(.menu)')) fold.open = true")


def problems(page):
    """It leaves the page light, and at the size that it had."""
    size = page.viewport_size
    expect_charts_drawn(page)
    page.evaluate(AXE)
    found = []
    for theme, width, rules in LOOKS:
        page.emulate_media(color_scheme=theme)
        page.set_viewport_size({"width": width, "height": 720})
        page.evaluate(REDRAWN)
        faults = page.evaluate(VIOLATIONS, rules)
        if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
            faults.append("it scrolls sideways")
        found += [f"{page.url}, {theme} at {width}: {fault}" for fault in faults]
    page.set_viewport_size(size)
    return found
