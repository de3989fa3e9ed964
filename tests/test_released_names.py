"""Every name of a release still imports from its old module, and takes the arguments that it took."""

import inspect
import re
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

from advisor.released.moves import MOVES

ROOT = Path(__file__).parents[1]
# One line for each module: its name, and then its names. A function has its arguments in brackets.
RELEASED = {
    module: names
    for module, *names in (line.split() for line in (ROOT / "tests/released_names.txt").read_text().splitlines())
}


@pytest.mark.parametrize("module", RELEASED)
def test_a_released_module_has_its_names_with_their_arguments(module):
    for entry in RELEASED[module]:
        name, bracket, arguments = entry.rstrip(")").partition("(")
        found = getattr(import_module(module), name)
        if bracket:
            released = arguments.split(",") if arguments else []
            parameters = list(inspect.signature(found).parameters.values())
            assert [parameter.name for parameter in parameters[: len(released)]] == released, entry
            added = [one for one in parameters[len(released) :] if one.kind is one.POSITIONAL_OR_KEYWORD]
            assert all(parameter.default is not parameter.empty for parameter in added), entry


def test_each_module_of_a_package_that_was_a_module_can_be_the_first_to_load():
    program = """
import sys, importlib
for name in sys.argv[1:]:
    for loaded in [key for key in sys.modules if key.startswith("advisor.core")]:
        del sys.modules[loaded]
    vars(importlib.import_module("advisor")).pop("core", None)
    importlib.import_module(name)
"""
    modules = [f"advisor.core.document.{path.stem}" for path in (ROOT / "advisor/core/document").glob("[a-z]*.py")]
    done = subprocess.run([sys.executable, "-c", program, *modules], capture_output=True, text=True)
    assert done.stderr == ""


def test_a_renamed_argument_is_taken_by_its_old_name():
    from advisor.working import places

    assert [table.key for table in places(working={})] == ["decision", "task", "start"]


def test_a_star_import_of_a_moved_module_brings_its_names():
    names = {}
    exec("from advisor.core.rule import *", names)
    assert names["walk"]({}).next_question == names["FIRST_QUESTION"]


def test_a_name_that_never_was_is_still_an_error():
    with pytest.raises(ImportError, match="no_such_name"):
        from advisor.core.rule import no_such_name  # noqa: F401


def test_the_project_itself_imports_no_module_by_an_old_name():
    gone = {f"advisor.{old}" for old in MOVES if import_module(f"advisor.{old}").__spec__.origin is None}
    for folder in ("advisor", "benchmarks", "scripts", "tests"):
        for path in (ROOT / folder).rglob("*.py"):
            if path != Path(__file__):
                imported = set(re.findall(r"^\s*(?:from|import) (advisor[\w.]*)", path.read_text(), re.MULTILINE))
                assert not imported & gone, path


def test_the_front_door_assesses_a_file_without_django():
    program = """
import sys
import advisor
assert "numpy" not in sys.modules
from advisor import assess, load_decision, read_logs
print(assess(load_decision(sys.argv[1])).result["best"])
assert "django" not in sys.modules
"""
    example = next((ROOT / "advisor/examples").glob("leads*.toml"))
    done = subprocess.run([sys.executable, "-c", program, example], capture_output=True, text=True)
    assert (done.stderr, done.stdout) == ("", "Single call\n")
