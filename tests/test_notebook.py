import json
import re
from pathlib import Path

import pytest
from plotly.graph_objects import Figure

from advisor import assess, figures, load_decision
from advisor.charts.palette import in_light_colours
from advisor.drafts.decision_file import dumps
from advisor.examples import EXAMPLES
from tests.helpers import CALL, decision

ROOT = Path(__file__).parents[1]
MANUAL = (ROOT / "docs/notebook.md").read_text(encoding="utf-8")


def test_the_manuals_notebook_runs(monkeypatch, capsys):
    shown = []
    monkeypatch.chdir(ROOT)
    monkeypatch.setattr(Figure, "show", lambda figure: shown.append(figure.layout.title.text))
    exec(re.search(r"```python\n(.*?)```", MANUAL, re.DOTALL)[1], {})
    assert shown[0] == "Saving so far, after the build"
    assert shown[1].endswith("could cost less")
    assert "saves about" in capsys.readouterr().out


@pytest.mark.parametrize("name", EXAMPLES)
def test_every_chart_has_real_colours_and_a_name_in_the_manual(name):
    found = figures(assess(load_decision(ROOT / f"advisor/examples/{name}.toml"), explore=False))
    assert {"monthly", "payback"} <= found.keys()
    for chart, figure in found.items():
        assert f"`{chart}`" in MANUAL
        assert "var(" not in json.dumps(figure.to_plotly_json())


def test_only_colours_are_looked_up():
    figure = {"name": "var(--ink)", "marker": {"color": ["var(--agent, var(--accent))", "var(--spare-1)"]}}
    assert in_light_colours(figure) == {"name": "var(--ink)", "marker": {"color": ["#c0262d", "#d17f00"]}}


@pytest.fixture
def file(tmp_path):
    given = decision(CALL, name="v1.5", build_hours=10) | {"guesses": ["options.v1.5.build_hours"]}
    (tmp_path / "decision.toml").write_text(dumps(given))
    return tmp_path / "decision.toml"


def test_a_change_is_read_as_the_file_would_be_and_is_no_guess(file):
    changes = {"options.v1.5.build_hours": "20 to 80", "options.v1.5.steps.0.tool_cost": 1, "start.typical_turns": 3}
    document = load_decision(file, changes)
    option = document.options[0]
    assert (option.build_hours, option.is_guess("build_hours")) == (pytest.approx(40), False)
    assert (option.steps[0].tool_cost, document.start.typical_turns) == (1, 3)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"task.per_mont": 1}, "Did you mean 'per_month'"),
        ({"options.v2.build_hours": 1}, "names no table"),
        ({"task.per_month": -1}, "task.per_month"),
    ],
)
def test_a_bad_change_names_its_cause(file, changes, cause):
    with pytest.raises(ValueError, match=cause):
        load_decision(file, changes)
