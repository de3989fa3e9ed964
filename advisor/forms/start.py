"""The short start: the few numbers that a comparison rests on."""

from typing import Any

from crispy_forms.layout import Div

from advisor.core.display import percent
from advisor.core.document.board import Row, in_quotes
from advisor.core.document.kinds import USUAL_KIND
from advisor.core.document.prices import Model
from advisor.core.document.schema import Option
from advisor.core.document.shapes import Agent, Orchestrator, Voting
from advisor.core.document.starting import HANDOFF_SHARE, starting_hours
from advisor.core.document.steps import Step
from advisor.drafts import lenders, quotes
from advisor.drafts.draft import DraftTable, tables_of_kind, walk_of
from advisor.drafts.inputs import EARNS, READS_ALL, WHO, DraftInput, handoff_label, is_new, kind_of, worth_key
from advisor.drafts.pilots import piloted_options
from advisor.forms.live import LiveForm, Section, grid
from advisor.models import Decision
from advisor.services.live_edits import Edits


class TaskNumbers(LiveForm):
    """What the start asks about the task. It stays beside the comparison afterwards."""

    @property
    def is_voting(self) -> bool:
        return "voting" in (walk_of(self.draft).shapes or [])

    @property
    def has_a_board(self) -> bool:
        return bool(self.draft.get("board"))

    def task_sections(self) -> list[Section]:
        sections = [self.the_work(), self.today(), self.the_model()]
        if self.is_voting:
            sections.append(self.the_vote())
        return [section for section in sections if section]

    def part(self, title: str, names: list[Any], **values: Any) -> Section:
        return Section("compare/_part.html", grid(*names), title=title, **values)

    @property
    def candidates(self) -> list[DraftTable]:
        return [option for option in tables_of_kind(self.draft, Option) if not lenders.is_reference(option.table)]

    def steps_of_candidates(self, kind: type[Step]) -> list[DraftTable]:
        steps, positions = tables_of_kind(self.draft, kind), {option.path[1] for option in self.candidates}
        return [step for step in steps if step.path[1] in positions]

    def the_work(self) -> Section:
        kind = kind_of(self.draft)
        names = self.inputs("start", ["kind"], brief=True)
        size = (kind or USUAL_KIND).reads_into
        if not self.input(
            "task", size
        ).own.origin.is_the_teams:  # a typed size wins, so the answer would change nothing
            names += self.inputs("start", ["reads", "reads_in"], brief=True)
            self.reword(names[-1], "Counted in")
        names += self.inputs("task", ["per_month"], brief=True)
        if self.a_candidate_follows_the_turns():
            names += self.inputs("start", ["typical_turns"], brief=True)
            if self.input("task", "exchanges").is_stated:
                self.reword(names[-1], "Turns for a reply")
        growth, per = self.inputs("task", ["growth", "growth_per"], brief=True)
        self.reword(per, "Per")
        return self.part("The work", [*names, Div(growth, per, css_class="growth")], kind=kind, decision=self.decision)

    def a_candidate_follows_the_turns(self) -> bool:
        turns = [self.input(step, "turns") for step in self.steps_of_candidates(Agent)]
        turns += [self.input(step, "worker_turns") for step in self.steps_of_candidates(Orchestrator)]
        return any(each.own.origin.asked_as for each in turns)

    def today(self) -> Section:
        names = self.inputs("start", [WHO])
        if is_new(self.draft):
            names += self.inputs("task", [EARNS, worth_key(self.draft)], brief=True)
            uses_people = any({"review_share", "handoff_minutes"} & option.table.keys() for option in self.candidates)
            names += self.inputs("task", ["hourly_rate"] if uses_people else [], brief=True)
        elif self.has_a_board:
            names += self.inputs("task", ["hourly_rate"], brief=True)
        else:
            names += self.inputs("task", ["minutes_by_hand", "hourly_rate"], brief=True)
        if not self.is_voting:  # a vote's own part asks
            names += self.inputs("task", ["error_cost"], brief=True)
        return self.part("Today", names)

    def the_model(self) -> Section | None:
        models = tables_of_kind(self.draft, Model)
        if not models:
            return None
        main = next((model for model in models if model.path[1] == "default"), models[0])
        return self.part("The model", self.inputs(main, ["catalogue", "input", "output"], brief=True))

    def the_vote(self) -> Section:
        """What a voting verdict needs besides. A rate that the vote has of its own is edited there."""
        votes = [vote for vote in self.steps_of_candidates(Voting) if "rescues" not in vote.table]
        names = self.inputs("task", ["flaw_share", "error_cost"], brief=True)
        for key in ("catch_share", "false_flag_share"):
            none_follows = votes and all(self.input(vote, key).own.origin.is_stored for vote in votes)
            stays = none_follows or (votes and self.is_on_the_page(votes[0], key))
            names += self.inputs(votes[0] if stays else "start", [key], brief=True)
        if self.asks_for_missed_flaws():
            names += self.inputs("start", ["missed_by_hand_share"], brief=True)
        elif not is_new(self.draft):
            names += self.inputs("task", ["error_share_by_hand"], brief=True)
        return self.part("What the vote looks for", names)

    def asks_for_missed_flaws(self) -> bool:
        """Unless people's errors were typed outright, which the answer would then not change."""
        return not is_new(self.draft) and not self.input("task", "error_share_by_hand").own.origin.is_stored


class StartForm(TaskNumbers):
    """With the numbers that only the team knows, for the option that the headline is about."""

    def __init__(
        self, decision: Decision, edits: Edits, subject: str | None, asked: DraftInput | None, capped: dict[str, float]
    ) -> None:
        self.subject, self.asked = subject, asked
        super().__init__(decision, edits)
        for option in self.candidates:
            self.say_if_caps_decide(option, capped)

    def layout(self) -> list[Any]:
        parts = self.task_sections()
        parts += [
            self.running(option)
            for option in self.candidates
            if option.table.get("running") and not lenders.is_pipeline(option.table)
        ]
        to_build = [option for option in self.candidates if not option.table.get("running")]

        def rank(option: DraftTable) -> tuple[bool, bool]:
            # The option stays while it is typed in, even if that makes another the winner.
            return not self.is_on_the_page(option, "build_hours"), option.table["name"] != self.subject

        if self.has_a_board:  # the comparison has a line for each step
            parts.append(self.part("Building", self.inputs("task", ["builder_rate", "life_months"], brief=True)))
        elif to_build:
            parts.append(self.building(min(to_build, key=rank)))
        if self.asked and self.asked.name not in self.fields and "does" not in self.asked.owner.table:
            parts.append(self.one_more(self.asked))
        return parts

    def one_more(self, asked: DraftInput) -> Section:
        """What the headline asks for, where no other part has a field for it."""
        names = self.inputs(asked.owner, [asked.key])
        owner = f"model {asked.owner.path[1]}" if asked.owner.kind is Model else asked.owner.option_name
        owner = in_quotes(asked.owner.table["name"]) if asked.owner.kind is Row else owner
        return self.part(f"One more, for {owner}" if owner else "One more", names, is_the_teams=True)

    @property
    def errors_count(self) -> bool:
        return bool(self.draft.get("task", {}).get("error_cost")) or is_new(self.draft)

    def today(self) -> Section:
        section = super().today()
        if not self.is_voting:
            self.reword("task-error_cost", help_text="For one wrong result. 0 is an answer.")
            if self.errors_count and not is_new(self.draft):
                section.fields[0].extend(self.inputs("task", ["error_share_by_hand"], brief=True))
        return section

    def fees(self, option: DraftTable) -> list[str]:
        return self.quote(option) if quotes.way_of(option.table) != quotes.NO_FEES else []

    def running(self, option: DraftTable) -> Section:
        names = self.fees(option)
        if not lenders.is_quote(option.table):
            names += self.inputs(option, ["run_cost"])
            self.reword(names[-1], "Its cost for one task", "Last month's bill, over the tasks that it ran.")
        names += self.inputs(option, ["handoff_share"])
        self.reword(names[-1], "What it hands to a person", "They finish those by hand.")
        return self.part(option.table["name"], names)

    def building(self, option: DraftTable) -> Section:
        build, handoffs = self.inputs(option, ["build_hours", "handoff_share"])
        hours, kind = starting_hours(lenders.shapes_of(option.table)), kind_of(self.draft)
        if not lenders.is_quote(option.table) and not option.table.get("lever"):
            self.reword(build, help_text=f"A prototype is about {hours} hours. Add the integration and the tests.")
        usual = f"Tasks that it can't do. {percent(HANDOFF_SHARE)} is hopeful: benchmark agents fail 26% or more."
        if kind and kind.finished_rightly is not None:
            usual = f"Public benchmark agents finished {percent(kind.finished_rightly)} of such tasks rightly."
        self.reword(handoffs, handoff_label(self.draft), usual)
        names = [*self.fees(option), build, *self.inputs(option, ["build_months"], brief=True), handoffs]
        names += self.inputs(option, ["error_share"] if self.errors_count else [])
        names += self.inputs("task", ["builder_rate", "life_months"], brief=True)
        if not is_new(self.draft) and option.table["name"] not in piloted_options(self.draft):
            names += self.inputs(option, [READS_ALL])
        if self.input(option, "review_share").own.value:
            names += self.inputs(option, ["review_minutes"])
        verb = "Buying from" if lenders.is_quote(option.table) else "Building"
        return self.part(f"{verb} {option.table['name']}", names, is_the_teams=True)
