"""The providers, through Pydantic AI. Its retries are off and nothing is instrumented, so each request is ours."""

import asyncio
import json
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

import httpx2
from pydantic_ai import exceptions as errors
from pydantic_ai import messages
from pydantic_ai.direct import model_request
from pydantic_ai.models import Model, ModelRequestParameters
from pydantic_ai.tools import ToolDefinition

from advisor.trials.client import CallFailed, Client, Question, Usage
from advisor.trials.conversation import Reply, ToolCall
from advisor.trials.endpoints import Endpoint

TOO_LONG, FILTERED = "The case is too long for the model.", "A content filter refused the case."
_TOO_LONG = re.compile(r"context[ _](length|window|size)|(prompt|input) is too long|too many tokens|input token count")
_FILTERED = re.compile(r"content[ _]?(filter|policy|management)|invalid_prompt")
_A_QUOTATION = 16  # characters in a row
_QUERY = {
    "type": "object",
    "properties": {"query": {"type": "string", "description": "Words to look for"}},
    "required": ["query"],
}


@asynccontextmanager
async def connected(endpoints: dict[str, Endpoint], patience: float) -> AsyncIterator[dict[str, Client]]:
    limits = httpx2.Limits(max_connections=None, max_keepalive_connections=64)  # the budget's gate is the only queue
    async with httpx2.AsyncClient(timeout=httpx2.Timeout(patience + 5, connect=10), limits=limits) as http:
        for endpoint in endpoints.values():
            await _warm_up(endpoint)
        yield {name: ProviderClient(endpoint, http, patience) for name, endpoint in endpoints.items()}


async def _warm_up(endpoint: Endpoint) -> None:
    """The libraries load much on their first call, which would count as the model's wait. This one goes nowhere."""
    counts = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2, "input_tokens": 1, "output_tokens": 1}
    choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": "."}}
    body = {"id": "0", "model": "", "object": "chat.completion", "choices": [choice], "content": [], "usage": counts}
    nowhere = httpx2.MockTransport(lambda _: httpx2.Response(200, json=body))
    async with httpx2.AsyncClient(transport=nowhere, timeout=60) as http:
        with suppress(CallFailed):
            await ProviderClient(endpoint, http, 60).send(Question(".", ".", 1))


def _model(endpoint: Endpoint, http: httpx2.AsyncClient) -> Model:
    """Each library is slow to load, so only the one that is needed is."""
    if endpoint.kind == "anthropic":
        from anthropic import AsyncAnthropic
        from pydantic_ai.models.anthropic import AnthropicModel
        from pydantic_ai.providers.anthropic import AnthropicProvider

        anthropic = AsyncAnthropic(api_key=endpoint.key, base_url=endpoint.address, http_client=http, max_retries=0)
        return AnthropicModel(endpoint.model, provider=AnthropicProvider(anthropic_client=anthropic))
    if endpoint.kind == "google":
        from google.genai.types import HttpRetryOptions
        from pydantic_ai.models.google import GoogleModel
        from pydantic_ai.providers.google import GoogleProvider

        once = HttpRetryOptions(attempts=1)
        google = GoogleProvider(api_key=endpoint.key, base_url=endpoint.address, http_client=http, retry_options=once)
        return GoogleModel(endpoint.model, provider=google)

    from openai import AsyncOpenAI
    from pydantic_ai.models.openai import OpenAIChatModel, OpenAIResponsesModel
    from pydantic_ai.profiles.openai import OpenAIModelProfile
    from pydantic_ai.providers.openai import OpenAIProvider

    # With no key given, the library would send OpenAI's own to whatever address this is.
    client = AsyncOpenAI(api_key=endpoint.key or "none", base_url=endpoint.address, http_client=http, max_retries=0)
    provider = OpenAIProvider(openai_client=client)
    if endpoint.kind == "compatible":
        # The older name for the limit on output is the one that every such server knows.
        profile = OpenAIModelProfile(
            openai_chat_supports_max_completion_tokens=False, openai_chat_function_tools_require_reasoning_off=False
        )
        return OpenAIChatModel(endpoint.model, provider=provider, profile=profile)
    if (provider.model_profile(endpoint.model) or {}).get("openai_chat_function_tools_require_reasoning_off"):
        return OpenAIResponsesModel(endpoint.model, provider=provider, settings={"openai_store": False})  # type: ignore[arg-type]
    return OpenAIChatModel(endpoint.model, provider=provider)


class ProviderClient:
    def __init__(self, endpoint: Endpoint, http: httpx2.AsyncClient, patience: float) -> None:
        self.name, self.endpoint, self.patience = endpoint.model, endpoint, patience
        self.model = _model(endpoint, http)
        url = urlsplit(endpoint.address or "")
        in_address = [unquote(url.password or url.username or ""), *(value for _, value in parse_qsl(url.query))]
        self.secrets = list(filter(None, (endpoint.key, *in_address)))

    async def send(self, question: Question) -> tuple[Reply, Usage | None]:
        settings: Any = {"max_tokens": question.max_output_tokens}
        if question.is_cached and self.endpoint.kind == "anthropic":
            settings |= {"anthropic_cache_instructions": True, "anthropic_cache_messages": bool(question.tools)}
        tools = [
            ToolDefinition(name=tool.name, description=tool.description, parameters_json_schema=_QUERY)
            for tool in question.tools
        ]
        try:
            async with asyncio.timeout(self.patience):
                response = await model_request(
                    self.model,
                    _transcript(question),
                    model_settings=settings,
                    model_request_parameters=ModelRequestParameters(function_tools=tools),
                    instrument=False,
                )
        except errors.ModelHTTPError as error:
            if refusal := _refusal(error):
                return Reply(refusal=refusal), None
            raise self._status_failure(error, question) from None
        except Exception as error:  # a garbled reply can raise anything, from any of three libraries
            raise self._other_failure(error, question) from None
        return self._read(response)

    def _read(self, response: messages.ModelResponse) -> tuple[Reply, Usage | None]:
        used, is_filtered = response.usage, response.finish_reason == "content_filter"
        calls = tuple(
            ToolCall(call.tool_call_id, self._safe(call.tool_name), self._safe(call.args_as_json_str()))
            for call in response.tool_calls
        )
        reply = Reply(
            self._safe(response.text or "").strip(),
            calls,
            is_cut=response.finish_reason == "length",
            refusal=FILTERED if is_filtered else "",
            verbatim=self._safe(messages.ModelMessagesTypeAdapter.dump_json([response]).decode()) if calls else "",
        )
        lacks_output = used.output_tokens <= 0 and bool(reply.text or calls)
        if used.unmeasured_requests or used.input_tokens <= 0 or used.output_tokens < 0 or lacks_output:
            cause = f"{self.endpoint.place} replied with no usage, so its tokens can't be counted."
            raise CallFailed(cause, may_pass=True, may_be_billed=True)
        cached = min(max(used.cache_read_tokens, 0), used.input_tokens)
        written = min(max(used.cache_write_tokens, 0), used.input_tokens - cached)
        return reply, Usage(used.input_tokens, used.output_tokens, cached, written)

    def _status_failure(self, error: errors.ModelHTTPError, question: Question) -> CallFailed:
        status, place = error.status_code, self.endpoint.place
        if status in (401, 403):  # its own words may quote part of the key
            cause = f"{place} refused the key ({status}). Check {self.endpoint.key_variable}."
            return CallFailed(cause, ends_the_trial=True)
        if status == 402 or isinstance(error, errors.ModelQuotaExceededError):
            return CallFailed(f"{place} says that the account is out of credit ({status}).", ends_the_trial=True)
        if status == 404:
            return CallFailed(f"{place} knows no model {self.name} at that address (404).", ends_the_trial=True)
        return CallFailed(
            f"{place} answered {status}{self._own_words(error.body, question)}.",
            may_pass=status in (408, 409, 429) or status >= 500,
            may_be_billed=status in (408, 504, 524),  # a gateway gave up, and the model may not have
            retry_after=error.retry_after or _fraction((error.headers or {}).get("retry-after", "")),
        )

    def _other_failure(self, error: Exception, question: Question) -> CallFailed:
        place = self.endpoint.place
        if isinstance(error, errors.ModelConnectionError) and error.phase in ("pool", "connect"):
            return CallFailed(f"{place} can't be reached.", may_pass=True)
        if isinstance(error, errors.UserError | errors.ModelRequestRejectedError):  # nothing was sent
            cause = f"{self.name} can't take this call{self._own_words(str(error), question)}."
            return CallFailed(cause, ends_the_trial=True)
        if isinstance(error, TimeoutError | errors.ModelTimeoutError):
            cause = f"{place} did not answer within {self.patience:g} seconds."
        else:
            cause = f"The reply from {place} was cut off, or made no sense."
        return CallFailed(cause, may_pass=True, may_be_billed=True)

    def _own_words(self, body: Any, question: Question) -> str:
        """Left out when they quote the case, since a command's errors end up in logs."""
        while isinstance(body, dict):
            body = body.get("error") or body.get("message")
        if not isinstance(body, str):
            return ""
        for secret in self.secrets:
            body = body.replace(secret, "[key]")
        words = "".join(character for character in " ".join(body.split()) if character.isprintable())[:200]
        return f": {words.rstrip('.')}" if words and not _quotes(words, question) else ""

    def _safe(self, text: str) -> str:
        """Fit to store. A key as short as a word is a placeholder, and taking it out would spoil answers."""
        for secret in self.secrets:
            text = text.replace(secret, "[key]") if len(secret) >= 12 else text
        return text.replace("\x00", "").encode(errors="replace").decode()


def _quotes(words: str, question: Question) -> bool:
    results = (result for turn in question.turns for result in turn.results)
    sent = " ".join(" ".join([question.text, *results]).split())
    length = min(len(sent), _A_QUOTATION)
    return any(words[start : start + length] in sent for start in range(len(words) - length + 1))


def _fraction(seconds: str) -> float | None:
    """Some servers ask for a wait of 0.5, where the standard and the library know only whole seconds."""
    return float(seconds) if re.fullmatch(r"\d{1,9}\.\d+", seconds) else None


def _refusal(error: errors.ModelHTTPError) -> str:
    """Empty unless it is the case itself that was refused."""
    if isinstance(error, errors.ModelContextWindowExceededError) or error.status_code == 413:
        return TOO_LONG
    said = json.dumps(error.body, default=str).lower() if error.status_code in (400, 422) else ""
    return TOO_LONG if _TOO_LONG.search(said) else FILTERED if _FILTERED.search(said) else ""


def _transcript(question: Question) -> list[messages.ModelMessage]:
    opening = messages.ModelRequest(
        [messages.SystemPromptPart(question.system), messages.UserPromptPart(question.text)]
    )
    transcript: list[messages.ModelMessage] = [opening]
    for turn in question.turns:
        results = zip(turn.reply.tool_calls, turn.results, strict=True)
        transcript += messages.ModelMessagesTypeAdapter.validate_json(turn.reply.verbatim)
        transcript.append(messages.ModelRequest([messages.ToolReturnPart(c.name, text, c.id) for c, text in results]))
    return transcript
