"""Why a reply that was paid for is no result: it was cut, the server lost part of the case, or we can't read it."""

from advisor.core.document.token_estimate import estimate_tokens
from advisor.trials.client import CallFailed, Question, Usage
from advisor.trials.conversation import Reply
from advisor.trials.verdicts import is_unclear, passes

LEAST_WINDOW = 250  # no server cuts a prompt to less, so a smaller count has another cause


def fault_in(reply: Reply, used: Usage, question: Question, may_truncate: bool) -> CallFailed | None:
    """The words are the same for every case, so that a page can count them."""
    if reply.fault:
        return CallFailed(reply.fault, may_pass=True, may_be_billed=True)
    if may_truncate and _is_truncated(question, used):
        return CallFailed(
            "The server counted far fewer tokens than were sent, so it dropped part of the prompt. Give it a longer "
            "context. For Ollama, that is OLLAMA_CONTEXT_LENGTH."
        )
    if reply.refusal:
        return None
    if reply.is_cut:
        return CallFailed(_why_cut(used, question.max_output_tokens))
    verdict = question.verdict
    may_be_empty = verdict is not None and not verdict.is_required and not used.reasoning_tokens
    if not (reply.text or reply.tool_calls or may_be_empty):
        cause = "The reply was empty. Check the model's name, and the server's chat template and reasoning parser."
        return CallFailed(cause, may_pass=True, may_be_billed=True)
    if verdict and passes(reply.text) is None and (verdict.is_required or is_unclear(reply.text)):
        return CallFailed(
            f"A reply gave no clear verdict of PASS or {verdict.against}. Have its prompt ask for that word first, "
            "or use an abler model."
        )
    return None


def met_our_limit(used: Usage, limit: int) -> bool:
    return used.output_tokens >= 0.9 * limit


def _why_cut(used: Usage, limit: int) -> str:
    if met_our_limit(used, limit):
        return (
            f"A reply was cut at our limit of {limit:,} tokens, which counts its reasoning. Raise the longest reply "
            "(max_output_tokens), or lower the model's effort."
        )
    return (
        f"A reply was cut short of our limit (max_output_tokens) of {limit:,} tokens, so the server's context may be "
        "full. Give it a longer one. For Ollama, that is OLLAMA_CONTEXT_LENGTH."
    )


def _is_truncated(question: Question, used: Usage) -> bool:
    """A word is at least one token. For text without spaces, our estimate is halved, since it can run high."""
    if not LEAST_WINDOW <= used.input_tokens < question.most_input_tokens / 4:
        return False
    text = " ".join(question.texts)
    return used.input_tokens < 0.8 * max(len(text.split()), estimate_tokens(text) / 2)
