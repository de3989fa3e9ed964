"""A call that names a route, and then that route's call."""

from advisor.core.document.shapes import Routing
from advisor.trials.conversation import Caller, Ending, Job
from advisor.trials.replies import bare, ending_of, has_words, plain


def labels(step: Routing) -> list[str]:
    return [route.name or f"Route {number}" for number, route in enumerate(step.routes, 1)]


def prompts(step: Routing, task: str) -> dict[str, str]:
    router = f"Say which kind of request this is. Reply with only one of these labels: {', '.join(labels(step))}."
    routes = {
        f"route_{number}": f"{task}\n\nThis request was sorted as: {route.name}." if route.name else task
        for number, route in enumerate(step.routes, 1)
    }
    return {"router": router, **routes}


async def run(step: Routing, job: Job, caller: Caller) -> Ending:
    label = await caller.ask("router", job.request, step.router_model)
    if label.refusal:
        return ending_of(label)
    position = _route_named(label.text, labels(step))
    return ending_of(await caller.ask(f"route_{position + 1}", job.text, step.routes[position].model))


def _route_named(text: str, names: list[str]) -> int:
    """The label itself, or else the one that the reply mentions first. An unknown label takes the first route."""
    said = plain(text)
    exact = [position for position, name in enumerate(names) if bare(name) == bare(text)]
    mentioned = [position for position, name in enumerate(names) if has_words(text, name)]
    return min(exact or mentioned, key=lambda at: (said.find(plain(names[at])), -len(names[at])), default=0)
