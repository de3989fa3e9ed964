"""The Python names that the manual shows. Any other may move. tests/server/test_gunicorn.py runs `advisor.wsgi`."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

import advisor

ROOT = Path(__file__).parents[1]


def test_the_readmes_program_runs_without_django(tmp_path):
    program = re.search(r"```python\n(.*?)```", (ROOT / "README.md").read_text(encoding="utf-8"), re.DOTALL)[1]
    program = program.replace('"advisor/examples/leads.toml"', repr(str(ROOT / "advisor/examples/leads.toml")))
    program += "import sys; assert 'django' not in sys.modules"
    (tmp_path / "calls.csv").write_text("run_id,input_tokens,output_tokens\na,100,10\na,200,10\na,300,10\n")
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, cwd=tmp_path)
    assert done.stderr == ""
    assert done.stdout == "Single call\n3\n"


def test_importing_the_package_does_not_wait_for_numpy():
    subprocess.run([sys.executable, "-c", "import sys, advisor; assert 'numpy' not in sys.modules"], check=True)


def test_a_bad_file_raises_a_value_error_that_names_the_cause(tmp_path):
    (tmp_path / "decision.toml").write_text("format = 1\n[task]\nper_month = -5\n")
    with pytest.raises(ValueError, match="per_month"):
        advisor.load_decision(tmp_path / "decision.toml")
