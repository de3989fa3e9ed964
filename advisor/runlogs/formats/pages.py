"""Whether the files hold only some pages of a longer export."""

from typing import Any

from advisor.runlogs.formats.fields import first, table, whole

_MORE = ("cursor", "next_cursor", "nextCursor", "has_more", "next_page", "nextPage", "nextToken", "nextPageToken")
_PAGE_COUNT = ("totalPages", "total_pages")
_MARKS = frozenset({"meta", "cursors", "pagination", *_MORE, *_PAGE_COUNT})
_ADVICE = "The other calls are missing, and runs may be cut short. Fetch every page, and import them together."


class Pages:
    def __init__(self) -> None:
        self.numbers: set[int] = set()
        self.count = 0
        self.has_more = self.has_last = False

    def see(self, page: dict[str, Any]) -> None:
        """`page` is an object that wraps rows."""
        if _MARKS.isdisjoint(page):
            return
        about = page | table(first(page, "meta", "pagination"))
        if count := whole(first(about, *_PAGE_COUNT)):
            self.count = max(self.count, count)
            self.numbers.add(whole(about.get("page")))
        elif any(about.get(key) for key in _MORE) or table(page.get("cursors")).get("next"):
            self.has_more = True
        else:
            self.has_last = True

    def warnings(self) -> list[str]:
        if len(self.numbers) < self.count:
            return [f"The log holds {len(self.numbers):,} of an export's {self.count:,} pages. {_ADVICE}"]
        if self.has_more and not self.has_last:
            return [f"The log is part of a longer export: it points to a next page. {_ADVICE}"]
        return []
