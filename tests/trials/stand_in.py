"""A model server on loopback. It speaks each provider's wire format, fails on request, and keeps its own ledger."""

import json
import re
import sys
import threading
import time
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

INPUT_PRICE, OUTPUT_PRICE = 2, 8


@dataclass
class Say:
    text: str = ""
    tool: tuple[str, str] | None = None  # its name and arguments
    finish: str = "stop"
    status: int = 200
    headers: dict = field(default_factory=dict)
    seconds: float = 0
    fault: str = ""  # "cut" or "no usage"
    usage: tuple[int, int] | None = None
    cached: int = 0
    written: int = 0
    thinks: int = 0  # tokens of hidden reasoning. They count against the limit, and a reply that passes it is cut
    body: dict | None = None  # in place of an error's usual one
    counts: dict = field(default_factory=dict)  # laid over the reply's usage


@dataclass
class Request:
    path: str
    headers: dict
    body: dict
    at: float

    @property
    def messages(self):
        return self.body.get("messages") or self.body["input"]

    @property
    def system(self):
        return text_of(self.messages[0]["content"])

    @property
    def limit(self):
        return int(re.search(r'"max_?(completion_|output_?)?tokens": (\d+)', json.dumps(self.body), re.IGNORECASE)[2])

    @property
    def user(self):
        return text_of(self.messages[1]["content"])

    @property
    def tool_results(self):
        return [message["content"] for message in self.body["messages"] if message["role"] == "tool"]


def text_of(content):
    return content if isinstance(content, str) else "".join(part["text"] for part in content)


def chat(say, takes, gives):
    message = {"role": "assistant", "content": say.text or None}
    if say.tool:
        function = dict(zip(("name", "arguments"), say.tool, strict=True))
        message["tool_calls"] = [{"id": "call_1", "type": "function", "function": function}]
    usage = {"prompt_tokens": takes, "completion_tokens": gives, "total_tokens": takes + gives}
    choice = {"index": 0, "message": message, "finish_reason": "tool_calls" if say.tool else say.finish}
    usage["prompt_tokens_details"] = {"cached_tokens": say.cached, "cache_write_tokens": say.written}
    usage["completion_tokens_details"] = {"reasoning_tokens": say.thinks}
    head = {"id": "1", "object": "chat.completion", "created": 1, "model": "m", "system_fingerprint": "1"}
    return head | {"provider": "Stand-in", "choices": [choice], "usage": usage | say.counts}


def responses(say, takes, gives):
    item = {"type": "message", "id": "msg_1", "role": "assistant", "status": "completed"}
    item["content"] = [{"type": "output_text", "text": say.text, "annotations": []}]
    if say.tool:
        item = {"type": "function_call", "id": "fc_1", "call_id": "call_1", "name": say.tool[0]}
        item["arguments"] = say.tool[1]
    usage = {"input_tokens": takes, "output_tokens": gives, "total_tokens": takes + gives}
    usage |= {
        "input_tokens_details": {"cached_tokens": say.cached},
        "output_tokens_details": {"reasoning_tokens": say.thinks},
    }
    head = {"id": "resp_1", "object": "response", "created_at": 1, "model": "m", "status": "completed"}
    if say.finish == "length":
        head |= {"status": "incomplete", "incomplete_details": {"reason": "max_output_tokens"}}
    return head | {"output": [item], "usage": usage, "tools": [], "tool_choice": "auto", "parallel_tool_calls": True}


def anthropic(say, takes, gives):
    """Its input leaves out what was read from the cache."""
    block = {"type": "text", "text": say.text}
    if say.tool:
        block = {"type": "tool_use", "id": "toolu_1", "name": say.tool[0], "input": json.loads(say.tool[1])}
    usage = {"input_tokens": takes - say.cached - say.written, "output_tokens": gives}
    usage |= {"cache_read_input_tokens": say.cached, "cache_creation_input_tokens": say.written}
    stop = "tool_use" if say.tool else {"stop": "end_turn", "length": "max_tokens"}[say.finish]
    head = {"id": "msg_1", "type": "message", "role": "assistant", "model": "m"}
    return head | {"content": [block], "stop_reason": stop, "usage": usage}


def google(say, takes, gives):
    """Its output leaves out the thoughts."""
    part = {"text": say.text}
    if say.tool:
        part = {"functionCall": {"name": say.tool[0], "args": json.loads(say.tool[1])}, "thoughtSignature": "c2lnbmVk"}
    usage = {"promptTokenCount": takes, "candidatesTokenCount": gives - 1, "thoughtsTokenCount": 1}
    usage |= {"cachedContentTokenCount": say.cached, "totalTokenCount": takes + gives}
    finish = {"stop": "STOP", "length": "MAX_TOKENS"}[say.finish]
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": finish}
    return {"candidates": [candidate], "usageMetadata": usage, "modelVersion": "m"}


def bedrock(say, takes, gives):
    """The Converse API. Its input leaves out the cache, and its total doesn't."""
    block = {"text": say.text}
    if say.tool:
        block = {"toolUse": {"toolUseId": "tooluse_1", "name": say.tool[0], "input": json.loads(say.tool[1])}}
    usage = {"inputTokens": takes - say.cached - say.written, "outputTokens": gives, "totalTokens": takes + gives}
    usage |= {"cacheReadInputTokens": say.cached, "cacheWriteInputTokens": say.written}
    stop = "tool_use" if say.tool else {"stop": "end_turn", "length": "max_tokens"}[say.finish]
    message = {"role": "assistant", "content": [block]}
    return {"output": {"message": message}, "stopReason": stop, "usage": usage, "metrics": {"latencyMs": 1}}


def cohere(say, takes, gives):
    counts = {"input_tokens": takes, "output_tokens": gives}
    message = {"role": "assistant", "content": [{"type": "text", "text": say.text}]}
    finish = {"stop": "COMPLETE", "length": "MAX_TOKENS"}[say.finish]
    return {"id": "1", "finish_reason": finish, "message": message, "usage": {"billed_units": counts, "tokens": counts}}


FORMATS = {
    "/chat/completions": chat,
    "/responses": responses,
    "/messages": anthropic,
    ":rawPredict": anthropic,
    ":generateContent": google,
    "/converse": bedrock,
    "/v2/chat": cohere,
}
GOOGLE_TOKEN = "ya29.stand-in"


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        server, content = self.server, self.rfile.read(int(self.headers["Content-Length"]))
        if self.path == "/token":  # for Google's made-up service account
            self.reply(Say(), json.dumps({"access_token": GOOGLE_TOKEN, "expires_in": 3600}).encode())
            return
        request = Request(self.path, dict(self.headers), json.loads(content), time.monotonic())
        with server.lock:
            server.requests.append(request)
            server.under_way += 1
            server.most_at_once = max(server.most_at_once, server.under_way)
            say = server.answer(request)
            say = Say(say) if isinstance(say, str) else say
            takes, gives = say.usage or (len(content) // 4, len(say.text) // 4 + 2 + say.thinks)
            if say.thinks and gives > request.limit:
                say, gives = replace(say, text="", tool=None, finish="length", thinks=request.limit), request.limit
            if say.status == 200:
                server.billed.append((takes * INPUT_PRICE + gives * OUTPUT_PRICE) / 1e6)
        with server.slots:
            server.closing.wait(say.seconds or server.seconds)
        with server.lock:
            server.under_way -= 1
        body = say.body or {"error": {"message": say.text, "type": "error", "code": say.status}}
        if say.status == 200:
            body = next(write for end, write in FORMATS.items() if end in self.path)(say, takes, gives)
        if say.fault == "no usage":
            body = {key: value for key, value in body.items() if not key.startswith("usage")}
        self.reply(say, json.dumps(body).encode())

    def reply(self, say, content):
        self.send_response(say.status)
        for name, value in ({"Content-Type": "application/json", "Content-Length": len(content)} | say.headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.close_connection = say.fault == "cut"
        self.wfile.write(content[: len(content) // 2] if say.fault == "cut" else content)

    def log_message(self, *arguments):
        pass


class StandIn(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self, seconds=0):
        super().__init__(("127.0.0.1", 0), Handler)
        self.answer = lambda request: "pin"
        self.seconds, self.requests, self.billed, self.under_way, self.most_at_once = seconds, [], [], 0, 0
        self.lock, self.closing = threading.Lock(), threading.Event()
        self.slots = nullcontext()  # or a semaphore, for a server at which calls queue
        self.address = f"http://127.0.0.1:{self.server_port}"

    @property
    def ledger(self):
        return sum(self.billed)

    def handle_error(self, request, address):
        if not isinstance(sys.exception(), ConnectionError):  # the client gave up, or was killed
            super().handle_error(request, address)

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *error):
        self.closing.set()
        self.shutdown()
        self.server_close()
