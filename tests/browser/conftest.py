from urllib.parse import urlsplit

import pytest
from django.contrib.staticfiles.handlers import StaticFilesHandler
from playwright.sync_api import Error, expect, sync_playwright

from tests.browser.steps import installed_browser

NO_BROWSER = "No browser. Install Chromium, or run: .venv/bin/playwright install --with-deps chromium"
# Blocks outside requests in Chromium itself. Playwright's `route` would do it too, but turns the cache off.
ONLY_LOCALHOST = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost"


@pytest.fixture(scope="module", autouse=True)
def _assets_are_cached():
    """As the real server's are. Otherwise each page would ask again for twenty files."""
    serve = StaticFilesHandler.serve

    def serve_for_good(handler, request):
        response = serve(handler, request)
        response["Cache-Control"] = "max-age=3600, immutable"
        return response

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(StaticFilesHandler, "serve", serve_for_good)
        yield


@pytest.fixture(scope="module")  # any longer, and its event loop would stand in the way of a trial's tests
def browser(missing_tool):
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        # Playwright keeps an event loop on this thread, which Django mistakes for async code.
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "true")
        try:
            chromium = playwright.chromium.launch(executable_path=installed_browser(), args=[ONLY_LOCALHOST])
        except Error as error:
            missing_tool(f"{NO_BROWSER} ({error.message.splitlines()[0]})")
        expect.set_options(timeout=15_000)
        yield chromium
        chromium.close()


@pytest.fixture
def browser_problems():
    """Console errors and outside requests so far. A test that causes one on purpose checks it, then clears this."""
    return []


@pytest.fixture
def new_page(browser, live_server, transactional_db, browser_problems, request):
    """Open a page with cookies of its own. Takes Playwright's context options, such as color_scheme."""
    contexts = []

    def watch_console(message):
        if message.type == "error":
            browser_problems.append(f"console: {message.text} ({message.location['url']})")

    def watch_request(request):
        if urlsplit(request.url).scheme in ("http", "https") and not request.url.startswith(f"{live_server.url}/"):
            browser_problems.append(f"request left the server: {request.url}")

    def open_page(**options):
        context = browser.new_context(
            base_url=live_server.url, **{"viewport": {"width": 1280, "height": 720}} | options
        )
        contexts.append(context)
        context.set_default_timeout(15_000)
        if request.node.get_closest_marker("without_charts"):
            context.add_init_script("window.Plotly = { react() {} }")
        context.on("console", watch_console)
        context.on("weberror", lambda event: browser_problems.append(f"uncaught: {event.error}"))
        context.on("request", watch_request)
        return context.new_page()

    yield open_page
    problems = list(browser_problems)
    for context in contexts:
        for open_one in context.pages:
            open_one.unroute_all(behavior="ignoreErrors")
        context.set_offline(True)  # a closing page sends what is unsaved, and the database is about to be emptied
        context.close()
    assert problems == []


@pytest.fixture
def page(new_page):
    return new_page()
