"""Turn what a draft's pages remembered of its values into marks on those values. No value changes."""

from typing import Any

from django.db import migrations, models

Draft = dict[str, Any]


def mark(table: Draft, key: str, origin: str) -> None:
    table.setdefault("origins", {})[key] = origin


def mark_house_defaults(draft: Draft, house: Draft) -> None:
    pairs = [(draft.get("task", {}), house.get("task", {}))]
    for model in draft.get("models", {}).values():
        pairs += [
            (model, theirs) for theirs in house.get("models", []) if theirs.get("catalogue") == model.get("catalogue")
        ]
    for table, theirs in pairs:
        for key, value in theirs.items():
            if table.get(key) == value:
                mark(table, key, "house")


def mark_options(draft: Draft, memo: Draft) -> None:
    options, held = draft.get("options", []), memo.pop("held", [])
    scaled, bases = memo.pop("track_record", {}), memo.pop("bases", {})
    ids = {option["_key"]: option.get("id", option["name"]) for option in options}
    for option in options:
        for key in ("build_hours", "handoff_share"):
            if key in option and scaled.get(f"{option['_key']}-{key}") == option[key]:
                mark(option, key, "track_record")
        if base := ids.get(bases.get(option["_key"])):
            option["based_on"] = base
        for step in option.get("steps", []):
            for key in ("catch_share", "false_flag_share"):
                if key in step and f"{step['_key']}-{key}" in held:
                    mark(step, key, "typed")


def upgrade(draft: Draft, recorded_names: dict[str, str]) -> None:
    options = draft.get("options", [])
    for option in options:
        recorded = recorded_names.get(option["_key"])
        if recorded and all(other["name"] != recorded for other in options):
            option["id"] = recorded
    memo = draft.get("_memo", {})
    house, own_prices = memo.pop("house", {}), memo.pop("own_prices", {})
    mark_house_defaults(draft, house)
    if house.get("models"):
        memo["house_models"] = house["models"]
    mark_options(draft, memo)
    for model in draft.get("models", {}).values():
        if prices := own_prices.get(model["_key"]):
            model["_shelf"] = {"our own prices": {key: {"value": price, "mark": ""} for key, price in prices.items()}}


def recorded_name(chosen: str | None, drafts: list[Draft]) -> dict[str, str]:
    """By its key, the option that the record chose. It may have been renamed since. The latest draft comes first."""
    options = (option for draft in drafts for option in draft.get("options", []))
    return next(({option["_key"]: option["name"]} for option in options if option["name"] == chosen), {})


def upgrade_drafts(apps: Any, schema_editor: Any) -> None:
    alias = schema_editor.connection.alias
    decisions, records = (apps.get_model("advisor", name).objects.using(alias) for name in ("Decision", "Record"))
    records.update(estimated_handoffs=models.F("handoffs"))
    chosen = dict(records.values_list("decision_id", "chosen"))
    for pk in list(decisions.values_list("pk", flat=True)):
        decision = decisions.get(pk=pk)
        edits = list(decision.edits.order_by("-number"))
        drafts = [decision.draft, decision.draft_before_what_if, *(each for e in edits for each in (e.after, e.before))]
        drafts = [draft for draft in drafts if draft]
        names = recorded_name(chosen.get(pk), drafts)
        for draft in drafts:
            upgrade(draft, names)
        decision.save(update_fields=["draft", "draft_before_what_if"])
        for edit in edits:
            edit.save(update_fields=["before", "after"])


class Migration(migrations.Migration):
    dependencies = [
        ("advisor", "0013_drop_wrong_codes"),
    ]

    operations = [
        migrations.AddField(model_name="record", name="estimated_handoffs", field=models.FloatField(null=True)),
        migrations.RunPython(upgrade_drafts),
    ]
