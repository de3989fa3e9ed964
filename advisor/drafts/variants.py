"""Variants of a draft that are priced and never saved."""

from advisor.core.document.prices import NOT_LISTED
from advisor.core.document.shapes import STEP_CLASSES, Agent
from advisor.core.document.shortlist import with_those_they_follow
from advisor.core.questions.rule import OPEN
from advisor.drafts import batches, marks, pipelines
from advisor.drafts.draft import Draft, DraftTable, tables_of_kind
from advisor.drafts.first_options import add_missing_shapes, add_option, add_step, missing_shapes, new_option
from advisor.drafts.opening import frozen, opened
from advisor.drafts.resolved import resolved
from advisor.drafts.side_effects import discount_that_carries


def with_an_agent(draft: Draft) -> Draft:
    """The draft, if it has an agent. Or else a variant whose only option is a guessed agent with no cap."""
    if tables_of_kind(draft, Agent) and not draft.get("board"):
        return draft
    variant: Draft = opened(draft)
    if open_rows := [row for row in draft.get("board", []) if row.get("needs") == OPEN]:
        return _with_agents_in(variant, open_rows)
    variant["options"] = []
    (step,) = add_option(variant, ["agent"])["steps"]
    marks.keep_at_its_default(step, "max_turns")
    return variant


def _with_agents_in(variant: Draft, rows: list[Draft]) -> Draft:
    """The bill to accept is that of the open rows alone: of the team's agents there, or else of ones with no cap."""
    candidate, option = pipelines.leading(variant), new_option(variant, "An agent")
    for row in rows:
        own = pipelines.step_for(candidate, row) if candidate else None
        if own and own["shape"] == "agent":
            option.setdefault("steps", []).append(own)
        else:
            step = add_step(variant, option, "agent", last=True)
            step["does"] = row["name"]
            marks.keep_at_its_default(step, "max_turns")
    return variant | {"options": [option]}


def with_every_shape(draft: Draft) -> Draft:
    """For the ladder: the draft, with a reference for each shape that it lacks. That changes no advice."""
    if not missing_shapes(draft):
        return draft
    variant = opened(draft)
    add_missing_shapes(variant)
    return variant


def on_model(draft: Draft, option: DraftTable, model_id: str) -> Draft:
    """The option first, then those that its figures rest on. With a `model_id`, it runs on that catalogue model."""
    variant = frozen(batches.spelled_out(draft, resolved(draft)))  # our guesses rest on options that it leaves out
    own = variant["options"][option.path[1]]
    running = next((other for other in variant["options"] if other.get("running")), own)
    document = resolved(draft)
    needed = with_those_they_follow(
        document, [each for each in document.options if each.name in (own["name"], running["name"])]
    )
    variant["options"] = [own, *(other for other in variant["options"] if other is not own and other["name"] in needed)]
    if model_id:
        models = variant.get("models", {})
        variant["models"] = {
            name: {"catalogue": model_id}
            | discount_that_carries(model, model_id)
            | {key: model[key] for key in NOT_LISTED if key in model}
            for name, model in models.items()
        }
        if running is not own:
            _keep_on_todays_models(variant, running, models)
    return variant


def _keep_on_todays_models(variant: Draft, running: Draft, models: Draft) -> None:
    """Savings are against what runs today, at the prices that it has now."""

    def keep(table: Draft, key: str, name: str) -> None:
        table[key] = f"{name}, today"
        variant["models"][table[key]] = models[name]

    for design in batches.designs_of(variant, running["name"]):
        batches.rename_a_model(design, {name: f"{name}, today" for name in models})
    for step in running.get("steps", []):
        if STEP_CLASSES[step["shape"]].calls_a_model:
            keep(step, "model", step.get("model", "default"))
        for table, key in [(step, "router_model"), *((route, "model") for route in step.get("routes", []))]:
            if key in table:
                keep(table, key, table[key])
