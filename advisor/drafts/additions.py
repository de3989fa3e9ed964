"""The options that a team adds with one click, besides a shape: what it runs today, and a fallback for the misses."""

from advisor.core.resolving.evidence import OVERRUNS
from advisor.core.resolving.like import SCALED, TAKEN
from advisor.drafts import first_options, lenders, marks, page_state, quotes
from advisor.drafts.draft import KEY, Draft, add_keys
from advisor.drafts.shortlist import candidates

RUNNING_NAME = "Our current system"
RUNNING_VENDOR_NAME = "Our current vendor"
RESCUES = "0.3 to 0.7"  # nobody knows until it is tried
# The name of each fallback's option, and the shape of its step.
FALLBACKS = {"branch": ("One more branch", "script"), "agent_for_misses": ("An agent for the misses", "agent")}


def running_option(draft: Draft) -> Draft | None:
    return next((option for option in draft.get("options", []) if option.get("running")), None)


def add_running(draft: Draft, is_a_vendor: bool = False) -> Draft:
    """The option that runs today: the one that does or once did, or else a new quote or single call."""
    key = page_state.recall(draft, _topic(is_a_vendor), "")
    former = (option for option in draft.get("options", []) if option.get(KEY) == key)
    option = running_option(draft) or next(former, None)
    if option is None:
        first_options.fill_if_empty(draft)
        option = first_options.new_option(draft, RUNNING_VENDOR_NAME if is_a_vendor else RUNNING_NAME)
        draft.setdefault("options", []).insert(0, option)
        if is_a_vendor:
            quotes.await_fee(option, "fee_per_task")
        else:
            first_options.add_step(draft, option, "single_call")
    option.update(running=True, reference=False)
    add_keys(draft)
    return option


def stop_running(draft: Draft) -> None:
    """The option is set aside with its numbers, since with its build spent it would win for the wrong reason."""
    if option := running_option(draft):
        del option["running"]
        option["reference"] = True
        page_state.remember(draft, _topic(lenders.is_quote(option)), option[KEY])


def _topic(is_a_vendor: bool) -> str:
    return "vendor_that_ran" if is_a_vendor else "ran"


def fallback_base(draft: Draft) -> Draft | None:
    """The option whose misses a fallback takes: what runs today, or else the first candidate that has none."""
    bases = [
        option
        for option in candidates(draft)
        if option.get("steps")
        and not (lenders.is_quote(option) or lenders.is_pipeline(option))
        and all("rescues" not in step for step in option["steps"])
    ]
    lender = lenders.best_lender(draft)
    return min(bases, key=lambda option: (not option.get("running"), option is not lender), default=None)


def add_fallback(draft: Draft, name: str, shape: str) -> Draft:
    base = fallback_base(draft)
    if base is None:
        raise ValueError("A fallback takes the misses of another option. Put a shape on the shortlist first.")
    option, copied = first_options.new_option(draft, name), first_options.copied_from(base)
    option |= {"like": base.get("like", base["name"]), "based_on": lenders.lasting_id(base), "steps": copied["steps"]}
    own_numbers = (*TAKEN, OVERRUNS["handoff_share"]) if "like" in base else ()  # or else it takes them through `like`
    for key in (*quotes.TERMS, *own_numbers):
        if key in copied and key not in ("build_hours", "committed_months"):
            marks.state(option, key, copied[key], marks.origin_of(copied, key).mark)
    step = first_options.add_step(draft, option, shape, last=True)
    marks.state(step, "rescues", RESCUES, "guess")  # it is this share that makes a step a fallback
    draft["options"].append(option)
    add_keys(draft)
    lenders.start_from(draft, option, base, [key for key in TAKEN if key not in SCALED])
    return option
