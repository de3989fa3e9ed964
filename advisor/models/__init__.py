from advisor.models.actuals import Actual, ActualChange
from advisor.models.decisions import Decision, Edit
from advisor.models.house import HouseDefaults
from advisor.models.mappings import RememberedMapping
from advisor.models.months import CalendarStep, Outturn
from advisor.models.records import Record, Revision, ShareLink
from advisor.models.rooms import Ballot, Guest, LateObjection, Room, Round
from advisor.models.stored_numbers import PilotNumbers, RunLog
from advisor.models.submissions import Submission
from advisor.models.trials import Trial, TrialCall, TrialCases, TrialCharge, TrialLimits, TrialRun
