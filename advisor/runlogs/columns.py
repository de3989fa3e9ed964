"""Tell what a table's columns hold from their headers."""

import re
from collections.abc import Mapping, Sequence

from advisor.files.errors import FileError
from advisor.runlogs.count_rules import CACHE_BESIDE, ONLY_BY_NAME, READS_INSIDE, REASONING_BESIDE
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
    "cost": "Cost, in dollars",
    "success": "Whether the run succeeded",
    "model": "Model",
    "time": "Start time",
    "response_id": "Response id",
}
TEMPLATE_CSV = "run_id,turn,input_tokens,output_tokens,cached_tokens,cache_write_tokens,model,success\r\n"

# Earlier spellings win when a table has several.
_SPELLINGS = {
    "run_id": "runid run runno runnumber traceid trace sessionid session conversationid conversation episodeid episode "
    "threadid trajectoryid taskid task instanceid ticketid",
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
    "cost": "costusd totalcostusd totalcost costtotal cost spend usd instancecost",
    "requests": "requests nummodelrequests numrequests requestcount totalrequests apirequests numberofrequests",
    "status": "status statuscode",
    "day": "date day month week period usagedateutc",
    "success": "success succeeded successful issuccess resolved passed solved outcome",
    "model": "model modelname modelid llm modelversion modelpermaslug",
    "time": "starttime startedat timestamp createdat created time datetime",
    "response_id": "responseid",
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


class UnknownColumns(FileError):
    """`headers` are for the page that maps them. The message leaves them out, since they may be a row of data."""

    def __init__(self, message: str, headers: list[str], found: dict[str, str]) -> None:
        super().__init__(message)
        self.headers, self.found = headers, found


def squeezed(header: str) -> str:
    return re.sub(r"[\W_]", "", header[:200].lower())


def recognise(header: Sequence[str], chosen: Mapping[str, str]) -> dict[str, int]:
    """Each of our columns' positions. `chosen` names a header for any of ours, or is empty for none."""
    ranked: dict[str, tuple[int, int]] = {}
    names = [squeezed(cell) for cell in header]
    for position, name in enumerate(names):
        bare = re.sub("^(genai)?usage|^llmtokencount|^sumof", "", name).replace("tokens", "token")
        if found := _RANKS.get(bare) or _by_its_words(name):
            ranked[found[0]] = min(ranked.get(found[0], (found[1], position)), (found[1], position))
    if "input_tokens" not in ranked and "uncached_tokens" in ranked:
        ranked["input_tokens"] = ranked.pop("uncached_tokens")
    theirs = {ours: names.index(squeezed(name)) for ours, name in chosen.items() if name and squeezed(name) in names}
    if not theirs:  # the choice was made for another file
        return {ours: position for ours, (_, position) in ranked.items()}
    kept = {ours: at for ours, (_, at) in ranked.items() if ours not in chosen and at not in theirs.values()}
    return kept | theirs


def _by_its_words(name: str) -> tuple[str, int] | None:
    ours = _BY_ROLE.get(role_of(name)) if re.search("token|cache(read|write|creation)|servicetier", name) else None
    return (ours, _LAST) if ours else None


def is_enough(found: Mapping[str, int]) -> bool:
    return {"input_tokens", "output_tokens"} <= found.keys()


def doubtful(header: Sequence[str], found: Mapping[str, int]) -> list[int]:
    """Unused columns that look as if they hold tokens which the bill depends on."""
    return [
        position
        for position, cell in enumerate(header)
        if position not in found.values() and "tok" in cell.lower() and role_of(cell) is not Role.NO_BEARING
    ]


def habits(header: Sequence[str], found: Mapping[str, int]) -> int:
    """Those of the writer whose names the table has, as `count_rules` names them."""
    input_title, output_title, *cache = (
        squeezed(header[found[key]]) if key in found else ""
        for key in ("input_tokens", "output_tokens", "cached_tokens", "cache_write_tokens")
    )
    found_habits = REASONING_BESIDE if "candidates" in output_title else 0
    if role_of(input_title) is Role.UNCACHED:
        return found_habits | CACHE_BESIDE
    if any(re.search("cache(read|creation|write)inputtoken", name) for name in cache):  # Anthropic's or Bedrock's
        if "prompt" in input_title:  # LiteLLM's
            return found_habits | READS_INSIDE
        if not re.search("total|genai", input_title):
            return found_habits | CACHE_BESIDE | ONLY_BY_NAME
    return found_habits


def spelled_columns(header: Sequence[str], spellings: Mapping[str, str]) -> dict[str, int]:
    """The position of each of our columns that the header has, under the earliest of its spellings."""
    names = [squeezed(cell) for cell in header]
    found = {ours: [names.index(word) for word in words.split() if word in names] for ours, words in spellings.items()}
    return {ours: positions[0] for ours, positions in found.items() if positions}
