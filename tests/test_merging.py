import pytest

from advisor.merging import Merged, merge


@pytest.mark.parametrize(
    ("typed", "stored", "merged"),
    [
        (5, 8, Merged()),
        (50, 5, Merged(changes={"rate": 50})),
        (50, 50, Merged(changes={"rate": 50})),
        (50, 8, Merged(conflicts={"rate": 8})),
        (None, 8, Merged(conflicts={"rate": 8})),
    ],
)
def test_only_a_change_is_written_and_only_over_what_was_shown(typed, stored, merged):
    assert merge({"rate": 5}, {"rate": typed}, {"rate": stored}) == merged


def test_a_value_that_is_typed_again_counts_as_a_change():
    assert merge({"rate": 5}, {"rate": 5}, {"rate": 5}, retyped=["rate"]).changes == {"rate": 5}
    assert merge({"rate": 5}, {"rate": 5}, {"rate": 8}, retyped=["rate"]).conflicts == {"rate": 8}


def test_a_value_that_was_never_shown_is_simply_written():
    assert merge({}, {"rate": 5}, {"rate": 8}) == Merged(changes={"rate": 5})


def test_each_tick_moves_on_its_own():
    shown, typed, stored = ({"ticks": frozenset(letters)} for letters in ("ab", "bc", "ad"))
    assert merge(shown, typed, stored) == Merged(changes={"ticks": frozenset("cd")})
