"""Tell what a table's columns hold from their headers."""

import re
from collections.abc import Mapping, Sequence

from advisor.runlogs.log import LogError

COLUMNS = {
    "run_id": "Run",
    "turn": "Turn number, in a row for each call",
    "turns": "Number of turns, in a row for each run",
    "input_tokens": "Input tokens",
    "output_tokens": "Output tokens",
    "cached_tokens": "Tokens read from the cache",
    "cache_write_tokens": "Tokens written to the cache",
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
    "success": "success succeeded successful issuccess resolved passed solved outcome",
    "model": "model modelname modelid llm",
    "time": "starttime startedat timestamp createdat created time datetime",
    "response_id": "responseid",
}
_RANKS = {
    spelling.replace("tokens", "token"): (ours, rank)
    for ours, spellings in _SPELLINGS.items()
    for rank, spelling in reversed(list(enumerate(spellings.split())))
}


class UnknownColumns(LogError):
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
        if found := _RANKS.get(bare):
            ranked[found[0]] = min(ranked.get(found[0], (found[1], position)), (found[1], position))
    theirs = {ours: names.index(squeezed(name)) for ours, name in chosen.items() if name and squeezed(name) in names}
    if not theirs:  # the choice was made for another file
        return {ours: position for ours, (_, position) in ranked.items()}
    kept = {ours: at for ours, (_, at) in ranked.items() if ours not in chosen and at not in theirs.values()}
    return kept | theirs


def is_enough(found: Mapping[str, int]) -> bool:
    return {"input_tokens", "output_tokens"} <= found.keys()


def doubtful(header: Sequence[str], found: Mapping[str, int]) -> list[int]:
    """Unused columns that look as if they hold tokens which the bill depends on."""
    wanted = ["reasoning", "thinking", "thought"]
    if "cached_tokens" not in found or "cache_write_tokens" not in found:
        wanted.append("cach")
    return [
        position
        for position, cell in enumerate(header)
        if position not in found.values() and re.search("|".join(wanted), cell.lower()) and "tok" in cell.lower()
    ]
