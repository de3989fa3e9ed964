"""The few inputs that a record's money rests on, in sight, so that finance can check the sums."""

from dataclasses import replace

from advisor.core.display import percent, show
from advisor.core.document.inputs import inputs_of
from advisor.core.document.origins import STARTING
from advisor.core.document.schema import Option
from advisor.core.report.reading import baseline, candidates, is_pipeline, stops_of_its_own
from advisor.core.report.result import OptionResult
from advisor.drafts.inputs import handoff_label
from advisor.drafts.stated_inputs import StatedInput, stated_inputs
from advisor.records.data import RevisionData

_OF_THE_TASK = (
    *("per_month", "growth", "minutes_by_hand", "hourly_rate", "freed_time_used", "value_per_task"),
    *("revenue_per_month", "error_cost", "error_share_by_hand", "builder_rate", "life_months", "discount_rate"),
    "tie_margin",
)
FEE_TERMS = (
    *("fee_per_task", "included_tasks", "fee_per_attempt", "fee_per_month", "seats", "fee_per_seat"),
    *("fee_minimum", "fee_minimum_per_year", "committed_months"),
)
TIMING = ("build_months", "rollout_months")
_OF_AN_OPTION = (
    "build_hours",
    *TIMING,
    "handoff_share",
    "error_share",
    "review_share",
    "review_minutes",
    "catch_share",
    *FEE_TERMS,
    "run_cost",
    "upkeep_per_month",
    "build_overrun",
    "handoff_overrun",
)
_MEASURED = ("handoff_share", "error_share")
MOST_OPTIONS = 4
RUN_COST = "Model cost of a task"


def basis(data: RevisionData) -> dict[str, list[StatedInput]]:
    """Of the task, and then of the chosen option and its rivals. What a pilot replaced is left out."""
    leading = (data.chosen, baseline(data.results)["name"])
    entries = sorted(candidates(data.results), key=lambda entry: entry["name"] not in leading)[:MOST_OPTIONS]
    stated = inputs_in_use(data)
    found = {"The task": [row for key in _OF_THE_TASK for row in stated if (row.owner, row.key) == ("", key)]}
    if board := data.results.get("board"):
        minutes = show(sum(row["share"] * (row["minutes"] or 0) for row in board), "minutes")
        found["The task"].insert(1, StatedInput("", "", "By hand, over all the steps", minutes, False))
    for entry in entries:
        is_piloted = "measured" in entry and not entry["measured"]["is_check"]
        starting = entry["outdated"]["starting"] if "outdated" in entry else {}
        keys = [key for key in _OF_AN_OPTION if not (key in _MEASURED and (is_piloted or key in starting))]
        if entry.get("measured", {}).get("cost_from"):
            keys.remove("run_cost")
        found[entry["name"]] = [row for key in keys for row in stated if (row.owner, row.key) == (entry["name"], key)]
        if is_pipeline(entry) and not entry["running"]:
            hours = show(sum(step["build_hours"] for step in entry["steps"]), "hours")
            found[entry["name"]].insert(0, StatedInput("", "", "Build of the steps", hours, False, "build_hours"))
        found[entry["name"]] += _starting(data, starting)
        found[entry["name"]] += _taken(data, entry, keys) + _cost_of_a_run(data, entry, stated)
        if stops_of_its_own(entry):
            in_all = percent(entry["run"]["handoff_share"] or 0)
            found[entry["name"]].append(
                StatedInput("", "", f"{handoff_label(data.document)}, with what caps and checks stop", in_all, False)
            )
    return {owner: rows for owner, rows in found.items() if rows}


def inputs_in_use(data: RevisionData) -> list[StatedInput]:
    """Those that were stated, and each candidate's months to go live and roll out, which count even unstated."""
    per = {"growth": data.document.get("task", {}).get("growth_per", "year"), "discount_rate": "year"}
    rows = [
        replace(row, text=f"{row.text} a {per[row.key]}") if row.key in per else row
        for row in stated_inputs(data.document)
        if row.key != "growth_per"
    ]
    for entry in candidates(data.results):
        name, calendar = entry["name"], entry.get("calendar")
        own = [at for at, row in enumerate(rows) if row.owner == name]
        given, after = {rows[at].key for at in own}, own[-1] + 1 if own else len(rows)
        priced = zip(TIMING, (calendar["build_months"], calendar["rollout_months"]), strict=True) if calendar else ()
        rows[after:after] = [
            StatedInput(name, name, inputs_of(Option)[key].label, show(months, "months"), False, key, "our default")
            for key, months in priced
            if months and key not in given
        ]
    return rows


def _starting(data: RevisionData, shares: dict[str, float]) -> list[StatedInput]:
    labels = {"handoff_share": handoff_label(data.document), "error_share": inputs_of(Option)["error_share"].label}
    told = [(labels[key], percent(share)) for key, share in shares.items() if key in labels]
    return [StatedInput("", "", label, share, False, origin=STARTING.words) for label, share in told]


def _taken(data: RevisionData, entry: OptionResult, keys: list[str]) -> list[StatedInput]:
    """The values that it has through `like`."""
    like, inputs = entry.get("like"), inputs_of(Option)
    if not like:
        return []
    labels = {key: inputs[key].label for key in keys} | {"handoff_share": handoff_label(data.document)}
    return [
        StatedInput("", "", f"{labels[key]}, from {like['name']}", show(value, inputs[key].unit, data.currency), False)
        for key in keys
        if (value := like["taken"].get(key))
    ]


def _cost_of_a_run(data: RevisionData, entry: OptionResult, stated: list[StatedInput]) -> list[StatedInput]:
    """A guess while the prices are ours, or while the team has given no token size."""
    is_known = any((row.option, row.key) == (entry["name"], "run_cost") for row in stated)
    if (is_known and not entry.get("measured", {}).get("cost_from")) or not entry["run"]["cost"]:
        return []
    is_measured = entry.get("measured", {}).get("cost_from") or any(
        step.get("measured_runs") for step in entry["steps"]
    )
    has_guessed_prices = any(row.is_guess for row in stated if row.key in ("input", "output"))
    has_sizes = any(not row.is_guess for row in stated if row.key.endswith("_tokens"))
    is_guess = has_guessed_prices or not (is_measured or has_sizes or "reads" in data.document.get("start", {}))
    return [StatedInput("", "", RUN_COST, show(entry["run"]["cost"], "money", data.currency), is_guess)]
