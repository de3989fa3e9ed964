"""One reader of digits serves pages, decision files, logs and pilots."""

import math

import pytest

from advisor.core.document.typed_numbers import read_ends
from advisor.files.mapping import Unsettled
from advisor.pilots import amounts, read_pasted
from advisor.runlogs import values

READERS = {
    "a page": lambda text: read_ends(text, "tokens")[0],
    "a log's count": values.count,
    "a log's cost": values.stated_cost,
    "a pilot's cost": lambda text: amounts.cost(text),
}


@pytest.mark.parametrize("reader", READERS)
@pytest.mark.parametrize(
    "text",
    ["1,234,500", "1.234.500,00", "1\xa0234\xa0500", "1’234’500", "12,34,500", "1_234_500", "1,2345E+06", "+1234500"],
)
def test_a_number_that_is_not_in_doubt_reads_the_same_everywhere(reader, text):
    assert READERS[reader](text) == 1_234_500


@pytest.mark.parametrize("text", ["1,23,4", "1.234.5", "1,234,50", "1 2", "e5", "inf", "9" * 101, "1e999"])
def test_unsound_digits_are_read_nowhere(text):
    with pytest.raises(ValueError, match=r"is not a number|is above the limit"):
        values.count(text)
    with pytest.raises(ValueError, match=r"can't be read|too long|not one amount"):
        amounts.cost(text)
    assert math.isnan(values.stated_cost(text))


@pytest.mark.parametrize(
    ("text", "count", "cost"), [("1.250", 1250, 1.25), ("1,250", 1250, 1250), ("1,250E+03", 1250, 1250)]
)
def test_a_lone_mark_before_three_digits_in_a_log(text, count, cost):
    assert (values.count(text), values.stated_cost(text)) == (count, cost)


def test_a_pilots_seconds_with_a_decimal_comma_are_never_taken_for_thousands():
    assert [amounts.seconds(text) for text in ("12.345", "12,34", "1,200.5")] == [12.345, 12.34, 1200.5]
    with pytest.raises(Unsettled, match="a fraction or thousands"):
        read_pasted("case;outcome;seconds\n1;right;12,345\n")
