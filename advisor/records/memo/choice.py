"""What each part of the memo reads of the option that was chosen."""

from advisor.core.display import about, show
from advisor.core.document.schema import TODAY
from advisor.core.pricing.comparison import Comparison
from advisor.core.report.calendar import calendar_result
from advisor.core.report.ledger import Ledger
from advisor.core.report.reading import baseline, gain_of, has_calendar, lacks_a_fee
from advisor.core.report.result import OptionResult
from advisor.records.basis import basis
from advisor.records.cash_case import CashCase
from advisor.records.data import RevisionData
from advisor.records.result_tables import lacks_task_numbers


class Choice:
    def __init__(self, data: RevisionData) -> None:
        self.data, self.result, self.entry = data, data.results, data.entry
        document = data.as_saved()
        self.task = document.task
        if self.entry and has_calendar(self.result) and "calendar" not in self.entry:  # none is stored for a reference
            flow = Comparison.of(document).flow(self.result["options"].index(self.entry))
            self.entry = {**self.entry, "calendar": calendar_result(flow, Ledger(None, ""), 0)}
        self.option = next((option for option in document.options if option.name == data.chosen), None)
        self.committed_months = sum(option.committed_months for option in document.options if option.running)
        self.figures = self.entry or self.result["today"]
        self.gain = gain_of(self.result, self.figures)
        self.case = self.case_of(self.entry)
        self.life = show(self.result["life_months"], "months")
        self.changes_nothing = data.chosen == baseline(self.result)["name"]
        self.replaces_a_system = baseline(self.result)["name"] != TODAY and not self.changes_nothing
        self.basis = basis(data)
        self.inputs = [*self.basis.get("The task", []), *self.basis.get(data.chosen, [])]

    @property
    def only_assists(self) -> bool:
        """A person still reads every result, as they do today."""
        option = self.option
        if self.result.get("board"):  # people still do some of its steps
            return False
        return bool(option and option.review_share == 1 and not option.handoff_share and not self.task.is_new)

    def case_of(self, entry: OptionResult | None) -> CashCase | None:
        """None while a missing number would make it look free."""
        if lacks_task_numbers(self.result) or (entry and lacks_a_fee(entry)):
            return None
        return CashCase.of(self.result, self.task, entry)

    def about(self, amount: float) -> str:
        return about(amount, self.data.currency)
