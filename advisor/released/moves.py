"""Where the names of each released module are now. Every module is named from inside `advisor`."""

from typing import NamedTuple


class Move(NamedTuple):
    homes: list[str]  # the modules that hold its names now, searched in this order
    renamed: dict[str, str] = {}  # an old name, and the "module:name" that stands for it
    arguments: dict[str, str] = {}  # an old keyword of its functions, and the new one


_DRAFT = {"working": "draft"}
_PROBE = {"probe": "adjustable"}

MOVES = {
    "access": Move(["accounts.access"]),
    "assets": Move(["server.assets"]),
    "backup": Move(["server.backup"]),
    "backup_tables": Move(["server.database_copy"]),
    "charts.base": Move(
        ["charts.style", "charts.chart", "charts.options"],
        {"text": "charts.style:escaped", "apart": "charts.lines:spread_apart"},
    ),
    "charts.checks": Move(["charts.sections", "charts.votes"], arguments=_PROBE),
    "charts.costs": Move(["charts.monthly", "charts.payback"]),
    "charts.lines": Move([], {"marks": "charts.lines:upright_marks"}),
    "charts.loops": Move(["charts.turns", "charts.caps"], arguments=_PROBE),
    "charts.sensitivity": Move(["charts.tornado", "charts.volume"]),
    "charts.steps": Move(["charts.timeline"], arguments=_PROBE),
    "checks": Move(["server.system_checks"]),
    "core.actuals": Move(["core.analysis.actuals"]),
    "core.calls": Move(["core.document.calls"]),
    "core.cautions": Move(["core.report.cautions", "core.report.price_cautions"]),
    "core.comparison": Move(["core.pricing.comparison", "core.pricing.run"]),
    "core.counts": Move(["core.document.counts"]),
    "core.document": Move(["core.document.schema"]),
    "core.flips": Move(["core.analysis.flips"]),
    "core.headline": Move(
        ["core.report.headline", "core.report.flip_sentences", "core.document.shortlist"],
        {"DECIDING": "released.method:DECIDING"},
    ),
    "core.inputs": Move(["core.document.inputs"]),
    "core.meter": Move(["core.pricing.meter"]),
    "core.meter.bill": Move(["core.pricing.meter.bill"]),
    "core.meter.loops": Move(["core.pricing.meter.loops"]),
    "core.meter.replay": Move(["core.pricing.meter.replay"]),
    "core.meter.workflows": Move(["core.pricing.meter.workflows"]),
    "core.money": Move(
        ["core.pricing.money", "core.pricing.outcomes"],
        {
            "payback": "core.pricing.money:months_to_repay",
            "money": "core.pricing.money:option_costs",
            "by_hand": "core.pricing.money:without_a_system",
        },
    ),
    "core.paths": Move(["core.document.stated_numbers"]),
    "core.prices": Move(["core.document.prices"]),
    "core.probes": Move(
        ["core.analysis.adjustable_step", "core.analysis.caps", "core.analysis.timeline", "core.analysis.votes"],
        {"Probe": "released.method:Probe"},
    ),
    "core.recheck": Move(["core.analysis.recheck", "core.analysis.recheck.standing"]),
    "core.results": Move(["core.report.options", "core.report.ledger"]),
    "core.rule": Move(["core.questions.rule"]),
    "core.runs": Move(["core.document.runs"]),
    "core.sensitivity": Move(["core.analysis.sensitivity"]),
    "core.shapes": Move(["core.document.shapes"]),
    "core.starter": Move(
        ["drafts.first_options", "drafts.refreshing", "core.document.starting", "core.report.missing"],
        {"Plain": "drafts.draft:Draft"},
        arguments={"given": "draft"},
    ),
    "core.steps": Move(["core.document.steps"]),
    "core.tables": Move(["core.pricing.distributions", "core.pricing.percentiles"]),
    "core.token_estimate": Move(["core.document.token_estimate"]),
    "core.typed": Move(["core.document.typed_numbers"]),
    "core.uncertainty": Move(["core.analysis.uncertainty", "released.method"]),
    "core.verdict": Move(["core.questions.verdict"]),
    "core.wording": Move(["core.questions.wording", "core.report.objections"]),
    "data_folder": Move(["server.data_folder"]),
    "decision_file": Move(["drafts.decision_file"]),
    "diagrams": Move(["charts.diagrams"]),
    "differences": Move(["drafts.differences"]),
    "exports.workbook": Move(
        ["exports.workbook.lines", "exports.workbook.costs_sheet", "exports.workbook.record_sheet"]
    ),
    "file_names": Move(["exports.file_names"]),
    "forms.edits": Move(["released.live_edits", "services.live_edits", "forms.live"]),
    "forms.slots": Move([], {"Slot": "drafts.inputs:DraftInput", "slots_named": "drafts.inputs:inputs_named"}, _DRAFT),
    "forms.spelling": Move(["drafts.field_text"]),
    "forms.tables": Move(["forms.field_state", "forms.field_hints", "released.table_form"]),
    "health": Move(["server.health"]),
    "middleware": Move(["server.middleware", "server.storage_middleware"]),
    "models.decisions": Move(
        ["services.editing", "services.history"],
        {"checked": "models.decisions:check_draft", "parsed": "models.decisions:parse_draft"},
        _DRAFT,
    ),
    "models.records": Move(["records.search"]),
    "records.schema": Move(["released.result_models"]),
    "refusals": Move(
        ["server.unsaved", "server.storage_errors", "server.storage_middleware", "server.csrf", "released.htmx"],
        {"plain": "server.unsaved:text_response"},
    ),
    "runlogs.entries": Move(["runlogs.once"]),
    "runlogs.tables": Move(["runlogs.call_table"], {"Table": "runlogs.call_table:CallTableReader"}),
    "startup": Move(["server.startup"]),
    "stated": Move(["drafts.stated_inputs", "drafts.answers", "drafts.price_words"]),
    "structure": Move(["drafts.operations"], arguments=_DRAFT),
    "uploads": Move(["services.importing"]),
    "views.common": Move(["views.lookups", "views.responses", "views.results"]),
    "views.compare": Move(["views.task", "views.slides", "views.options"]),
    "views.explore": Move(["views.side_by_side", "forms.model_prices"]),
    "views.models": Move(["views.model_prices", "views.token_estimate"]),
    "working": Move(
        ["drafts.draft", "drafts.guesses"],
        {
            "Plain": "drafts.draft:Draft",
            "Place": "drafts.draft:DraftTable",
            "places": "drafts.draft:draft_tables",
            "place": "drafts.draft:find_table",
        },
        arguments=_DRAFT,
    ),
}
