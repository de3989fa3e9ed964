"""What a table's columns may hold, as far as their headers tell."""

import re
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache

from advisor.files.currencies import CURRENCIES, currencies_in, without_currency
from advisor.files.mapping import Vocabulary
from advisor.files.paths import plain_path
from advisor.files.records import OUTSIDE
from advisor.runlogs.count_rules import CACHE_BESIDE, ONLY_BY_NAME, READS_INSIDE, REASONING_BESIDE
from advisor.runlogs.outcomes import MEANINGS
from advisor.runlogs.usage_keys import Role, role_of

COLUMNS = {
    "run_id": "Run",
    "turn": "Turn number, in a row for each call",
    "turns": "Number of turns, in a row for each run",
    "input_tokens": "Input tokens",
    "output_tokens": "Output tokens",
    "cached_tokens": "Tokens read from the cache",
    "cache_write_tokens": "Tokens written to the cache",
    "cache_write_1h_tokens": "Of those, written for an hour",
    "reasoning_tokens": "Reasoning tokens",
    "total_tokens": "Total tokens",
    "cost": "Cost",
    "success": "Whether the run succeeded",
    "model": "Model",
    "tools": "Tools called, separated by semicolons",
    "time": "Start time",
    "requests": "Number of requests, in a row for each hour or day",
    "response_id": "Response id",
    "span_id": "Span id",
    "parent_id": "Parent span's id",
    "status": "Whether the call failed",
    "further_cost": "A further cost, to be added",
    "currency": "Currency",
    "cache_write_5m_tokens": "Tokens written to the cache for five minutes",
    "tool_tokens": "Tool tokens, beside the input",
    "tier": "Service tier",
}
CENTS = "cents"
VOCABULARY = Vocabulary(COLUMNS, {"cost": CURRENCIES | {CENTS: "US cents"}}, MEANINGS)
TEMPLATE_CSV = "run_id,turn,input_tokens,output_tokens,cached_tokens,cache_write_tokens,model,success\r\n"

# These name what a run works on, which may be a kind of task, or one that was run several times.
SUBJECTS = "taskid task taskname instanceid ticketid ticket caseid sampleid jobid"
LOOSE_OUTCOMES = "result status runstatus finalstatus taskstatus exitstatus verdict"
_SPELLINGS = {
    "run_id": "runid run runno runnumber traceid trace sessionid session conversationid conversation episodeid episode "
    f"threadid trajectoryid rootspanid {SUBJECTS}",
    "turn": "turn turnno turnnumber turnnum turnindex turnidx turnid step stepno stepnumber stepindex call callno "
    "callnumber callindex iteration sequence seq",
    "turns": "turns numturns nturns turncount numberofturns noofturns totalturns calls numcalls ncalls callcount "
    "apicalls llmcalls modelcalls totalcalls numberofcalls steps numsteps nsteps stepcount totalsteps iterations",
    "input_tokens": "inputtokens prompttokens tokensin intokens tokensinput tokensprompt totalinputtokens "
    "totalprompttokens inputtokenstotal inputtokencount prompttokencount promptcount input prompt in",
    "output_tokens": "outputtokens completiontokens tokensout outtokens tokensoutput tokenscompletion "
    "totaloutputtokens totalcompletiontokens outputtokenstotal outputtokencount completiontokencount responsetokens "
    "generatedtokens output completion out",
    "cached_tokens": "cachedtokens cachereadtokens cachereadinputtokens cachedinputtokens inputcachedtokens "
    "cachedprompttokens cachehittokens promptcachehittokens cachetokens tokenscached totalcachedtokens "
    "cachedcontenttokencount prompttokensdetailscachedtokens inputtokensdetailscachedtokens cacheread cachereads "
    "cachedinput cached",
    "cache_write_tokens": "cachewritetokens cachecreationtokens cachecreationinputtokens cachewriteinputtokens "
    "cachewrittentokens prompttokensdetailscachewritetokens inputtokensdetailscachewritetokens cachewrite cachewrites "
    "cachecreation",
    "reasoning_tokens": "reasoningtokens thinkingtokens",
    "total_tokens": "totaltokens tokens",
    "further_cost": "byokusageinference",
    "currency": "currency currencycode costcurrency",
    "requests": "requests nummodelrequests numrequests requestcount totalrequests apirequests numberofrequests",
    "status": "status statuscode",
    "day": "date day hour month week period bucket window interval usagedate usagedateutc dateutc hourutc periodstart "
    "bucketstart windowstart intervalstart startingat startdate",
    "success": "success succeeded successful issuccess resolved passed solved outcome pass correct iscorrect "
    "isresolved tasksuccess runsuccess runoutcome taskoutcome finaloutcome",
    "model": "model modelname modelid llm modelversion modelpermaslug mainmodel",
    "time": "starttime startedat timestamp createdat created time datetime starttimeunixnano ts",
    "tools": "tools toolnames toolname toolscalled toolsused calledtools usedtools toolcallnames toolcalls tool",
    "response_id": "responseid",
    "span_id": "spanid",
    "parent_id": "parentspanid parentid spanparents0",
}
_RANKS = {
    spelling.replace("tokens", "token"): (ours, rank)
    for ours, spellings in _SPELLINGS.items()
    for rank, spelling in reversed(list(enumerate(spellings.split())))
}
_BY_ROLE = {
    Role.INPUT: "input_tokens",
    Role.UNCACHED: "uncached_tokens",
    Role.OUTPUT: "output_tokens",
    Role.READ: "cached_tokens",
    Role.WRITTEN: "cache_write_tokens",
    Role.WRITTEN_5M: "cache_write_5m_tokens",
    Role.WRITTEN_1H: "cache_write_1h_tokens",
    Role.REASONING: "reasoning_tokens",
    Role.TOOL_INPUT: "tool_tokens",
    Role.TOTAL: "total_tokens",
    Role.TIER: "tier",
}
_LAST = 1000  # the rank of a header that is known only by its words
_COST = re.compile(
    "(total|estimated|est|response|instance|llm|api|model|call|run|billed|actual|calculated)*"
    "(costs?|spend|spent)(total|estimate|in|cents)*"
)
_OF_A_WHOLE_RUN = ("run_id", "model", "success", "day")  # and so may stand outside the records
_CONTENTS = re.compile(r"(^|\.)(span)?(inputs?|outputs?|arguments|args|content|expected|result|error)\.", re.IGNORECASE)


def squeezed(header: str) -> str:
    return re.sub(r"[\W_]", "", header[:200].lower())


def last_word(header: str) -> str:
    return squeezed(header.rpartition(".")[2])


def is_count(ours: str) -> bool:
    return ours.endswith("_tokens") or ours in ("turn", "turns", "requests")


def candidates(header: Sequence[str]) -> dict[str, list[int]]:
    """The positions that each of our columns could have, the likeliest first."""
    ranked = sorted((found[1], at, found[0]) for at, name in enumerate(header) if (found := _named(name[:200])))
    positions: dict[str, list[int]] = {}
    for _, at, ours in ranked:
        positions.setdefault(ours, []).append(at)
    if "input_tokens" not in positions and "uncached_tokens" in positions:
        positions["input_tokens"] = positions.pop("uncached_tokens")
    return positions


@lru_cache(maxsize=4096)
def _named(header: str) -> tuple[str, int] | None:
    """Our column and the spelling's rank. A path is known by as many of its last parts as make a name."""
    if (found := _spelled(header)) or "." not in header:
        return found
    parts = header.split(".")
    if any(part.lstrip("-").isdigit() for part in parts):  # one item of a list says nothing for the others
        return None
    endings = (".".join(parts[start:]) for start in range(1, len(parts)))
    found = next(filter(None, map(_spelled, endings)), None)
    if found and found[0] == "tools":  # deeper in a record, they are as likely to be the ones on offer
        return None
    if parts[0] == OUTSIDE:
        found = ("run_id", _LAST) if parts[-1] == "id" and len(parts) < 4 else found
        return found if found and found[0] in _OF_A_WHOLE_RUN and not _CONTENTS.search(header) else None
    if found and found[0].endswith("_tokens"):
        is_counted = re.search("tok|usage", header.lower()) and not re.search("cost|price|limit|max", header.lower())
        return found if is_counted else None
    return None if _CONTENTS.search(header) else found


def _spelled(header: str) -> tuple[str, int] | None:
    name = squeezed(header)
    bare = re.sub("^(genai)?usage(?!date)|^llmtokencount|^sumof", "", name).replace("tokens", "token")
    if bare in _RANKS:
        return _RANKS[bare]
    money = squeezed(without_currency(header))
    if _COST.fullmatch(money) or (money in ("", "total", "price") and currencies_in([header])):
        return "cost", 0
    ours = _BY_ROLE.get(role_of(name)) if re.search("token|cache(read|write|creation)|servicetier", name) else None
    return (ours, _LAST) if ours else None


def named_positions(header: Sequence[str], named: Mapping[str, str]) -> dict[str, int]:
    """Of the columns that a mapping names, those that this header has. Case and punctuation may differ."""
    found = {}
    for ours, theirs in named.items():
        exact = [at for at, name in enumerate(header) if theirs and name in (theirs, plain_path(theirs))]
        alike = (at for at, name in enumerate(header) if squeezed(name) == squeezed(theirs) != "")
        if positions := exact or (theirs and list(alike)):
            found[ours] = positions[0]
    return found


def recognise(header: Sequence[str], named: Mapping[str, str]) -> dict[str, int]:
    """Each of our columns' likeliest position, by the names alone."""
    return {ours: positions[0] for ours, positions in candidates(header).items()} | named_positions(header, named)


def has_counts(header: Sequence[str], named: Mapping[str, str]) -> bool:
    return is_enough(recognise(header, named))


def is_enough(found: Collection[str]) -> bool:
    return "input_tokens" in found and "output_tokens" in found


def doubtful(header: Sequence[str], used: Collection[int]) -> list[int]:
    """Unused columns that look as if they hold tokens which the bill depends on."""
    return [
        position
        for position, cell in enumerate(header)
        if position not in used
        and "tok" in cell.lower()
        and not cell.startswith(f"{OUTSIDE}.")
        and not _CONTENTS.search(cell)
        and Role.NO_BEARING not in (role_of(cell), role_of(last_word(cell)))
    ]


def habits(header: Sequence[str], found: Mapping[str, int]) -> int:
    """Those of the writer whose names the table has, as `count_rules` names them."""
    input_title, output_title, *cache = (
        last_word(header[found[key]]) if key in found else ""
        for key in ("input_tokens", "output_tokens", "cached_tokens", "cache_write_tokens")
    )
    found_habits = REASONING_BESIDE if "candidates" in output_title else 0
    if role_of(input_title) is Role.UNCACHED:
        return found_habits | CACHE_BESIDE
    if any(re.search("cache(read|creation|write)inputtoken", name) for name in cache):  # Anthropic's or Bedrock's
        if "prompt" in input_title:  # LiteLLM's
            return found_habits | READS_INSIDE
        if not re.search("total|genai", squeezed(header[found["input_tokens"]])):
            return found_habits | CACHE_BESIDE | ONLY_BY_NAME
    return found_habits


def spelled_columns(header: Sequence[str], spellings: Mapping[str, str]) -> dict[str, int]:
    """The position of each of our columns that the header has, under the earliest of its spellings."""
    names = [squeezed(cell) for cell in header]
    found = {ours: [names.index(word) for word in words.split() if word in names] for ours, words in spellings.items()}
    return {ours: positions[0] for ours, positions in found.items() if positions}
