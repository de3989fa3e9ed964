"""A calendar priced month by month in the plainest way, for a task that people do and options with a known run cost."""

import math

STEPS = 400  # in a month, to average the share that is rolled out


def within_a_month(time):
    return min(max(time, 0), 1)


def has_fees(option):
    return any(key.startswith("fee_") for key in option)


def build_months(option):
    if option.get("running") or not option:
        return 0
    if "build_months" in option:
        return option["build_months"]
    work = option["build_hours"] / 160
    return max(min(work, math.sqrt(work)), 1 if has_fees(option) else 0)


def hours_for_a_task(task, option):
    """An empty option is doing it by hand."""
    return option.get("handoff_share", 1) * task["minutes_by_hand"] / 60


def share_taken(k, starts, rollout):
    if not rollout:
        return within_a_month(k - starts)
    middles = (k - 1 + (step + 0.5) / STEPS for step in range(STEPS))
    return sum(within_a_month((time - starts) / rollout) for time in middles) / STEPS


def way(task, option, baseline, tasks, parts, parts_under_contract):
    """The cost of each month, and its cash."""
    hours = hours_for_a_task(task, option)
    freed = max(hours_for_a_task(task, baseline) - hours, 0)
    for_a_task = (hours + (1 - task["freed_time_used"]) * freed) * task["hourly_rate"]
    fees = []
    for k, part in enumerate(parts_under_contract):
        seats = option.get("seats", 0) * option.get("fee_per_seat", 0) * growth(task) ** k
        finished = tasks[k] * (1 - option.get("handoff_share", 1))
        charged = max(finished - part * option.get("included_tasks", 0), 0) * option.get("fee_per_task", 0)
        due = part * (option.get("fee_per_month", 0) + seats) + tasks[k] * option.get("fee_per_attempt", 0) + charged
        fees.append(max(due, part * option.get("fee_minimum", 0)))
    first = next((k for k, part in enumerate(parts_under_contract) if part > 0), len(fees))
    for start in range(first, len(fees) - 11, 12):
        year = range(start, start + 12)
        in_service = sum(parts_under_contract[k] for k in year)
        shortfall = max(option.get("fee_minimum_per_year", 0) * in_service / 12 - sum(fees[k] for k in year), 0)
        for k in year:
            fees[k] += shortfall * parts_under_contract[k] / in_service if in_service else 0
    cash = [count * option.get("run_cost", 0) + fee for count, fee in zip(tasks, fees, strict=True)]
    upkeep = option.get("upkeep_per_month", 0)
    return [
        paid + count * for_a_task + part * upkeep for paid, count, part in zip(cash, tasks, parts, strict=True)
    ], cash


def growth(task):
    return (1 + task["growth"]) ** (1 if task["growth_per"] == "month" else 1 / 12)


def months(task, option, baseline, count):
    ks = range(1, count + 13)  # the last contract year runs on
    volumes = [task["per_month"] * growth(task) ** (k - 1) for k in ks]
    starts, rollout = build_months(option), 0 if option.get("running") else option.get("rollout_months", 0)
    taken = [share_taken(k, starts, rollout) if k < starts + rollout + 1 else 1 for k in ks]
    live = [within_a_month(k - starts) for k in ks]
    cost, cash = way(task, option, baseline, [v * t for v, t in zip(volumes, taken, strict=True)], live, live)
    if option is not baseline:
        old = [within_a_month(starts + rollout - (k - 1)) for k in ks]
        bound = [within_a_month(max(starts + rollout, baseline.get("committed_months", 0)) - (k - 1)) for k in ks]
        left = [v * (1 - t) for v, t in zip(volumes, taken, strict=True)]
        old_cost, old_cash = way(task, baseline, baseline, left, old, bound)
        cost, cash = ([a + b for a, b in zip(*pair, strict=True)] for pair in ((cost, old_cost), (cash, old_cash)))
    return cost[:count], cash[:count]


def figures(task, option, baseline):
    life, starts = task["life_months"], build_months(option)
    build = 0 if option.get("running") else option.get("build_hours", 0) * task["builder_rate"]
    cost, cash = months(task, option, baseline, 120)
    before, _ = months(task, baseline, baseline, 120)
    lifetime, position, ahead, payback = build, -build, [], None
    for k in range(1, 121):
        saved, live = before[k - 1] - cost[k - 1], within_a_month(k - starts)
        if k - 1 < life:
            live_inside = max(min(life, k) - max(starts, k - 1), 0)
            spent = before[k - 1] * min(life - (k - 1), 1) - (saved * live_inside / live if live else 0)
            lifetime += (cost[k - 1] if k <= life else spent) / (1 + task["discount_rate"]) ** (k / 12)
        if payback is None and saved > 1e-6 and position + saved >= 0:
            payback = k - live + live * max(-position, 0) / saved
        position += saved
        ahead.append(position)
    if payback is None and saved > 1e-6:
        payback = 120 - position / saved
    count = math.ceil(life)
    if payback is not None and payback <= life and ahead[count - 1] < 0:
        payback = None
    return {
        "lifetime": lifetime,
        "payback": payback,
        "cost": cost[:count],
        "cash": cash[:count],
        "ahead": ahead[:count],
    }
