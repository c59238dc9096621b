"""What the strict servers share: the order of checks, a prompt cache, signatures and the script."""

import hashlib
import json
from dataclasses import dataclass
from urllib.parse import parse_qsl, urlsplit

from tests.support.scripted_server import Handler, ScriptedServer, Status, Unfinished, status
from tests.support.vendors.sdk_types import find_fault

KEY = "sk-strict-0123456789"
THOUGHT = "Let me think."
LEAST_CACHED = 1024


class Refusal(Exception):
    def __init__(self, message, code=400, **fields):
        self.message, self.code, self.fields = message, code, fields


def require(condition, message, code=400, **fields):
    if not condition:
        raise Refusal(message, code, **fields)


@dataclass
class CountedRequest:
    tokens: int
    cached: int = 0
    written_to_cache: int = 0


@dataclass(frozen=True)
class Posted:
    path: str
    query: dict
    headers: dict
    body: dict


def sign(*things):
    return hashlib.sha256(json.dumps(things, sort_keys=True).encode()).hexdigest()[:40]


def count(thing):
    return len(json.dumps(thing)) // 4


class StrictServer(ScriptedServer):
    """`refusals` has the words of each request that broke a rule, and `counts` the tokens of each that did not."""

    preset = model = ""
    base_path = "/v1"
    needs_key = True
    # The model's window, and its longest reply.
    context, longest = 1_000_000, 128_000

    def __init__(self):
        super().__init__(_Handler)
        self.root = self.url.removesuffix("/v1")
        self.url = self.root + self.base_path
        self.refusals, self.counts, self.posted = [], [], []
        self.reports_cache = True
        # Changing it makes every signature stale, as a change of account does.
        self.secret = "first"
        self._prefixes, self._well_formed = set(), set()

    def formats(self):
        """Returns, by path, the class that checks and answers a request there."""
        raise NotImplementedError

    def look_up(self, path, headers, body):
        """Answers any other path, or returns None."""
        if path == f"{self.base_path}/models":
            self.check_key(headers)
            return {"object": "list", "data": [{"id": name, "object": "model"} for name in self.list_models()]}
        return None

    def list_models(self):
        return [self.model]

    def check_key(self, headers):
        is_right = headers.get("authorization") == f"Bearer {KEY}"
        require(is_right or not self.needs_key, "Incorrect API key provided.", 401, code_name="invalid_api_key")

    def error(self, refusal):
        code = refusal.fields.get("code_name")
        return {"error": {"message": refusal.message, "type": "invalid_request_error", "param": None, "code": code}}

    def throttled(self):
        refusal = Refusal("Rate limit reached for requests. Please try again in 1ms.", code_name="rate_limit_exceeded")
        return status(429, self.error(refusal), {"retry-after-ms": "1"})

    def too_long(self, tokens):
        return f"This model's maximum context length is {self.context} tokens. However, you requested {tokens} tokens."

    def check_types(self, body, shape, listed, also=()):
        """Checks a body against the SDK's type. Of the field `listed`, it checks only the items that are new."""
        new = {sign(item): item for item in body.get(listed, [])}
        unseen = [item for mark, item in new.items() if mark not in self._well_formed]
        fault = find_fault(body | {listed: unseen} if listed in body else body, shape, also=also)
        require(not fault, fault)
        self._well_formed.update(new)

    def read(self, blocks, marks=None):
        """Counts a prompt, and caches it: every prefix, or with `marks` only those that end at these places."""
        counted, prefix, prefixes = CountedRequest(0), "", []
        for place, block in enumerate(blocks):
            counted.tokens, prefix = counted.tokens + count(block), sign(prefix, block)
            # From a mark, Anthropic looks back over twenty blocks.
            if prefix in self._prefixes and (marks is None or any(0 <= mark - place <= 20 for mark in marks)):
                counted.cached = counted.tokens
            if counted.tokens >= LEAST_CACHED and (marks is None or place in marks):
                prefixes.append(prefix)
                counted.written_to_cache = 0 if marks is None else counted.tokens - counted.cached
        require(counted.tokens <= self.context, self.too_long(counted.tokens), code_name="context_length_exceeded")
        return (counted if self.reports_cache else CountedRequest(counted.tokens)), prefixes

    def answer(self, posted):
        """Returns a `Status`, or the events to stream and how the stream ends."""
        self.check_key(posted.headers)
        require(posted.body.get("model") in self.list_models(), "No such model.", 404, code_name="model_not_found")
        wire = self.formats()[posted.path](self, posted)
        counted, prefixes = wire.check()
        self.posted.append(posted)
        turn = self._next_turn(posted.body, posted.headers)
        while callable(turn):
            turn = turn(posted.body)
        if isinstance(turn, Status):
            return turn
        self.counts.append(counted)
        # A prompt is in the cache only once its reply begins.
        self._prefixes.update(prefixes)
        parts = turn.turn if isinstance(turn, Unfinished) else turn
        events = wire.stream(parts if isinstance(parts, list | tuple) else [parts], counted)
        return (events[: len(events) // 2], turn.ending) if isinstance(turn, Unfinished) else (events, "end")

    def new_id(self, prefix):
        return f"{prefix}{next(self._call_numbers):06}"


class _Handler(Handler):
    def do_GET(self):
        self._serve(None)

    def do_POST(self):
        self._serve(self.read_json())

    def _serve(self, body):
        server, address = self.server.scripted, urlsplit(self.path)
        headers = {name.lower(): value for name, value in self.headers.items()}
        try:
            if body is not None and address.path in server.formats():
                answer = server.answer(Posted(address.path, dict(parse_qsl(address.query)), headers, body))
            else:
                found = server.look_up(address.path, headers, body)
                answer = status(404, "404 page not found") if found is None else found
        except Refusal as refusal:
            server.refusals.append(refusal.message)
            answer = status(refusal.code, server.error(refusal))
        if isinstance(answer, tuple):
            self._stream(*answer)
        else:
            self._answer(answer if isinstance(answer, Status) else status(200, answer))
