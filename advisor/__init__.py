"""Shape Advisor as a library: `assess(load_decision("x.toml")).result["best"]`. None of it needs Django."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from advisor.core.assess import assess
    from advisor.drafts.decision_file import load_decision
    from advisor.files.mapping import FileMapping
    from advisor.levers import cheaper
    from advisor.notebook import figures
    from advisor.runlogs import read_logs

__all__ = ["FileMapping", "assess", "cheaper", "figures", "load_decision", "read_logs"]

# Each is loaded at its first use, so that `advisor --help` needn't wait for NumPy.
_HOMES = {
    "assess": "advisor.core.assess",
    "cheaper": "advisor.levers",
    "figures": "advisor.notebook",
    "load_decision": "advisor.drafts.decision_file",
    "read_logs": "advisor.runlogs",
    "FileMapping": "advisor.files.mapping",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'advisor' has no attribute '{name}'")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
