"""A record names the method that priced it, so the same version must always give the same figures."""

import pytest

from advisor.core.assess import METHOD_VERSION
from tests.helpers import CASES
from tests.stored_figures import COMMAND, figures_of, stored


def is_same(then, now):
    """Up to the rounding in which two machines may differ."""
    return now == (pytest.approx(then, rel=1e-7, abs=1e-10) if isinstance(then, float) else then)


@pytest.mark.parametrize("case", sorted(CASES.glob("*.toml")), ids=lambda case: case.stem)
def test_a_cases_figures_change_only_with_the_methods_version(case):
    then = stored().get(case.stem)
    assert then, f"{case.name} has no stored figures for method {METHOD_VERSION}. Run: {COMMAND}"
    now = figures_of(case)
    changed = {key: (figure, now.get(key)) for key, figure in then.items() if not is_same(figure, now.get(key))}
    assert not changed, (
        f"Method {METHOD_VERSION} gave other figures for {case.name}. If the change is meant, raise METHOD_VERSION in "
        f"advisor/core/assess.py, then store the new version's figures with: {COMMAND}"
    )
