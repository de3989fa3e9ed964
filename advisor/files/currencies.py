"""The currency of a column of costs, as its header and its cells show it."""

import re
import unicodedata
from collections.abc import Iterable

_USUAL = (
    *("USD", "EUR", "GBP", "JPY", "CNY", "INR", "CAD", "AUD", "CHF", "SEK", "NOK", "DKK", "PLN", "CZK", "BRL", "MXN"),
    *("KRW", "SGD", "HKD", "NZD", "ZAR", "ILS", "TWD"),
)
CURRENCIES = {code: code for code in _USUAL}  # for a form
_SIGNS = {
    **{"us$": "USD", "ca$": "CAD", "c$": "CAD", "au$": "AUD", "a$": "AUD", "nz$": "NZD", "hk$": "HKD", "s$": "SGD"},
    **{"r$": "BRL", "mx$": "MXN", "nt$": "TWD", "$": "USD", "€": "EUR", "£": "GBP", "₹": "INR", "₩": "KRW", "₪": "ILS"},
    **{"jp¥": "JPY", "cn¥": "CNY", "¥": "JPY CNY", "円": "JPY", "元": "CNY"},
}
_WORDS = {code.lower(): code for code in _USUAL} | {
    **{"dollar": "USD", "dollars": "USD", "euro": "EUR", "euros": "EUR", "pounds": "GBP", "yen": "JPY", "yuan": "CNY"},
    **{"rmb": "CNY", "rupees": "INR", "rs": "INR", "kr": "SEK NOK DKK", "zł": "PLN", "kč": "CZK"},
}
_SIGN = "|".join(map(re.escape, sorted(_SIGNS, key=len, reverse=True)))
_MARK = re.compile(rf"{_SIGN}|(?<![^\W\d_])(?:{'|'.join(_WORDS)})(?![^\W\d_])")


def _lowered(text: str) -> str:
    return unicodedata.normalize("NFKC", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text)).lower()


def currencies_in(texts: Iterable[str]) -> set[tuple[str, ...]]:
    """For each different mark, the currencies that it may stand for: ¥ is the yen or the yuan."""
    marks = set(_MARK.findall(_lowered("\n".join(texts))))
    return {tuple((_SIGNS.get(mark) or _WORDS[mark]).split()) for mark in marks}


def without_currency(text: str) -> str:
    """In lower case."""
    return _MARK.sub("", _lowered(text)).strip()
