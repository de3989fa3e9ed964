"""What the product says about each question and each shape."""

from dataclasses import dataclass


@dataclass(frozen=True)
class QuestionWords:
    text: str
    short: str
    why: str
    yes_example: str
    no_example: str
    yes_means: str
    no_means: str
    measure: str  # how to settle an unsure


QUESTION_WORDS = {
    "steps_knowable": QuestionWords(
        "Could you draw the steps before a request arrives?",
        "Steps can be drawn",
        "If you can draw them, code can pick the next step. That is cheaper to run and far easier to test.",
        "Every lead is looked up, scored and answered, in that order.",
        "Where you look next depends on what the last search turned up.",
        "The steps can be drawn in advance.",
        "The steps can't all be drawn in advance.",
        "Draw the steps, walk 20 real requests through the drawing, and count those that leave it.",
    ),
    "one_more_branch": QuestionWords(
        "Would one more branch cover most of what the drawing misses?",
        "One more branch covers it",
        "The cases that a drawing misses are often one case, many times over. A branch costs no tokens.",
        "Most misses are leads with no company name, and a domain search finds it.",
        "No two misses are alike.",
        "One more branch covers most of what the drawing misses.",
        "No one branch would cover what the drawing misses.",
        "Sort 20 requests that the drawing misses by cause, and see how many the biggest pile holds.",
    ),
    "needs_judgment": QuestionWords(
        "Does any step need judgment on text?",
        "Needs judgment",
        "A model earns its place only where a rule can't read the input or write the output.",
        "Someone has to read the message to tell what the sender wants.",
        "Fields are copied, compared and looked up.",
        "A step needs judgment on text.",
        "No step needs judgment on text.",
        "Write the rule in code, run it on 50 real inputs, and count those that it gets wrong.",
    ),
    "one_call_enough": QuestionWords(
        "Does one well-prompted call meet the bar?",
        "One call is enough",
        "One call with the right context is the price that every other shape has to beat.",
        "Given the lead and our notes, one prompt writes a reply that we would send.",
        "We tried a good prompt, and too many results fall short.",
        "One well-prompted call meets the bar.",
        "One call doesn't meet the bar.",
        "Run your best prompt on 50 real cases, and score the results against the bar.",
    ),
    "dependent_steps": QuestionWords(
        "Does a step need the previous step's answer?",
        "Steps depend on each other",
        "A chain gives each call one job, and lets code check the work between calls.",
        "Pull out the facts, then write the summary from them.",
        "All the work starts from the request itself.",
        "A step needs the previous step's answer.",
        "No step needs another's answer.",
        "Try 20 cases as one prompt and as two in a row, and compare the scores.",
    ),
    "input_kinds": QuestionWords(
        "Are the inputs different kinds of thing?",
        "Inputs come in kinds",
        "A router sends each kind to its own prompt, and easy kinds to a cheaper model.",
        "Refunds, bug reports and sales questions each need their own handling.",
        "One prompt suits every input.",
        "The inputs are different kinds of thing.",
        "The inputs are all of one kind.",
        "Label 100 inputs by kind, and see whether one prompt scores worse on any kind.",
    ),
    "independent_parts": QuestionWords(
        "Are there parts that need not see each other?",
        "Independent parts",
        "Such parts can run at once and be tested alone. That saves waiting, and no tokens.",
        "Security, style and licence checks each read the same change.",
        "Every part depends on the rest.",
        "There are parts that need not see each other.",
        "No parts can run apart.",
        "Run the parts separately on 20 cases, and look for results that contradict each other.",
    ),
    "noisy_verdict": QuestionWords(
        "Is there one costly yes/no call that varies between tries?",
        "A costly, noisy yes/no",
        "Asking several times cuts random errors, at several times the tokens.",
        "The same contract is flagged on one try and passed on the next.",
        "The answer is steady, or a wrong one costs little.",
        "One costly yes/no call varies between tries.",
        "No costly yes/no call varies between tries.",
        "Run 30 known cases five times each, and count those whose answer changes.",
    ),
    "written_bar": QuestionWords(
        "Is the bar written down, and easier to apply than to hit?",
        "A written bar",
        "A second call can improve a draft only if it can tell good from bad.",
        "A checklist says what a good translation must keep.",
        "We know good work when we see it.",
        "The bar is written down, and easier to apply than to hit.",
        "There is no written bar for a judge to apply.",
        "Have a model grade 30 drafts against the bar, and count how often you agree with it.",
    ),
    "needs_to_act": QuestionWords(
        "Must the model use tools and choose each step from what came back?",
        "The model must act",
        "Searching counts. If the model only has to split up the work, one plan at the start will do.",
        "It runs a query, reads the result, and decides what to try next.",
        "It can list the subtasks as soon as it sees the request.",
        "The model must use tools and choose each step from what came back.",
        "The model can plan the subtasks at the start.",
        "Watch a person do 10 tasks, and count those in which a result changed the plan.",
    ),
    "unbounded_cost_accepted": QuestionWords(
        "Does a named person accept a bill that can't be forecast?",
        "An open bill is accepted",
        "An agent resends its whole transcript each turn, so a long run costs far more than a typical one.",
        "The budget's owner has seen the runaway figure and agrees.",
        "Finance needs a ceiling.",
        "A named person accepts a bill that can't be forecast.",
        "Nobody accepts a bill that can't be forecast.",
        "Log the turns of 100 trial runs, and show the p95 and runaway bills to the budget's owner.",
    ),
}


@dataclass(frozen=True)
class ShapeWords:
    name: str
    family: str
    also_called: str
    picks_next_step: str
    buys: str
    fails: str
    tested: str
    safeguards: tuple[str, ...]
    bill_forecast: str
    wait_capped: str
    load_test_trusted: str
    runbook_in_advance: str
    build_hours: int  # our guess at building it alone, as the page of shapes shows it and a review starts with


_DRAWN = "The graph, drawn in advance"

SHAPE_WORDS = {
    "script": ShapeWords(
        name="Script",
        family="script",
        also_called="rules, plain automation",
        picks_next_step="The author",
        buys="No tokens, and the same output every time.",
        fails="It breaks on free text.",
        tested="Compare its output with the expected strings.",
        safeguards=("Test it by comparing strings.", "Send free text that it can't read to a person."),
        bill_forecast="Yes",
        wait_capped="Yes",
        load_test_trusted="Yes",
        runbook_in_advance="Yes",
        build_hours=8,
    ),
    "single_call": ShapeWords(
        name="Single call",
        family="workflow",
        also_called="one prompt, augmented model call",
        picks_next_step=_DRAWN,
        buys="Judgment at one known price. Every other shape has to beat it.",
        fails="It answers confidently when it lacks the facts.",
        tested="Score it on a fixed set of cases.",
        safeguards=("Keep a set of cases to score it on.", "Give it an exit to a person."),
        bill_forecast="Yes",
        wait_capped="Yes",
        load_test_trusted="Yes",
        runbook_in_advance="Yes",
        build_hours=16,
    ),
    "chaining": ShapeWords(
        name="Chaining",
        family="workflow",
        also_called="prompt chaining, pipeline",
        picks_next_step=_DRAWN,
        buys="Each step gets one job.",
        fails="An early mistake travels down the chain, and the waits add up.",
        tested="Test each link alone, then the whole chain.",
        safeguards=("Put a check in code between the links.", "Hold the summed waits against the time you have."),
        bill_forecast="Yes",
        wait_capped="Yes",
        load_test_trusted="Yes",
        runbook_in_advance="Yes",
        build_hours=24,
    ),
    "routing": ShapeWords(
        name="Routing",
        family="workflow",
        also_called="triage, classify and dispatch",
        picks_next_step="The graph, from a label that the model gives",
        buys="A cheaper or better prompt for each kind of input.",
        fails="A misrouted task gets a fluent answer to the wrong question.",
        tested="Count misroutes on labelled inputs, and test each route alone.",
        safeguards=("Add a fallback route.", "Measure the misroutes."),
        bill_forecast="Yes, from the mix of kinds",
        wait_capped="Yes",
        load_test_trusted="Yes, with a real mix",
        runbook_in_advance="Yes",
        build_hours=24,
    ),
    "sectioning": ShapeWords(
        name="Sectioning",
        family="workflow",
        also_called="parallelisation, fan-out, guardrails",
        picks_next_step=_DRAWN,
        buys="It waits only for the slowest part, and each part is tested alone.",
        fails="Tokens don't fall, and every added check holds more good work.",
        tested="Test each part alone, and count false blocks over all of them.",
        safeguards=(
            "Budget for every part's tokens: running at once saves none.",
            "Let all the guardrails finish before the write.",
            "Treat a missing result as a block.",
            "Measure false blocks, which compound.",
            "Use code for what code can check.",
            "Check the rate limits against the parallel calls.",
        ),
        bill_forecast="Yes",
        wait_capped="Yes",
        load_test_trusted="Yes",
        runbook_in_advance="Yes",
        build_hours=24,
    ),
    "voting": ShapeWords(
        name="Voting",
        family="workflow",
        also_called="parallelisation, self-consistency, ensemble",
        picks_next_step=_DRAWN,
        buys="Fewer random errors on one decision.",
        fails="The votes share blind spots, and each costs a full call.",
        tested="Count catches and false flags on known cases, at each threshold.",
        safeguards=(
            "Budget for the tokens of every vote.",
            "State the threshold.",
            "Vary the votes' instructions, since they share blind spots.",
            "Measure it on known cases.",
        ),
        bill_forecast="Yes",
        wait_capped="Yes",
        load_test_trusted="Yes",
        runbook_in_advance="Yes",
        build_hours=24,
    ),
    "evaluator": ShapeWords(
        name="Evaluator",
        family="workflow",
        also_called="evaluator-optimiser, reflection, critic loop",
        picks_next_step="The graph, from the judge's pass or fail",
        buys="A draft improved against a written bar.",
        fails="A judge that can't tell good from bad burns rounds for nothing.",
        tested="Compare the judge's marks with your own.",
        safeguards=("Cap the rounds.", "Stop when the judge can't tell."),
        bill_forecast="Yes, up to the round cap",
        wait_capped="Yes, by the round cap",
        load_test_trusted="Yes, with a real pass rate",
        runbook_in_advance="Yes",
        build_hours=24,
    ),
    "orchestrator": ShapeWords(
        name="Orchestrator-workers",
        family="agent-shaped",
        also_called="planner and workers, supervisor, subagents",
        picks_next_step="The model, once, within a cap",
        buys="The model picks the subtasks.",
        fails="A poor plan wastes every worker, and an uncapped one has no ceiling.",
        tested="Check the plans and the merged results on a set of cases.",
        safeguards=("Put a hard cap on the workers.", "Put a hard cap on each worker."),
        bill_forecast="Only its ceiling",
        wait_capped="Yes, by the caps",
        load_test_trusted="Only at the caps",
        runbook_in_advance="Partly",
        build_hours=60,
    ),
    "agent": ShapeWords(
        name="Agent",
        family="agent-shaped",
        also_called="autonomous agent, tool loop, ReAct",
        picks_next_step="The model, at every turn",
        buys="The cases that no graph can route.",
        fails="It loops, repeats an action, or runs long while its bill grows with the square of the turns.",
        tested="Judge outcomes over many runs, whatever path each took.",
        safeguards=(
            "Cap the turns and the spend.",
            "Decide where a capped run goes.",
            "Detect loops.",
            "Make every tool safe to call twice.",
            "Ask for approval before what can't be undone.",
            "Write tests that accept outcomes, not paths.",
            "Keep the trace of every run.",
        ),
        bill_forecast="No",
        wait_capped="Only by cutting runs off",
        load_test_trusted="No",
        runbook_in_advance="No",
        build_hours=80,
    ),
}

EXCLUSION_WORDS = {
    "cost_not_accepted": "open bill not accepted",
    "too_slow": "too slow",
    "context_overflow": "doesn't fit the context window",
    "no_price": "no price",
}
RULED_OUT_WORDS = "can't do this task"
PARTLY_ABLE_WORDS = "does part of the task"  # of a ruled-out option that the team has kept on its shortlist
UNACCEPTED_CEILING_WORDS = "ceiling not accepted"
BY_HAND_NAME = "By hand, as today"
NOT_BUILT_NAME = "Not building it"
QUOTE_NAME = "Vendor's quote"


def shapes_name(shapes: list[str]) -> str:
    """Such as "Routing + chaining"."""
    return " + ".join(SHAPE_WORDS[shape].name for shape in shapes).capitalize()


VENDOR_SAFEGUARDS = (
    "Try it on your own cases before you sign.",
    "Agree in writing what counts as a finished task, and what it may do without a person.",
)


@dataclass(frozen=True)
class NeedsWords:
    """One answer to what a row of a board needs."""

    name: str
    asks: str
    example: str


NEEDS_WORDS = {
    "code": NeedsWords(
        "Only code", "The input is structured, and the output is fixed.", "looking up an order by its number."
    ),
    "judgment": NeedsWords("Judgment on text", "Someone must read or write, and then it is done.", "sorting an email."),
    "open": NeedsWords(
        "Open-ended digging",
        "Each move depends on the last result, in a way that you can't list.",
        "finding out why two amounts differ.",
    ),
    "person": NeedsWords("A person", "A person must do it, whatever a model could.", "approving a refund."),
}


def picker_name(shape: str) -> str:
    """Of a shape, or of a person."""
    return SHAPE_WORDS[shape].name if shape in SHAPE_WORDS else "Person"
