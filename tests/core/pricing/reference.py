"""The method written out the slow way, one call at a time, to hold the core's closed forms against."""

import itertools
import math
from dataclasses import dataclass, field

SIZES = {
    "instruction_tokens": 1200,
    "request_tokens": 250,
    "context_tokens": 250,
    "answer_tokens": 250,
    "reasoning_tokens": 0,
    "brief_tokens": 300,
    "note_tokens": 100,
    "tool_schema_tokens": 800,
    "tool_result_tokens": 200,
}


@dataclass
class Outcome:
    chance: float
    calls: list = field(default_factory=list)  # of (input, output, cost, seconds)
    wait: float = 0
    tools: float = 0
    capped: bool = False

    @property
    def cost(self):
        return self.tools + sum(call[2] for call in self.calls)


def bill(model, taken, given, read=0, written=0):
    tier = model.get("long_context")
    rates = tier if tier and taken > tier["above"] else model
    cached = read * rates.get("cache_read", rates["input"]) + written * rates.get("cache_write", rates["input"])
    cost = ((taken - read - written) * rates["input"] + cached + given * rates["output"]) / 1e6
    return taken, given, cost, 0.5 + given / 60


def spread(counts):
    counts = counts if isinstance(counts, list) else [counts]
    return [(count, 1 / len(counts)) for count in counts]


def outcomes(task, model, step):
    S, X, C, O, thought, s, m, H, r = ((SIZES | task | step)[key] for key in SIZES)  # noqa: E741
    B, hit, warm, least = S + X + C, step.get("cache_hit"), step.get("warm_share", 0), model.get("cache_minimum", 0)
    tool_cost, tool_seconds = step.get("tool_cost", 0), step.get("tool_seconds", 0)

    def call(taken, given, instructions=S, share=warm):
        cached = instructions if hit is not None and instructions >= least else 0
        return bill(model, taken, given + thought, cached * share, cached * (1 - share))

    def loop(first):
        growth = m + r + thought * step.get("keep_reasoning", True)
        for turn in itertools.count():
            taken = first + growth * turn
            if hit is None or taken < least:
                yield bill(model, taken, m + thought)
                continue
            before, share = (taken - growth, hit) if turn else (S + H, warm)
            read = share * before * (before >= least)
            yield bill(model, taken, m + thought, read, taken - read)

    def run(chance, *stages, capped=False):
        wait = sum(max(each[3] for each in stage) for stage in stages)
        return Outcome(chance, [each for stage in stages for each in stage], wait + tool_seconds, tool_cost, capped)

    match step["shape"]:
        case "script":
            yield run(1)
        case "single_call":
            yield run(1, [call(B, O)])
        case "chaining":
            yield run(1, [call(B, m)], *[[call(B + m, m)]] * (step["links"] - 2), [call(B + m, O)])
        case "routing":
            for route in step["routes"]:
                yield run(route["share"], [call(s + X, 10, s)], [call(B, route.get("answer_tokens", O))])
        case "sectioning":
            merge = [[call(S + step["branches"] * m, O)]] * (step["merge"] == "model")
            yield run(1, [call(s + X + C, m, s)] * step["branches"], *merge)
        case "voting":
            yield run(step["voted_share"], [call(B, O)] * step["votes"])
            yield run(1 - step["voted_share"], [call(B, O)])
        case "evaluator":
            stages, reaching = [[call(B, O)], [call(s + O, m, s)]], 1
            for round_number in range(step["max_rounds"]):
                stages += [[call(B + O + m, O, S, hit or 0)], [call(s + O, m, s, hit or 0)]] * bool(round_number)
                yield run(reaching * step["pass_share"], *stages)
                reaching *= 1 - step["pass_share"]
            yield run(reaching, *stages, capped=True)
        case "orchestrator":
            for wanted, chance in spread(step["workers"]):
                workers, turns = min(wanted, step.get("max_workers", wanted)), step["worker_turns"]
                ends = [call(B, m)], [call(S + workers * m, O)]
                if turns == 1:
                    yield run(chance, ends[0], [call(B + m, m)] * workers, ends[1], capped=wanted > workers)
                    continue
                found = run(chance, *ends, *([turn] * workers for turn in itertools.islice(loop(B + m + H), turns)))
                found.tools, found.capped = tool_cost * turns * workers, wanted > workers
                found.wait += tool_seconds * (turns - 1)
                yield found
        case "agent":
            for wanted, chance in spread(step["turns"]):
                found = Outcome(chance)
                for turn in itertools.islice(loop(S + H + X), min(wanted, step.get("max_turns", wanted))):
                    too_long = turn[0] + turn[1] > model.get("context_window", math.inf)
                    if found.calls and (too_long or found.cost >= step.get("max_spend", math.inf) - 1e-9):
                        break
                    found.calls.append(turn)
                    found.tools += tool_cost
                    found.wait += turn[3] + tool_seconds
                found.capped = len(found.calls) < wanted
                yield found


def percentile(pairs, level):
    reached = 0
    for value, chance in sorted(pairs):
        if (reached := reached + chance) >= level - 1e-9:
            return value
    raise AssertionError("the chances don't sum to 1")


def run_figures(task, model, steps):
    tables = [
        [
            Outcome(each.chance * step["share"], each.calls, each.wait, each.tools, each.capped)
            for each in outcomes(task, model, step)
        ]
        + [Outcome(1 - step["share"])]
        for step in steps
    ]
    runs = [
        Outcome(
            math.prod(each.chance for each in combination),
            [call for each in combination for call in each.calls],
            sum(each.wait for each in combination),
            sum(each.tools for each in combination),
            any(each.capped for each in combination),
        )
        for combination in itertools.product(*tables)
    ]

    def mean(of):
        return sum(run.chance * of(run) for run in runs)

    return {
        "calls": mean(lambda run: len(run.calls)),
        "input_tokens": mean(lambda run: sum(call[0] for call in run.calls)),
        "output_tokens": mean(lambda run: sum(call[1] for call in run.calls)),
        "cost": mean(lambda run: run.cost),
        "cost_p50": percentile([(run.cost, run.chance) for run in runs], 0.5),
        "cost_p95": percentile([(run.cost, run.chance) for run in runs], 0.95),
        "wait_seconds": mean(lambda run: run.wait),
        "wait_p95_seconds": percentile([(run.wait, run.chance) for run in runs], 0.95),
        "summed_seconds": mean(lambda run: sum(call[3] for call in run.calls)),
        "handoff_share": mean(lambda run: run.capped),
    }
