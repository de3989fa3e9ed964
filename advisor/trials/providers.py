"""One call to a provider, through Pydantic AI. Its retries are off and nothing is instrumented."""

import asyncio
import re
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from contextvars import ContextVar
from dataclasses import replace
from typing import Any

import anyio.to_thread
import httpx2
from pydantic_ai import messages
from pydantic_ai.direct import model_request
from pydantic_ai.exceptions import UserError
from pydantic_ai.models import Model, ModelRequestParameters
from pydantic_ai.output import OutputObjectDefinition
from pydantic_ai.tools import ToolDefinition

from advisor.core.document.token_estimate import estimate_tokens
from advisor.core.document.trial import Trial
from advisor.trials.client import CallFailed, Client, Question, Usage
from advisor.trials.connecting import MOST_CONNECTIONS, Dialect, model_of, provider_of
from advisor.trials.conversation import Reply, ToolCall
from advisor.trials.endpoints import Endpoint
from advisor.trials.provider_errors import FILTERED, ProviderError, no_credentials, secrets_of
from advisor.trials.provider_usage import billed_usage
from advisor.trials.refusal import TrialRefused

_QUERY = {
    "type": "object",
    "properties": {"query": {"type": "string", "description": "Words to look for"}},
    "required": ["query"],
}
# Servers' own words for an ending, which Pydantic AI passes on without a meaning.
_BROKEN_OFF = re.compile(r"error|abort|cancel|fail|interrupt|insufficient|timeout|^other$")
_CUT = re.compile(r"length|max_.*tokens|context")
_FILTERED = re.compile(r"filter|guardrail|sensitive|safety")
_WARMED_UP = ("compatible", "openai", "azure", "anthropic", "google", "openrouter", "deepseek", "mistral")
_usage_as_sent: ContextVar[dict[str, Any]] = ContextVar("usage_as_sent")


@asynccontextmanager
async def connected(endpoints: dict[str, Endpoint], settings: Trial) -> AsyncIterator[dict[str, Client]]:
    """Raises TrialRefused."""
    # The budget's gate is the only queue, and each call keeps its own time.
    anyio.to_thread.current_default_thread_limiter().total_tokens = MOST_CONNECTIONS
    limits = httpx2.Limits(max_connections=None, max_keepalive_connections=64)
    timeout = httpx2.Timeout(settings.patience(10**6) + 5, connect=10)
    async with AsyncExitStack() as stack:
        http = httpx2.AsyncClient(timeout=timeout, limits=limits, event_hooks={"response": [_keep_usage]})
        await stack.enter_async_context(http)
        clients: dict[str, Client] = {}
        for name, endpoint in endpoints.items():
            try:
                provider = await asyncio.to_thread(provider_of, endpoint, http)
            except UserError as error:  # it names a variable that is missing
                raise TrialRefused(f"{endpoint.provider.name} is not set up. {error}") from None
            except Exception:  # each cloud's library has errors of its own
                raise TrialRefused(str(no_credentials(endpoint))) from None
            await stack.enter_async_context(provider)
            await _warm_up(endpoint, settings)
            clients[name] = ProviderClient(endpoint, provider, settings)
        yield clients


async def _warm_up(endpoint: Endpoint, settings: Trial) -> None:
    """The libraries load much on their first call, which would count as the model's wait. This one goes nowhere."""
    if endpoint.provider.kind not in _WARMED_UP or not endpoint.provider.has_a_key:  # it may not use the client given
        return
    counts = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2, "input_tokens": 1, "output_tokens": 1}
    choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": "."}}
    body = {"id": "0", "model": "", "object": "chat.completion", "choices": [choice], "content": [], "usage": counts}
    nowhere = httpx2.MockTransport(lambda _: httpx2.Response(200, json=body))
    async with httpx2.AsyncClient(transport=nowhere, timeout=60) as http:
        with suppress(CallFailed):
            await ProviderClient(endpoint, provider_of(endpoint, http), settings).send(Question(".", ".", 1))


async def _keep_usage(response: httpx2.Response) -> None:
    """Pydantic AI drops a stated total, and a gateway's counts of the cache."""
    if response.status_code == 200 and "json" in response.headers.get("content-type", ""):
        await response.aread()
        with suppress(ValueError, LookupError, TypeError):
            _usage_as_sent.get().update(response.json()["usage"])


class ProviderClient:
    def __init__(self, endpoint: Endpoint, provider: Any, settings: Trial) -> None:
        self.name, self.endpoint, self.provider, self.settings = endpoint.name, endpoint, provider, settings
        self.dialect, self.secrets = Dialect(), secrets_of(endpoint)
        self.model = model_of(endpoint, provider, self.dialect)

    async def send(self, question: Question) -> tuple[Reply, Usage | None]:
        patience, stated = self.settings.patience(question.max_output_tokens), dict[str, Any]()
        _usage_as_sent.set(stated)
        while True:
            dialect = self.dialect
            try:
                async with asyncio.timeout(patience):
                    response = await model_request(
                        self.model,
                        _transcript(question),
                        model_settings=self._settings(question),
                        model_request_parameters=self._parameters(question),
                        instrument=False,
                    )
            except Exception as raised:  # a garbled reply can raise anything, from any of the libraries
                error = ProviderError(raised, self.endpoint, question)
                if error.other_dialect(dialect) != dialect:
                    self.dialect = error.other_dialect(self.dialect)
                    self.model = model_of(self.endpoint, self.provider, self.dialect)
                    continue
                if refusal := error.refusal():
                    return Reply(refusal=refusal), None
                raise error.failure(patience) from None
            return self._read(response, question, stated)

    def _settings(self, question: Question) -> Any:
        model, effort = self.model, self.endpoint.effort
        settings: dict[str, Any] = {"max_tokens": question.max_output_tokens}
        if "max_retries" not in model.unsupported_settings:
            settings["max_retries"] = 0
        if type(model).__name__.endswith("ResponsesModel"):
            settings["openai_store"] = False
        if effort:
            settings["thinking"] = False if effort == "none" else effort
        if not self.dialect.takes_cache_options:
            return settings
        if question.cache:  # as it is priced: the instructions alone, except in a loop
            settings["cache"] = {"retention": question.cache, "messages": bool(question.tools)}
        elif _writes_unasked(model):
            settings["openai_prompt_cache_options"] = {"mode": "explicit"}
        return settings

    def _parameters(self, question: Question) -> ModelRequestParameters:
        tools = [
            ToolDefinition(name=tool.name, description=tool.description, parameters_json_schema=_QUERY)
            for tool in question.tools
        ]
        parameters = ModelRequestParameters(function_tools=tools)
        words = ["PASS", question.verdict.against] if question.verdict else []
        can = self.dialect.takes_a_schema and self.model.profile.get("supports_json_schema_output")
        if not (words and can and all(word in question.system for word in words)):  # the team's prompt may use others
            return parameters
        fields = {"verdict": {"type": "string", "enum": words}, "reason": {"type": "string"}}
        schema = {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}
        verdict = OutputObjectDefinition(schema, "verdict", strict=True)
        return replace(parameters, output_mode="native", output_object=verdict)

    def _read(
        self, response: messages.ModelResponse, question: Question, stated: dict[str, Any]
    ) -> tuple[Reply, Usage | None]:
        reply, counted = self._reply(response), response.usage
        if reply.refusal and counted.input_tokens <= 0:
            return reply, None
        lacks_output = counted.output_tokens <= 0 and bool(reply.text or reply.tool_calls)
        if counted.unmeasured_requests or counted.input_tokens <= 0 or counted.output_tokens < 0 or lacks_output:
            cause = reply.fault or f"{self.endpoint.place} replied with no usage, so its tokens can't be counted."
            raise CallFailed(cause, may_pass=True, may_be_billed=True)
        keeps_an_hour = question.cache == "1h" and "1h" in self.model.profile.get("supported_cache_retentions", ())
        used = billed_usage(counted, stated, keeps_an_hour)
        # Many servers give no count of the reasoning, which is then what the visible reply can't account for.
        visible = estimate_tokens(" ".join([reply.text, *(call.arguments for call in reply.tool_calls)]))
        has_thought = bool(response.thinking) or used.output_tokens > 2 * visible + 100
        if has_thought and not used.reasoning_tokens:
            used = replace(used, reasoning_tokens=max(used.output_tokens - visible, 0))
        return reply, used

    def _reply(self, response: messages.ModelResponse) -> Reply:
        own_word = str((response.provider_details or {}).get("finish_reason", ""))
        ending = response.finish_reason or own_word.lower()
        calls = tuple(
            ToolCall(call.tool_call_id, self._safe(call.tool_name), self._safe(call.args_as_json_str()))
            for call in response.tool_calls
        )
        # Where a chat template opens the thinking itself, only its closing tag is in the reply.
        text = (response.text or "").rpartition("</think>")[2]
        return Reply(
            self._safe(text).strip(),
            calls,
            is_cut=bool(_CUT.search(ending)),
            refusal=FILTERED if _FILTERED.search(ending) else "",
            fault=f"{self.endpoint.place} broke off its reply with an error." if _BROKEN_OFF.search(ending) else "",
            verbatim=self._safe(messages.ModelMessagesTypeAdapter.dump_json([response]).decode()) if calls else "",
        )

    def _safe(self, text: str) -> str:
        """Fit to store. A key as short as a word is a placeholder, and taking it out would spoil answers."""
        for secret in self.secrets:
            text = text.replace(secret, "[key]") if len(secret) >= 12 else text
        return text.replace("\x00", "").encode(errors="replace").decode()


def _writes_unasked(model: Model) -> bool:
    """OpenAI's newer models write every prompt to the cache, and charge for it, unless told to wait for a marker."""
    return bool(model.profile.get("supports_cache") and model.profile.get("openai_supports_prompt_cache_breakpoints"))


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
