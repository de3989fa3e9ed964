import pytest

from advisor.cli import main
from advisor.drafts.decision_file import dumps


@pytest.fixture
def export(tmp_path, capsys):
    def run(given, kind):
        (tmp_path / "given.toml").write_text(dumps(given))
        assert main(["export", str(tmp_path / "given.toml"), "--format", kind, "--out", str(tmp_path / "out")]) == 0
        return tmp_path / capsys.readouterr().out.strip()

    return run
