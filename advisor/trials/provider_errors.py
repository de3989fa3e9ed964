"""What a provider's error means: the case was refused, the call must be worded otherwise, or there is no result."""

import json
import re
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

from pydantic_ai import exceptions as errors

from advisor.trials.client import CallFailed, LimitTooHigh, Question, RateLimited
from advisor.trials.connecting import Dialect
from advisor.trials.endpoints import Endpoint, setting
from advisor.trials.known_providers import OWN_SERVER

TOO_LONG, FILTERED = "The case is too long for the model.", "A content filter refused the case."
_TOO_LONG = re.compile(r"context[ _](length|window|size)|(prompt|input) is too long|too many tokens|input token count")
_FILTERED = re.compile(r"content[ _]?(filter|policy|management)|invalid_prompt")
_MODERATED = re.compile(r"requires moderation|input was flagged|flagged_input")
_ABOVE_THE_QUOTA = re.compile(r"request too large.*(per min|\b[io]?tpm\b)")
_OUR_LIMIT = re.compile(
    r"max_?(completion_|output_?|new_)?tokens|maximum tokens you requested"
    r"|\d (in|for) the (completion|output)|\d output tokens"
)
_EXCEEDS = re.compile(r"too large|exceed|greater than|less than|at most|maximum|range|[<>]=? \d")
_INPUT = re.compile(r"(\d+) (?:in the messages|in your prompt|input tokens|of text input)|context limit: (\d+)")
_WINDOW = re.compile(r"context (?:length|window|size) (?:is|of) (?:only )?(\d+)|\d > (\d+)")
_A_QUOTATION = 16  # characters in a row
_AWS_SECRETS = ("AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN", "AWS_BEARER_TOKEN_BEDROCK")


def secrets_of(endpoint: Endpoint) -> list[str]:
    url = urlsplit(endpoint.address or "")
    in_address = [unquote(url.password or url.username or ""), *(value for _, value in parse_qsl(url.query))]
    keys = [endpoint.key] if endpoint.provider.has_a_key else map(setting, _AWS_SECRETS)
    return list(filter(None, (*keys, *in_address)))


def no_credentials(endpoint: Endpoint) -> CallFailed:
    """A library's own words may quote them."""
    cause = f"The credentials for {endpoint.provider.name} are missing or were refused. Check its variables."
    return CallFailed(cause, ends_the_trial=True)


@dataclass(frozen=True)
class ProviderError:
    error: Exception
    endpoint: Endpoint
    question: Question

    @property
    def status(self) -> int:
        return self.error.status_code if isinstance(self.error, errors.ModelHTTPError) else 0

    @property
    def said(self) -> str:
        return json.dumps(getattr(self.error, "body", ""), default=str).lower()

    def other_dialect(self, dialect: Dialect) -> Dialect:
        """The same one, unless the server says how it would take the call."""
        said = self.said if self.status in (400, 404, 422) else ""
        if "max_completion_tokens" in said and re.search("unsupported|not supported|instead", said):
            return replace(dialect, needs_max_completion_tokens=True)
        if re.search(r"v1/responses|responses api", said):
            return replace(dialect, needs_responses=True)
        if self.question.verdict and re.search(r"response_?format|schema|structured|grammar|output_?config", said):
            return replace(dialect, takes_a_schema=False)
        if "prompt_cache" in said:
            return replace(dialect, takes_cache_options=False)
        return dialect

    def refusal(self) -> str:
        """Empty unless it is the case itself that was refused."""
        if isinstance(self.error, errors.ContentFilterError) or (self.status == 403 and _MODERATED.search(self.said)):
            return FILTERED
        if self._is_above_the_quota() or self._is_our_limit():
            return ""
        if isinstance(self.error, errors.ModelContextWindowExceededError) or self.status == 413:
            return TOO_LONG
        said = self.said if self.status in (400, 422) else ""
        return TOO_LONG if _TOO_LONG.search(said) else FILTERED if _FILTERED.search(said) else ""

    def _is_above_the_quota(self) -> bool:
        """One call, with its limit on output, is larger than a whole minute's tokens. Waiting won't help."""
        return bool(_ABOVE_THE_QUOTA.search(self.said)) or (self.status == 413 and "rate_limit" in self.said)

    def _is_our_limit(self) -> bool:
        """The limit on output is too large for the window, unless the prompt would fill that by itself."""
        if self.status not in (400, 422) or not (_OUR_LIMIT.search(self.said) and _EXCEEDS.search(self.said)):
            return False
        taken, window = _INPUT.search(self.said), _WINDOW.search(self.said)
        return not (taken and window and int(taken[1] or taken[2]) >= int(window[1] or window[2]))

    def failure(self, patience: float) -> CallFailed:
        error, place = self.error, self.endpoint.place
        if isinstance(error, errors.ModelHTTPError):
            return self._status_failure(error)
        if isinstance(error, errors.ModelAuthenticationError) or type(error).__name__.endswith("CredentialsError"):
            return no_credentials(self.endpoint)
        if isinstance(error, errors.ModelConnectionError) and error.phase in ("pool", "connect"):
            return CallFailed(f"{place} can't be reached.", may_pass=True)
        if isinstance(error, errors.UserError | errors.ModelRequestRejectedError):  # nothing was sent
            cause = f"{self.endpoint.name} can't take this call{self._own_words(str(error))}."
            return CallFailed(cause, ends_the_trial=True)
        if isinstance(error, TimeoutError | errors.ModelTimeoutError):
            cause = f"{place} did not answer within {patience:g} seconds. Allow more for a call (timeout_seconds)."
        else:
            cause = f"The reply from {place} was cut off, or made no sense."
        return CallFailed(cause, may_pass=True, may_be_billed=True)

    def _status_failure(self, error: errors.ModelHTTPError) -> CallFailed:
        status, endpoint, place = error.status_code, self.endpoint, self.endpoint.place
        lower = "Lower the longest reply (max_output_tokens)"
        if status in (401, 403):  # its own words may quote part of the key
            if not endpoint.provider.has_a_key:
                cause = (
                    f"{place} refused the credentials ({status}). Check them, and that they may use {endpoint.name}."
                )
                return CallFailed(cause, ends_the_trial=True)
            return CallFailed(
                f"{place} refused the key ({status}). Check {endpoint.key_variable}.", ends_the_trial=True
            )
        if self._is_above_the_quota():
            return LimitTooHigh(
                f"One call is above your quota of tokens a minute at {place}. {lower}, or raise the quota."
            )
        if self._is_our_limit():
            return LimitTooHigh(f"{place} has no room for both prompt and reply. {lower}, or give it a longer context.")
        if status == 402 or isinstance(error, errors.ModelQuotaExceededError):
            return CallFailed(f"{place} says that the account is out of credit ({status}).", ends_the_trial=True)
        if status == 404 or isinstance(error, errors.ModelNotFoundError):
            key = "served_as" if endpoint.provider is OWN_SERVER else "deployment"
            cause = f"{place} can't call {endpoint.name} ({status}){self._own_words(error.body)}."
            return CallFailed(f"{cause} If it has another name there, give that as {key}.", ends_the_trial=True)
        retry_after = error.retry_after or _fraction((error.headers or {}).get("retry-after", ""))
        if status in (429, 529):
            cause = (
                f"{place} is limiting the rate of calls ({status}). A higher quota, or fewer calls at once, may help."
            )
            return RateLimited(cause, retry_after=retry_after)
        return CallFailed(
            f"{place} answered {status}{self._own_words(error.body)}.",
            may_pass=status in (408, 409) or status >= 500,
            may_be_billed=status in (408, 504, 524),  # a gateway gave up, and the model may not have
            retry_after=retry_after,
        )

    def _own_words(self, body: Any) -> str:
        """Left out when they quote the case, since a command's errors end up in logs."""
        while isinstance(body, dict):
            body = next(filter(None, map(body.get, ("error", "message", "Error", "Message"))), None)
        if not isinstance(body, str):
            return ""
        for secret in secrets_of(self.endpoint):
            body = body.replace(secret, "[key]")
        words = "".join(character for character in " ".join(body.split()) if character.isprintable())[:200]
        return f": {words.rstrip('.')}" if words and not _quotes(words, self.question) else ""


def _quotes(words: str, question: Question) -> bool:
    results = (result for turn in question.turns for result in turn.results)
    sent = " ".join(" ".join([question.text, *results]).split())
    length = min(len(sent), _A_QUOTATION)
    return any(words[start : start + length] in sent for start in range(len(words) - length + 1))


def _fraction(seconds: str) -> float | None:
    """Some servers ask for a wait of 0.5, where the standard and the library know only whole seconds."""
    return float(seconds) if re.fullmatch(r"\d{1,9}\.\d+", seconds) else None
