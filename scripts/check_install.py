"""Install the app outside the checkout, from a wheel and from a git URL, and check that it serves pages and assets.

It follows every link from the home page, and presses the home page's buttons, so as to reach a review's pages too.
The git install is of the last commit. Needs uv on the PATH.
"""

import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from html.parser import HTMLParser
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import urldefrag, urlencode, urljoin
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

ROOT = Path(__file__).resolve().parent.parent
MOST_PAGES_OF_A_KIND = 12


class Page(HTMLParser):
    def __init__(self, html: str) -> None:
        super().__init__()
        self.links: list[str] = []
        self.assets: list[str] = []
        self.forms: list[tuple[dict[str, str], dict[str, str]]] = []
        self.feed(html)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = {name: value or "" for name, value in attrs}
        if address := given.get("href") or given.get("src"):
            (self.links if tag == "a" else self.assets).append(address)
        if tag == "form":
            self.forms.append((given, {}))
        elif tag in ("input", "button") and self.forms and "name" in given:
            self.forms[-1][1][given["name"]] = given.get("value", "")


def crawl(home: str) -> tuple[int, int]:
    browser = build_opener(ProxyHandler({}), HTTPCookieProcessor())
    waiting: list[tuple[str, bytes | None]] = [(home, None)]
    seen, assets, kinds, pages = {home}, set(), Counter[str](), 0
    while waiting:
        address, posted = waiting.pop(0)
        with browser.open(address, posted, timeout=60) as response:
            if response.headers.get_content_type() != "text/html":
                continue
            page, landed = Page(response.read().decode()), response.url
        pages += 1
        assets |= {urljoin(landed, asset) for asset in page.assets if not asset.startswith(("data:", "#"))}
        for link in sorted({urldefrag(urljoin(landed, link)).url for link in page.links} - seen):
            kind = re.sub(r"\d+|\?.*", "", link)
            if link.startswith(home) and kinds[kind] < MOST_PAGES_OF_A_KIND and len(seen) < 400:
                kinds[kind] += 1
                seen.add(link)
                waiting.append((link, None))
        if (address, posted) == (home, None):
            for form, fields in page.forms:
                if form.get("method", "").lower() == "post" and "enctype" not in form:
                    waiting.append((urljoin(home, form.get("action", "")), urlencode(fields).encode()))
    if not assets:
        sys.exit("No page links any asset.")
    for asset in assets:
        if not asset.startswith(home):
            sys.exit(f"A page asks the network for {asset}")
        with browser.open(asset, timeout=60) as response:
            if "immutable" not in response.headers.get("Cache-Control", ""):
                sys.exit(f"{asset} is not cached for long.")
    return pages, len(assets)


@contextmanager
def serving(environment: Path) -> Iterator[str]:
    variables = {
        name: value for name, value in os.environ.items() if not re.match("ADVISOR_|DATABASE_URL|PYTHON", name)
    }
    with subprocess.Popen(
        [environment / "bin/advisor", "serve", "--port", "0", "--no-browser"],
        cwd=environment,
        env=variables | {"ADVISOR_DATA": str(environment / "data")},
        stdout=subprocess.PIPE,
        text=True,
    ) as server:
        try:
            address = re.search(r"http://\S+", server.stdout.readline() if server.stdout else "")
            yield address[0] if address else sys.exit("The server did not start.")
        finally:
            server.terminate()


def check(source: str, environment: Path) -> None:
    subprocess.run(["uv", "venv", "--quiet", "--python", sys.executable, environment], check=True)
    install = ["uv", "pip", "install", "--quiet", "--python", environment / "bin/python", source]
    subprocess.run(install, check=True, cwd=environment)
    package = next(environment.glob("lib/*/site-packages/advisor"))
    committed = ["git", "ls-tree", "-r", "-z", "--name-only", "HEAD", "templates", "static"]
    names = subprocess.check_output(committed, cwd=ROOT, text=True).split("\0")
    if missing := [name for name in names if not (package / name).exists()]:
        sys.exit(f"Missing from {source}: {missing}")
    with serving(environment) as home:
        try:
            pages, assets = crawl(home)
        except HTTPError as error:
            sys.exit(f"Installed from {source}, {error.url} answered {error.code}.")
    print(f"Installed from {source}, it served {pages} pages and {assets} assets.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        subprocess.run(["uv", "build", "--quiet", "--python", sys.executable, "-o", scratch], check=True, cwd=ROOT)
        check(str(next(scratch.glob("*.whl"))), scratch / "from-wheel")
        check(f"git+{ROOT.as_uri()}", scratch / "from-git")
