"""File names made from users' titles."""

import unicodedata

MOST_BYTES = 120


def slug(title: str) -> str:
    """The title's letters and digits, in any script, joined by dashes."""
    kept = (c if unicodedata.category(c)[0] in "LNM" else " " for c in unicodedata.normalize("NFC", title.lower()))
    name = "-".join("".join(kept).split())
    return name.encode()[:MOST_BYTES].decode(errors="ignore").rstrip("-") or "decision"
