"""What each of an option's cells holds until a spreadsheet recomputes it. Previews never do."""

import math

from advisor.core.document.calls import Check
from advisor.core.document.schema import Option, Task
from advisor.core.figure import known
from advisor.core.pricing.money import handoff_minutes
from advisor.core.pricing.outcomes import Gate, outcomes
from advisor.core.report.result import OptionResult, StepResult
from advisor.exports.workbook.lines import OPTION_INPUTS

Value = float | str | None  # None is "no price"


def cell_values(task: Task, option: Option, entry: OptionResult) -> dict[str, Value]:
    """By each line's key. The money is as the revision stored it. The core gives the shares that weren't stored."""
    monthly = entry["monthly"]
    gates = [_gate(step.share, figures) for step, figures in zip(option.steps, entry["steps"], strict=True)]
    shares = outcomes(task, option, gates)
    never_pays_back = entry["lifetime"] is not None and entry["payback_months"] is None
    inputs: dict[str, Value] = {key: getattr(option, key) for key in OPTION_INPUTS}
    return inputs | {
        "handoff_minutes": handoff_minutes(task, option),
        "run_cost": entry["run"]["cost"],
        "uncapped": known(math.prod(1 - gate.share * gate.capped_share for gate in gates)),
        "flaws_passing": known(shares.flaws_passing),
        "sound_passing": known(shares.sound_passing),
        "missed": known(shares.missed),
        "sound": known(shares.sound),
        "wrong": known(shares.wrong),
        "handed": entry["run"]["handoff_share"],
        "model": monthly["model"],
        "people": monthly["people"],
        "errors": monthly["errors"],
        "fees": None if known(shares.handed) is None else monthly["fees"],  # its formula needs the hand-offs
        "total": monthly["total"],
        "saving": entry["saving"],
        "build": entry["build"],
        "payback": "never" if never_pays_back else entry["payback_months"],
        "lifetime": entry["lifetime"],
    }


def _gate(share: float, figures: StepResult) -> Gate:
    stored = (figures.get("capped_share", 0), figures.get("caught_share", 0), figures.get("false_flagged_share", 0))
    capped, caught, false_flagged = (math.nan if value is None else value for value in stored)
    return Gate(share, capped, Check(caught, false_flagged))
