"""The decision as typed, validated data. Each input's label, unit, limits and default stand beside its key."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Annotated, Any, ClassVar, Self

from babel.numbers import is_currency
from pydantic import Field, PlainValidator, ValidationError, field_validator, model_validator

from advisor.core.document.board import CATCH_RATES, Row, check_the_rows, check_the_steps
from advisor.core.document.input_path import InputPath
from advisor.core.document.inputs import Input, Misfit, Table, nearest
from advisor.core.document.kinds import KINDS, WORDS_A_PAGE
from advisor.core.document.levers import LEVERS
from advisor.core.document.origins import InputTable
from advisor.core.document.pilot import Measured, Outdated, Pilot
from advisor.core.document.pilot_rows import PilotRows
from advisor.core.document.prices import Listing, Model
from advisor.core.document.runs import Runs
from advisor.core.document.shapes import STEP_CLASSES, AnyStep
from advisor.core.document.steps import Sizes, Step
from advisor.core.document.trial import Trial
from advisor.core.document.typed_numbers import LEAST_GROWTH, each_end, quoted
from advisor.core.figure import Num
from advisor.core.questions.rule import ANSWERS, QUESTIONS, Walk, walk

FORMAT = 1
MAX_OPTIONS, MAX_STEPS, MAX_MODELS = 200, 30, 50
TODAY = "today"
UNTITLED = "Untitled decision"
CHARGES = ("fee_per_task", "fee_per_attempt", "fee_per_month", "fee_per_seat")
MINIMUMS = ("fee_minimum", "fee_minimum_per_year")
FEES = (*CHARGES, *MINIMUMS)  # an option that states one of these is a vendor's

Path = tuple[str | int, ...]
NAME = Input("Name", "text", positive=True)
ANSWER = Input("Answer", "choice", choices=ANSWERS)
_LEVER = Input("Lever", "choice", choices=tuple(LEVERS))
NOTE = Input("Note", "prose")
_NOT_WITH_A_BOARD = {
    "minutes_by_hand": "whose rows have the minutes. Remove it",
    "today": "whose rows are steps that people do today. Remove one of them",
    "exchanges": "whose rows each run once. Remove it",
    "flaw_share": "whose steps have shares of errors in place of catch rates. Remove it",
}
_NOT_OF_A_PIPELINE = ("handoff_share", "handoff_minutes", "error_share", "like", "handoff_overrun", *CATCH_RATES)
_OVERRUN = Input("", "number", "Your own estimate is multiplied by it.", high=1e6, fixed=True, quiet=True)


class Task(Sizes):
    today: Annotated[str, Input("Without a system", "choice", choices=("by_hand", "nothing"))] = "by_hand"
    value_per_task: Annotated[Num, Input("Worth of a good result", "money", "When nobody does the task today.")] = None
    revenue_per_month: Annotated[
        Num, Input("Revenue a month", "money", "However much it is used. A failed result loses its share.")
    ] = None
    exchanges: Annotated[
        Num, Input("Exchanges", "count", "How often the person writes in one task.", low=1, high=50, quiet=True)
    ] = 1
    tie_margin: Annotated[
        Num, Input("Margin of a close call", "share", "Within it, the smaller build wins.", fixed=True, quiet=True)
    ] = 0
    per_month: Annotated[Num, Input("Tasks a month", "tasks")] = 0
    growth: Annotated[
        Num, Input("Growth", "growth", "Of the volume, from today. It may be negative.", low=LEAST_GROWTH, quiet=True)
    ] = 0
    growth_per: Annotated[str, Input("Growth is per", "choice", choices=("year", "month"))] = "year"
    discount_rate: Annotated[
        Num, Input("Discount rate", "share", "A year's. Finance often uses 8% to 16%.", quiet=True)
    ] = 0
    freed_time_used: Annotated[
        Num, Input("Freed time that becomes money", "share", "By hiring avoided, or other work done.", quiet=True)
    ] = 1
    minutes_by_hand: Annotated[Num, Input("Minutes by hand", "minutes", "For one task, as it is done today.")] = 0
    hourly_rate: Annotated[Num, Input("Hourly rate", "money", "Of the people who do or check the task.")] = 0
    builder_rate: Annotated[Num, Input("Builder's hourly rate", "money")] = 0
    life_months: Annotated[
        Num, Input("Compare over", "months", "From today, until it would be replaced.", positive=True)
    ] = 12
    error_cost: Annotated[Num, Input("Cost of an error", "money")] = 0
    error_share_by_hand: Annotated[
        Num, Input("Errors by hand", "share", "Of all tasks, the flaws that people miss included.")
    ] = 0
    flaw_share: Annotated[Num, Input("Tasks with a real flaw", "share")] = 0
    wait_limit_seconds: Annotated[Num, Input("Wait limit", "seconds", "Held against each option's p95 wait.")] = None
    peak_per_minute: Annotated[Num, Input("Peak tasks a minute", "tasks", "To check the rate limits.")] = None
    counted_as: Annotated[str, Input("Tasks are called", "text", "A plural, such as leads.", positive=True)] = "tasks"
    currency: Annotated[str, Input("Currency", "text", "A code such as EUR or JPY. No amount is converted.")] = "USD"
    dollar_rate: Annotated[
        Num, Input("Worth of one US dollar", "rate", "Model prices are in dollars.", positive=True, quiet=True)
    ] = 1

    @property
    def is_new(self) -> bool:
        """Nobody does the task today, so an option earns a value rather than saving a cost."""
        return self.today == "nothing"

    @property
    def has_a_worth(self) -> bool:
        return self.value_per_task is not None or self.revenue_per_month is not None

    @model_validator(mode="after")
    def _earns_in_one_way(self) -> Self:
        if self.value_per_task is not None and self.revenue_per_month is not None:
            raise Misfit("can't stand beside value_per_task. Remove one of them", "revenue_per_month")
        if self.revenue_per_month is not None and self.states("per_month") and not self.per_month:
            raise Misfit("must be above 0, since the revenue is shared out over the tasks", "per_month")
        return self

    @model_validator(mode="after")
    def _currency_has_a_rate(self) -> Self:
        self.__dict__["currency"] = self.currency.upper()
        if not is_currency(self.currency):
            raise Misfit(f"must be a currency code such as USD, EUR or JPY, and is {quoted(self.currency)}", "currency")
        if self.currency != "USD" and not self.states("dollar_rate"):
            raise Misfit(f"is needed: say how many {self.currency} one US dollar buys", "dollar_rate")
        if self.currency == "USD" and self.dollar_rate != 1:
            raise Misfit("must be 1 while the currency is USD", "dollar_rate")
        return self


class Start(InputTable):
    """What the pages ask once, for our guesses and every option's check to follow. In a file it changes no value."""

    kind: Annotated[str | None, Input("Kind of work", "choice", choices=tuple(KINDS))] = None
    reads: Annotated[Num, Input("One task reads", "number", "All that the model must take in.", high=1e6)] = None
    reads_in: Annotated[str, Input("Pages or words", "choice", choices=("pages", "words"))] = "pages"
    typical_turns: Annotated[Num, Input("Typical agent turns", "count", "Model calls in a usual run.", low=1)] = 8
    exact_turns: Annotated[bool, Input("Always exactly this many", "flag")] = False
    catch_share: Annotated[Num, Input("Flaws that one call catches", "share")] = None
    false_flag_share: Annotated[Num, Input("Sound tasks that one call flags", "share")] = None
    missed_by_hand_share: Annotated[Num, Input("Flaws that people miss", "share")] = None

    @property
    def words_read(self) -> Num:
        """None unless stated. A range stays a range."""
        if self.reads is None or self.reads_in == "words":
            return self.reads
        return each_end(self.reads, lambda pages: pages * WORDS_A_PAGE)


class Option(InputTable):
    name: Annotated[str, NAME]
    id: Annotated[str | None, PlainValidator(NAME.check)] = None
    based_on: Annotated[str | None, PlainValidator(NAME.check)] = None  # the id of the option whose steps it began with
    lever: Annotated[str | None, PlainValidator(_LEVER.check)] = (
        None  # how it changes that option, whose numbers it keeps
    )
    steps: list[Annotated[AnyStep, Field(discriminator="shape")]] = Field([], max_length=MAX_STEPS)
    build_hours: Annotated[Num, Input("Build", "hours")] = 0
    build_months: Annotated[Num, Input("Months until it is live", "months", "From today.")] = 0
    rollout_months: Annotated[
        Num, Input("Months of rollout", "months", "From its first task until it takes them all.", quiet=True)
    ] = 0
    handoff_share: Annotated[Num, Input("Handed to a person", "share", "Tasks that it can't do.")] = 0
    upkeep_per_month: Annotated[Num, Input("Upkeep a month", "money")] = 0
    handoff_minutes: Annotated[Num, Input("Minutes for a hand-off", "minutes", "As by hand, unless set.")] = None
    error_share: Annotated[
        Num,
        Input("Wrong results", "share", "Of the tasks that it finishes."),
    ] = 0
    review_share: Annotated[Num, Input("Results that a person reviews", "share")] = 0
    review_minutes: Annotated[Num, Input("Minutes for a review", "minutes")] = 0
    review_catch_share: Annotated[Num, Input("Errors that a review catches", "share")] = 0
    catch_share: Annotated[
        Num, Input("Flaws that it catches", "share", "As one more check, on all of it.", quiet=True)
    ] = 0
    false_flag_share: Annotated[Num, Input("Sound tasks that it flags", "share", quiet=True)] = 0
    handoff_includes_caps: Annotated[
        bool, Input("Its hand-offs include capped runs", "flag", "Or else those are handed off on top.")
    ] = False
    fee_per_task: Annotated[Num, Input("Fee for a finished task", "run_money")] = 0
    fee_minimum: Annotated[Num, Input("Minimum fee a month", "money")] = 0
    fee_per_attempt: Annotated[Num, Input("Fee for each task that it tries", "run_money", quiet=True)] = 0
    fee_per_month: Annotated[Num, Input("Flat fee a month", "money", quiet=True)] = 0
    seats: Annotated[Num, Input("Seats", "number", "They grow as the volume does.", quiet=True)] = 0
    fee_per_seat: Annotated[Num, Input("Fee for a seat a month", "money", quiet=True)] = 0
    included_tasks: Annotated[
        Num, Input("Tasks included a month", "tasks", "Finished ones, on which no fee is due.", quiet=True)
    ] = 0
    fee_minimum_per_year: Annotated[Num, Input("Yearly commitment", "money", quiet=True)] = 0
    committed_months: Annotated[
        Num, Input("Months left on its contract", "months", "Its fixed fees go on until then.", quiet=True)
    ] = 0
    reference: Annotated[bool | None, Input("For reference only", "flag", "It is priced, and never wins.")] = None
    like: Annotated[
        str | None, Input("Like", "text", "It takes what it doesn't state from this option.", positive=True)
    ] = None
    running: Annotated[bool, Input("It runs today", "flag", "Its build is spent, and savings are against it.")] = False
    run_cost: Annotated[Num, Input("Known cost of a run", "run_money", "In place of the one from its steps.")] = None
    ceiling_accepted_by: Annotated[str | None, Input("Who accepts its ceiling", "text")] = None
    build_overrun: Annotated[Num, replace(_OVERRUN, label="Track record on the build")] = 1
    handoff_overrun: Annotated[Num, replace(_OVERRUN, label="Track record on hand-offs")] = 1

    # No keys of a file: resolving sets one of them, from the pilot.
    measured: ClassVar[Measured | None] = None
    outdated: ClassVar[Outdated | None] = None

    @property
    def lasting_id(self) -> str:
        """What it is known by from one revision to the next, whatever it is called."""
        return self.id or self.name

    @property
    def is_set_aside(self) -> bool:
        return bool(self.reference) and not self.running

    @property
    def is_pipeline(self) -> bool:
        """Each of its steps does one row of the board. Any other option takes the whole job."""
        return bool(self.steps) and self.steps[0].does is not None

    @property
    def may_answer_differently(self) -> bool:
        """Than the option that its lever changes, so that no share of that one's vouches for it."""
        return self.lever is not None and LEVERS[self.lever].changes_answers

    @property
    def has_overruns(self) -> bool:
        return self.states("build_overrun") or self.states("handoff_overrun")

    @property
    def piloted(self) -> Measured | None:
        """What a pilot measured of how its tasks end. A check's pilot measures only that check."""
        return self.measured if self.measured and not self.measured.cases.is_check else None

    @model_validator(mode="after")
    def _does_something(self) -> Self:
        if self.name.casefold() == TODAY:
            raise Misfit("can't be 'today', which stands for doing the task by hand", "name")
        if not self.steps and not self.has_fees:
            raise Misfit("is missing: an option needs steps, or a vendor's fee, such as fee_per_task", "steps")
        return self

    @model_validator(mode="after")
    def _fallbacks_come_last(self) -> Self:
        for position, step in enumerate(self.steps):
            if step.is_fallback and step.check():
                message = "makes this step a fallback, and a fallback checks for no flaws. Remove its catch rates"
                raise Misfit(message, "steps", position, "rescues")
            if position and self.steps[position - 1].is_fallback and not step.is_fallback:
                message = "makes this step a fallback, so it must come after every step that isn't one"
                raise Misfit(message, "steps", position - 1, "rescues")
        return self

    @property
    def checks_for_flaws(self) -> bool:
        """On the whole of it, besides any check that a step makes."""
        return self.states("catch_share") or self.states("false_flag_share")

    @property
    def caps_are_inside(self) -> bool:
        """Whether the hand-off share in use was given with the capped runs in it. A log's are counted run by run."""
        return self.handoff_includes_caps and not any(
            step.logged_failures == "handed" and not step.is_fallback for step in self.steps
        )

    @property
    def has_fallback(self) -> bool:
        return any(step.is_fallback for step in self.steps)

    @property
    def models_used(self) -> set[str]:
        return {name for step in self.steps for name in step.models_used().values()}

    @property
    def has_fees(self) -> bool:
        return not self.__pydantic_fields_set__.isdisjoint(FEES)

    @property
    def shapes(self) -> list[str]:
        return [step.shape for step in self.steps]

    @property
    def is_quote(self) -> bool:
        """A vendor's quote has fees, and no steps but scripts, which state its wait."""
        return self.has_fees and set(self.shapes) <= {"script"} and not self.is_pipeline


class Document(Table):
    format: int
    title: Annotated[str, Input("Title", "text")] = UNTITLED
    example: Annotated[bool, Input("These numbers are an example", "flag")] = False
    reopened: Annotated[bool, Input("A changed answer has left a question open", "flag")] = False
    cost_accepted_by: Annotated[str | None, Input("Who accepts the open-ended bill", "text")] = None
    guesses: list[Annotated[str, Input("Guess", "prose")]] = Field([], max_length=20_000)
    answers: dict[str, Annotated[str, ANSWER]] = {}
    notes: dict[str, Annotated[str, NOTE]] = {}
    start: Start = Field(default_factory=Start)
    task: Task = Field(default_factory=Task)
    board: list[Row] = Field([], max_length=1000)  # see check_the_rows, which names the row
    models: dict[str, Model] = Field({}, max_length=MAX_MODELS)
    options: list[Option] = Field([], max_length=MAX_OPTIONS)
    pilot: Pilot | None = None
    trial: Trial | None = None

    is_fixed: ClassVar[bool] = False  # no key of a file: see `resolve.fixed`

    @property
    def walk(self) -> Walk:
        return walk(self.answers, [row.needs for row in self.board])

    def row_named(self, name: str | None) -> Row | None:
        return next((row for row in self.board if row.name == name), None)

    def is_beyond(self, step: Step) -> bool:
        """Whether it is a script, on a row that needs more than code."""
        row = None if step.calls_a_model else self.row_named(step.does)
        return row is not None and row.needs not in ("code", None)

    def rules_out(self, option: Option) -> bool:
        if option.is_pipeline:
            return any(map(self.is_beyond, option.steps))
        return not option.is_quote and self.walk.rules_out(option.shapes)

    def lender_of(self, option: Option) -> Option | None:
        """The option that this one is like."""
        return next((other for other in self.options if other.name == option.like), None) if option.like else None

    def base_of(self, option: Option) -> Option | None:
        others = (other for other in self.options if other.name != option.name) if option.based_on else ()
        return next((other for other in others if other.lasting_id == option.based_on), None)

    def changed_by_the_lever_of(self, option: Option) -> Option | None:
        return self.base_of(option) if option.lever else None

    @field_validator("answers", "notes", mode="before")
    @classmethod
    def _only_known_questions(cls, given: Any) -> Any:
        for key in given if isinstance(given, dict) else ():
            if key not in QUESTIONS:
                raise Misfit(f"is not a known question. {nearest(key, QUESTIONS, 'questions')}", key)
        return given

    @model_validator(mode="after")
    def _names_agree(self) -> Self:
        for name in self.models:
            try:
                NAME.check(name)
            except ValueError as error:
                raise Misfit(f"has a name that {error}", "models") from None
        seen, ids = set(), set()
        for index, option in enumerate(self.options):
            if option.name in seen:
                raise Misfit(f"is used twice: two options are called {quoted(option.name)}", "options", index, "name")
            if option.lasting_id in ids:
                raise Misfit(
                    f"is used twice: two options are known as {quoted(option.lasting_id)}", "options", index, "id"
                )
            seen.add(option.name)
            ids.add(option.lasting_id)
            for position, step in enumerate(option.steps):
                for path, name in step.models_used().items():
                    if name not in self.models:
                        hint = nearest(name, self.models, "models") if self.models else f"Add [models.{name}]"
                        message = f"is {quoted(name)}, an unknown model. {hint}"
                        raise Misfit(message, "options", index, "steps", position, *path)
        return self

    @model_validator(mode="after")
    def _fits_its_board(self) -> Self:
        check_the_rows(self.board)
        for key, cause in _NOT_WITH_A_BOARD.items() if self.board else ():
            if self.task.is_new if key == "today" else self.task.states(key):
                raise Misfit(f"can't stand beside a board, {cause}", "task", key)
        for index, option in enumerate(self.options):
            try:
                check_the_steps(option.steps, self.board)
            except Misfit as misfit:
                raise Misfit(str(misfit), "options", index, *misfit.path) from None
            for key in _NOT_OF_A_PIPELINE if option.is_pipeline else ():
                if option.states(key):
                    cause = (
                        f"Its steps, such as the one that does {quoted(option.steps[0].does)}, have their own numbers"
                    )
                    raise Misfit(f"can't be set on a pipeline. {cause}", "options", index, key)
        return self

    @model_validator(mode="after")
    def _one_is_running_at_most(self) -> Self:
        running = [index for index, option in enumerate(self.options) if option.running]
        if len(running) > 1:
            message = f"can be true of one option only, and {quoted(self.options[running[0]].name)} is running already"
            raise Misfit(message, "options", running[1], "running")
        return self

    def _has_an_original(self, option: Option) -> bool:
        """One lever may be pulled on top of another, as long as the first changed an option of its own."""
        changed: Option | None = option
        for _ in self.options:
            if changed is None or not changed.lever:
                return changed is not None
            changed = self.base_of(changed)
        return False

    @model_validator(mode="after")
    def _likes_can_be_followed(self) -> Self:
        by_name = {option.name: option for option in self.options}
        for index, option in enumerate(self.options):
            if option.like is not None and (cause := _cannot_follow(option, by_name)):
                raise Misfit(f"is {quoted(option.like)}, {cause}", "options", index, "like")
            if option.lever and (option.like or not self._has_an_original(option)):
                cause = "needs based_on, with the id or the name of the option that it changes, and no like"
                raise Misfit(cause, "options", index, "lever")
        return self


def _cannot_follow(option: Option, by_name: dict[str, Option]) -> str | None:
    source = by_name.get(str(option.like))
    if source is None:
        others = [name for name in by_name if name != option.name]
        return f"an unknown option. {nearest(str(option.like), others, 'other options')}"
    if source is option:
        return "which is this option itself"
    if source.like is not None:
        return f"which is itself like {quoted(source.like)}. Name an option that has numbers of its own"
    if source.is_pipeline:
        return "which is a pipeline, whose numbers are those of its steps. State this option's own"
    if not source.steps or not option.steps:
        return "but both options must have steps, and a vendor's quote has none"
    return None


def _no_pilots(name: str) -> PilotRows:
    raise ValueError(f"names the file {quoted(name)}, which isn't at hand")


@dataclass(frozen=True)
class Sources:
    """How to reach what a document only names. Each raises ValueError with the cause."""

    listing: Callable[[str, bool], Listing]  # a catalogue id, and whether batch prices are wanted
    runs: Callable[[str], Runs]
    currency: str = "USD"
    pilot: Callable[[str], PilotRows] = _no_pilots
    mapped: Callable[[dict[str, Any]], "Sources"] | None = None  # the same, reading files by a table's `mapping`


@dataclass(frozen=True)
class Problem:
    path: Path  # through the document's lists by position
    key: str  # the same place as people read it, such as options.Agent.steps.0.turns
    cause: str

    def __str__(self) -> str:
        text = f"{self.key} {self.cause}".strip()
        return text if text.endswith((".", "?")) else f"{text}."


class DocumentError(ValueError):
    def __init__(self, problems: list[Problem]) -> None:
        super().__init__("\n".join(map(str, problems[:20])))
        self.problems = problems


def stated_currency(given: dict[str, Any]) -> str:
    """Of a document as plain data, which need not be valid."""
    task = given.get("task")
    return str(task.get("currency", "USD") if isinstance(task, dict) else "USD").strip().upper()


def validate(given: Any, sources: Sources | None) -> Document:
    """What the document states, before `resolve.parse` fills in the rest. Raises DocumentError."""
    if not isinstance(given, dict):
        raise DocumentError([Problem((), "A decision", "must be a table of keys and values")])
    _check_format(given.get("format"))
    currency = stated_currency(given)
    sources = sources or NO_SOURCES
    try:
        return Document.model_validate(
            given, context=replace(sources, currency=currency if is_currency(currency) else "USD")
        )
    except ValidationError as error:
        raise DocumentError([_problem(given, found) for found in error.errors(include_url=False)]) from None


def refuse_impossible_steps(document: Document) -> None:
    """Of a resolved document, since a vote may take its catch rate from `[start]`. Raises DocumentError."""
    cause = (
        "can't hold together with catch_share and hidden_catch_share: the other flaws would have to be caught "
        "less than 0% or more than 100% of the time"
    )
    for index, option in enumerate(document.options):
        for position, step in enumerate(option.steps):
            if not step.is_possible():
                key = InputPath.option(option.name) / "steps" / position / "hidden_share"
                raise DocumentError([Problem(("options", index, *key.parts[2:]), str(key), cause)])


def _no_catalogue(model_id: str, batch: bool) -> Listing:
    raise Misfit("can't be looked up without a catalogue", "catalogue")


def _no_logs(name: str) -> Runs:
    raise ValueError(f"names the log {quoted(name)}, which isn't at hand")


NO_SOURCES = Sources(_no_catalogue, _no_logs)


def _check_format(stated: Any) -> None:
    if type(stated) is int and stated == FORMAT:
        return
    if type(stated) is int and stated > FORMAT:
        cause = f"is {quoted(stated)}, which is newer than the {FORMAT} that this version reads. Upgrade Shape Advisor"
    else:
        cause = f"is {'missing' if stated is None else quoted(stated)}. A decision file starts with format = {FORMAT}"
    raise DocumentError([Problem(("format",), "format", cause)])


def _problem(given: dict[str, Any], found: Any) -> Problem:
    path, kind, context = tuple(found["loc"]), found["type"], found.get("ctx", {})
    if len(path) > 4 and path[0] == "options" and path[2] == "steps":
        path = path[:4] + path[5:]  # pydantic puts the shape's name there
    if kind == "value_error":
        path, cause = path + getattr(context["error"], "path", ()), str(context["error"])
    elif kind == "union_tag_invalid":
        hint = nearest(context["tag"], STEP_CLASSES, "shapes")
        path, cause = (*path, "shape"), f"is {quoted(context['tag'])}, an unknown shape. {hint}"
    elif kind == "union_tag_not_found":
        path, cause = (*path, "shape"), f"is missing. {nearest('', STEP_CLASSES, 'shapes')}"
    elif kind == "too_long":
        cause = f"has too many entries: the limit is {context['max_length']:,}"
    else:
        cause = {
            "missing": "is missing",
            "too_short": "can't be empty",
            "list_type": "must be a list",
            "dict_type": "must be a table of keys and values",
            "model_attributes_type": "must be a table of keys and values",
        }.get(kind, f"is not valid: {found['msg']}")
    shown = list(path)
    if len(path) > 1 and path[0] in ("options", "board") and isinstance(table := given[path[0]][path[1]], dict):
        shown[1] = table["name"] if isinstance(table.get("name"), str) and table["name"].strip() else path[1]
        step = table["steps"][path[3]] if len(path) > 4 and path[2] == "steps" else None
        if isinstance(step, dict) and isinstance(step.get("does"), str) and quoted(step["does"]) not in cause:
            cause = f"{cause.rstrip('.')}. That is the step that does {quoted(step['does'])}"
    return Problem(path, ".".join(str(part)[:80] for part in shown), cause)
