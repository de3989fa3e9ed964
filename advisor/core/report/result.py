"""The result of an assessment, described once.

It is a plain dict, which `advisor assess --json` prints and a revision stores. mypy holds the code to this description,
and the import of a record holds the file to it. A key marked "explored" is left out by `assess(explore=False)`.
One marked "method 2" is missing from a result that was stored under the first method: see `reading.py`.
"""

from typing import Annotated, Literal, NotRequired

from babel.numbers import is_currency
from pydantic import AfterValidator, Field
from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12

from advisor.core.document.shortlist import Deciding
from advisor.core.questions.rule import NEEDS
from advisor.core.questions.verdict import Shape, Verdict, known_word
from advisor.core.questions.wording import EXCLUSION_WORDS

Number = Annotated[float, Field(gt=-1e100, lt=1e100)]
Amount = Number | None  # None for "no price", "no ceiling" or "never"
Months = Annotated[list[Number], Field(min_length=1, max_length=1200)]
Interval = Annotated[list[Number], Field(min_length=2, max_length=2)] | None  # the 5th and 95th percentile


class RunResult(TypedDict):
    """Means for one task, unless named otherwise."""

    calls: Amount
    input_tokens: Amount
    output_tokens: Amount
    cost: Amount
    cost_p50: Amount
    cost_p95: Amount
    cost_max: Amount
    wait_seconds: Amount
    wait_p95_seconds: Amount
    summed_seconds: Amount
    handoff_share: Amount
    token_multiple: Amount
    month_at_ceiling: NotRequired[Amount]  # method 2, when it has a ceiling
    cost_over_life: NotRequired[Amount]  # method 2, when a price changes within the life. The month rests on it


class PriceChange(TypedDict):
    day: str
    cost: Amount  # of a run, from that day


class Monthly(TypedDict):
    model: Amount
    people: Amount
    errors: Amount
    fees: Amount
    upkeep: Amount
    lost: NotRequired[Amount]  # method 2: the value that a new product doesn't earn
    unused: NotRequired[Amount]  # method 3: the freed time that doesn't turn into money
    total: Amount
    cash: NotRequired[Amount]  # method 2: model and fees
    hours: NotRequired[Amount]  # method 2: people's time
    earned: NotRequired[Amount]  # method 2, when nobody does the task today
    net_earned: NotRequired[Amount]  # likewise: after its costs
    model_range: NotRequired[Interval]  # explored


class StepMonth(TypedDict):
    model: Amount
    hours_freed: Amount
    cost: Amount  # its model bill, the time that people still spend on its row, and the errors of both


class StepResult(TypedDict):
    """Each share is there only when it applies to the step."""

    shape: Shape
    capped_share: NotRequired[Amount]
    caught_share: NotRequired[Amount]
    false_flagged_share: NotRequired[Amount]
    flagged_share: NotRequired[Amount]
    reached_share: NotRequired[Amount]  # the tasks that a fallback is billed on
    measured_runs: NotRequired[int]
    is_replayed: NotRequired[bool]  # its log is priced with a change that nobody has measured
    does: NotRequired[str]  # in a pipeline, as are all below
    ruled_out: NotRequired[bool]
    build_hours: NotRequired[Number]
    handed_share: NotRequired[Amount]  # of the times that it runs, with its capped runs
    monthly: NotRequired[StepMonth]
    gain: NotRequired[Amount]  # over the life. Below 0, its row is better left to people


class BoardRow(TypedDict):
    name: str
    needs: Annotated[str, known_word(NEEDS.__contains__, "need")] | None
    share: Number
    minutes: Amount  # None until it is given
    hours: Amount  # this and the next are of a month by hand
    monthly: Amount


class BoardAdvice(TypedDict):
    """Of the most promising pipeline. Its sentences are empty unless some of it is worth building."""

    option: str
    sentence: str
    leave: list[str]  # the rows whose steps cost more than they save
    order: list[str]  # the others, by gain for each hour of build
    first: str  # what to build first, in words
    wins_once_trimmed: bool  # it is not the best, and would be without the steps to leave


class PeakLoad(TypedDict):
    """What the peak asks of one model in a minute, beside its limits."""

    model: str
    over: list[str]
    requests_per_minute: Amount
    requests_limit: Amount
    tokens_per_minute: Amount
    tokens_limit: Amount


class ExtraPayback(TypedDict):
    against: str
    months: Amount


class Band(TypedDict):
    """The 90% interval of the net saving so far, month by month."""

    months: Annotated[list[Number], Field(min_length=2)]
    low: list[Number]
    high: list[Number]


def _lines_up(band: Band) -> Band:
    if not len(band["months"]) == len(band["low"]) == len(band["high"]):
        raise ValueError("its lists differ in length")
    return band


class Calendar(TypedDict):
    """The lists have a number for each month of the life. None of them is discounted."""

    build_months: Number
    rollout_months: Number
    cost: Months  # with what the baseline still does
    cash: Months  # the model bills and fees in `cost`
    upkeep: Months  # likewise
    hours_freed: Months
    ahead: Months  # the savings so far, less the build
    ahead_later: list[Number]  # the same after the life, as far as a chart runs
    out_of_pocket: Number  # the furthest that it is ever behind, within the life


def _has_every_month(calendar: Calendar) -> Calendar:
    if len({len(calendar[key]) for key in ("cost", "cash", "upkeep", "hours_freed", "ahead")}) > 1:
        raise ValueError("its lists differ in length")
    return calendar


StoredCalendar = Annotated[Calendar, AfterValidator(_has_every_month)] | None  # None while it has no price


class WorstMonth(TypedDict):
    month: int
    cash: Number  # its model bills and fees stay under this in 19 draws of 20


class Crossover(TypedDict):
    month: Number  # the first by whose end `after` has cost less, over that life
    before: str
    after: str


class Pulled(TypedDict):
    """The lever that made a candidate."""

    name: Literal["caching", "batch", "together", "trim", "compact", "cap", "model", "cascade"]
    of: str  # the option that it changes
    of_what_runs: bool  # so its bill is being paid already


class Like(TypedDict):
    name: str
    ratio: Number  # of the two options' starting hours
    taken: dict[str, Amount]  # the value in use of each input that the option doesn't state


class ToWin(TypedDict):
    handoff_share: Amount
    sentence: str


class MeasuredResult(TypedDict):
    """What a pilot gave an option, and what that replaced."""

    name: str  # in the pilot's table
    cases: int
    is_check: bool
    cost_from: Literal["cost", "tokens", "cost and tokens"] | None
    typed_handoff_share: Amount
    typed_error_share: Amount


class OutdatedResult(TypedDict):
    """A pilot measured only an earlier design of the option."""

    cases: int
    changes: list[str]
    starting: dict[str, Number]  # by their inputs' keys, the shares that it measured and that nobody has typed over


class OptionResult(TypedDict):
    name: str
    id: NotRequired[str]  # method 3. Before that, an option was known by its name
    excluded: list[Annotated[str, known_word(EXCLUSION_WORDS.__contains__, "exclusion")]]
    build: Number
    saving: Amount
    payback_months: Annotated[float, Field(ge=0, allow_inf_nan=False)] | None
    lifetime: Amount
    gain: NotRequired[Amount]  # method 3: the baseline's lifetime less its own, which is its net present value
    calendar: NotRequired[StoredCalendar]  # method 3, for a candidate
    extra_payback: ExtraPayback
    run: RunResult
    monthly: Monthly
    steps: list[StepResult]
    rate_limits: list[PeakLoad]
    shapes: list[Shape]
    quote: bool
    ruled_out: bool
    confirmed: bool
    bounded: bool
    reference: NotRequired[bool]  # method 2, as are all down to `to_win`
    running: NotRequired[bool]
    in_field: NotRequired[bool]
    unconfirmed: NotRequired[list[Deciding]]
    like: NotRequired[Like | None]
    lever: NotRequired[Pulled]  # method 3
    hours_freed: NotRequired[Amount]
    good_share: NotRequired[Amount]
    cost_per_good_result: NotRequired[Amount]
    to_win: NotRequired[ToWin]  # every option but the best has it
    measured: NotRequired[MeasuredResult]  # when a pilot measured its design
    outdated: NotRequired[OutdatedResult]
    price_changes: NotRequired[list[PriceChange]]  # those within the life that change the cost of its run
    lifetime_earned: NotRequired[Amount]  # when nobody does the task today: after its costs and its build
    lifetime_earned_range: NotRequired[Interval]  # likewise, explored
    lifetime_range: NotRequired[Interval]  # explored
    gain_range: NotRequired[Interval]  # explored, method 3
    gain_without_growth: NotRequired[Amount]  # explored, for a candidate, when the volume changes
    worst_month: NotRequired[WorstMonth | None]  # explored, method 3; None unless it has a calendar
    chance_best: NotRequired[Amount]  # explored; None when the ranges were left out
    payback_range: NotRequired[Annotated[list[Amount], Field(min_length=2, max_length=2)] | None]  # explored, method 2
    saving_band: NotRequired[Annotated[Band, AfterValidator(_lines_up)] | None]  # explored


def _is_whole(entry: OptionResult) -> OptionResult:
    monthly = [amount for part, amount in entry["monthly"].items() if part != "model_range"]
    behind_it = [entry["run"]["cost"], entry["run"]["handoff_share"], *monthly]
    if entry["lifetime"] is not None and None in behind_it:
        raise ValueError("it has a lifetime cost, and not all the figures behind it")
    if entry["lifetime"] is None and not entry["excluded"]:
        raise ValueError("it has no price, and is not excluded")
    if entry["shapes"] != [step["shape"] for step in entry["steps"]] or not (entry["shapes"] or entry["quote"]):
        raise ValueError("its shapes are not those of its steps")
    return entry


class TodayResult(TypedDict):
    monthly: Number
    lifetime: Number
    hours: NotRequired[Number]  # method 2
    errors: NotRequired[Number]  # method 2: the part of `monthly` that people's errors cost
    gain: NotRequired[Amount]  # method 3
    calendar: NotRequired[StoredCalendar]  # method 3
    kind: NotRequired[Literal["by_hand", "nothing"]]  # method 2
    gain_range: NotRequired[Interval]  # explored, method 3
    lifetime_range: NotRequired[Interval]  # explored
    chance_best: NotRequired[Amount]  # explored; None when the ranges were left out


class Baseline(TypedDict):
    """What savings and payback are against."""

    name: str  # of the option that is running, or "today"
    monthly: Amount
    lifetime: Amount


class CloseCall(TypedDict):
    """What the margin gave up for a simpler option."""

    lowest: str
    forgone: Number
    build_avoided: Number


class FlipResult(TypedDict):
    input: str
    value: Number
    best: str
    stated: Number
    sentence: str
    plausible: NotRequired[bool]  # method 2: whether anyone could meet it
    surprise: NotRequired[Amount]  # method 2: 0 at the stated value, and 1 at the edge of the plausible


class Vote(TypedDict):
    flags_needed: int
    caught_share: Amount  # None when the pilot has no flawed case
    false_flagged_share: Amount  # None when it has no sound one


class PilotOption(TypedDict):
    """One option of a pilot's table. A check has `votes`, and any other the keys after it."""

    name: str
    cases: int
    tries: int  # the fewest of any case
    input_tokens: Amount  # this and the next three are means for a run, and None unless the table has them
    output_tokens: Amount
    dollars: Amount
    seconds: Amount
    votes: NotRequired[list[Vote]]
    right_share: NotRequired[Number]
    wrong_share: NotRequired[Number]
    handed_share: NotRequired[Number]
    right_range: NotRequired[Interval]
    wrong_range: NotRequired[Interval]
    handed_range: NotRequired[Interval]
    always_right: NotRequired[list[Number]]  # entry k is for k + 1 tries
    ever_right: NotRequired[list[Number]]


class PilotPair(TypedDict):
    """Two options on the same cases. One alone got a case right if it ever did, and the other never."""

    first: str
    second: str
    cases: int
    only_first: int
    only_second: int


class PilotSummary(TypedDict):
    """What `advisor pilot` prints, but for its warnings."""

    cases: int
    rows: int
    options: list[PilotOption]
    pairs: list[PilotPair]


class FurtherCases(TypedDict):
    cases: int
    worth: Number
    cost: Number


class BatchRows(TypedDict):
    """Those of one option in one batch."""

    name: str  # its option's, or else the one in the results
    is_placed: bool  # whether that is an option of the decision
    cases: int
    right_share: Amount  # None for a check
    design: str  # its shapes and models. Empty when the batch states none
    changes: list[str]  # to the option since. With any, the rows are not in use
    corrected: str  # what the team changed in the description, and said that these rows had measured


class BatchResult(TypedDict):
    source: str
    date: str
    note: str
    failures: Literal["wrong", "handed"] | None  # None when it has no plain failure
    pass_at: Amount
    options: list[BatchRows]


class PilotResult(PilotSummary):
    """Its summary leaves out the rows that measured an earlier design."""

    note: str
    failures: Literal["wrong", "handed"]  # handed only if every batch says so
    batches: NotRequired[list[BatchResult]]  # method 3
    untested: str | None  # `best`, when that is an option which the pilot didn't measure
    against: NotRequired[str | None]  # explored, as are all below. None when the pilot bears on no rival
    more_cases: NotRequired[int]
    worth: NotRequired[Number]
    cost: NotRequired[Number]
    lead: NotRequired[Amount]  # of the best over that rival, in lifetime cost
    deviation: NotRequired[Amount]
    further: NotRequired[list[FurtherCases]]
    sentence: NotRequired[str | None]  # None while a number that the answer needs is missing


class Wanted(TypedDict):
    """A number that the team has yet to give."""

    input: str
    words: str


class Headline(TypedDict):
    fits: str
    pays: str  # the recommendation, what it spends, why and the notes, as one paragraph
    verdict_option: str | None
    winner: str | None  # `best`, once it rests on the team's own numbers
    differs: bool
    break_even_hours: Amount
    worth_checking: NotRequired[str | None]  # only method 1 named one
    break_even_value: NotRequired[Amount]  # method 2, as are all below
    subject: NotRequired[str]  # whose figures to show: the winner, or until there is one the most promising option
    to_fill_in: NotRequired[list[Wanted]]
    recommendation: NotRequired[str]  # one sentence, which names the winner or says what to fill in
    spending: NotRequired[str | None]
    why: NotRequired[str | None]  # when the verdict and the money differ
    notes: NotRequired[list[str]]
    reason: NotRequired[str | None]  # method 3: the close call, or else `why`
    caveats: NotRequired[list[str]]  # method 3: the other notes and the warnings, the weightiest first
    leans: NotRequired[bool]  # method 3: whether "Go with" is not earned
    to_settle: NotRequired[Wanted | None]  # method 3: the number that it leans because of
    sureness: NotRequired[str | None]  # None unless explored
    likeliest_flip: NotRequired[FlipResult | None]  # None unless explored
    board: NotRequired[BoardAdvice]


class Findings(TypedDict):
    """The part of the result that the headline is written from."""

    title: str
    method_version: int
    currency: Annotated[str, known_word(is_currency, "currency")]
    per_month: Number
    life_months: Number
    horizon_months: Number
    verdict: Verdict
    today: TodayResult
    best: str
    warnings: list[str]
    options: list[Annotated[OptionResult, AfterValidator(_is_whole)]]
    baseline: NotRequired[Baseline]  # method 2, as are the next three
    counted_as: NotRequired[str]
    tie_margin: NotRequired[Number]
    close_call: NotRequired[CloseCall | None]
    crossovers: NotRequired[list[Crossover]]  # method 3
    discount_rate: NotRequired[Number]  # method 3
    pilot: NotRequired[PilotResult]  # when the decision has one
    board: NotRequired[list[BoardRow]]  # likewise
    has_ranges: NotRequired[bool]  # explored
    chance_cheapest: NotRequired[Number]  # explored, with a margin: how often `best` would win without one
    flips: NotRequired[list[FlipResult]]  # explored
    left_out: NotRequired[list[Literal["ranges", "flips"]]]  # explored, method 2: what there wasn't time for


class Result(Findings):
    headline: Headline


def is_explored(result: Result) -> bool:
    """Whether it has every key that the draws and the flips add, as a stored result must."""
    rows = [result["today"], *result["options"]]
    return (
        {"has_ranges", "flips"} <= result.keys()
        and all({"lifetime_range", "chance_best"} <= row.keys() for row in rows)
        and all("saving_band" in entry and "model_range" in entry["monthly"] for entry in result["options"])
    )


def has_a_shortlist(result: Result) -> bool:
    """Whether it has every key of the method that it names, which is the second or a later one."""
    of_method_3 = {"id", "gain", "calendar", "unused", "leans", "to_settle", "crossovers", "discount_rate"}
    of_method_3 |= {"gain_range", "worst_month"}

    def is_whole(part: object, keys: set[str]) -> bool:
        wanted = keys if result["method_version"] > 2 else keys - of_method_3
        return isinstance(part, dict) and wanted <= part.keys()

    where_they_apply = {"to_win", "lifetime_earned", "lifetime_earned_range", "measured", "outdated", "price_changes"}
    of_an_option = OptionResult.__optional_keys__ - where_they_apply - {"gain_without_growth", "lever"}
    return (
        is_whole(result, set(Result.__optional_keys__) - {"pilot", "board", "chance_cheapest"})
        and is_whole(
            result["headline"], set(Headline.__optional_keys__) - {"worth_checking", "board", "reason", "caveats"}
        )
        and is_whole(result["today"], set(TodayResult.__optional_keys__))
        and all(
            is_whole(entry, set(of_an_option) - ({"calendar"} if entry.get("reference") else set()))
            for entry in result["options"]
        )
        and all(is_whole(entry["monthly"], {"lost", "cash", "hours", "unused"}) for entry in result["options"])
    )


def option_named(result: Findings, name: str | None) -> OptionResult | None:
    return next((entry for entry in result["options"] if entry["name"] == name), None)
