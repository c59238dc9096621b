import asyncio
import json
import logging
import socket
import subprocess
import sys
import threading
import traceback
from dataclasses import replace

import pytest

from banyan_desktop.errors import ConfigurationError
from banyan_desktop.models.hosted import HostedModel, list_models, retries
from banyan_desktop.models.messages import ModelError, Prompt, Reply, Request, ToolCall, ToolResult, ToolSpec, Usage
from banyan_desktop.settings.connections import Connection
from tests.scripted_server import (
    ScriptedServer,
    broken_call,
    call,
    chunk,
    cut,
    empty,
    raw,
    say,
    stall,
    status,
    unfinished,
)

KEY = "sk-chosen-0123456789"
SCHEMA = {
    "type": "object",
    "title": "Read",
    "properties": {"path": {"type": "string", "minLength": 1}, "limit": {"type": "integer", "default": 5}},
    "required": ["path"],
}
REQUEST = Request("Be brief.", [Prompt("Go")], [ToolSpec("read", "Read a file.", SCHEMA)])
both_kinds = pytest.mark.parametrize("kind", ["openai", "anthropic"])


class Heard:
    def __init__(self):
        self.deltas, self.notices = [], []

    def text(self, delta):
        self.deltas.append(delta)

    def notice(self, message):
        self.deltas.clear()
        self.notices.append(message)


@pytest.fixture
def server():
    with ScriptedServer() as server:
        yield server


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr(retries, "BACKOFF_SECONDS", (0.01, 0.01, 0.01))


@pytest.fixture
def deaf_url():
    with socket.socket() as bound:
        bound.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{bound.getsockname()[1]}/v1"


def connection(url, kind="openai", **settings):
    return Connection(kind=kind, base_url=url, heavy_model="scripted", **settings)


def using(url, work, kind="openai", key=KEY, name="scripted", **settings):
    async def run():
        model = HostedModel(connection(url, kind, **settings), name, key)
        try:
            return await work(model)
        finally:
            await model.close()

    return asyncio.run(run())


def ask(server, kind="openai", request=REQUEST, heard=None, **settings):
    return using(server.url, lambda model: model.reply(request, heard or Heard()), kind, **settings)


def after(reply):
    """The next request, with the reply's state as it comes back from the journal."""
    stored = replace(reply, provider_state=json.loads(json.dumps(reply.provider_state)))
    return replace(REQUEST, messages=[Prompt("Go"), stored, *(ToolResult(c.id, c.name, "ok") for c in reply.calls)])


def fragment(arguments, name=None, **fields):
    return chunk(tool_calls=[{"function": {"name": name, "arguments": arguments}, **fields}])


def calls_of(reply):
    return [(c.name, json.loads(c.arguments)) for c in reply.calls]


@both_kinds
def test_text_streams_and_calls_arrive_with_the_reported_usage(server, kind):
    server.script("Go", [say("Reading both."), call("read", path="a"), call("read", path="é")])
    heard = Heard()
    reply = ask(server, kind, heard=heard)
    assert (heard.deltas, reply.text) == (["Readin", "g both."], "Reading both.")
    assert calls_of(reply) == [("read", {"path": "a"}), ("read", {"path": "é"})]
    assert (reply.usage, reply.provider_state, reply.truncated) == (Usage(100, 20, 0, None), {}, False)


def test_chat_request_carries_the_schema_and_limits_as_given(server):
    server.script("", say("ok"))
    ask(server, request=replace(REQUEST, max_tokens=50, temperature=0))
    sent = server.requests[0]
    assert sent["messages"] == [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "Go"}]
    assert sent["tools"][0]["function"] == {"name": "read", "description": "Read a file.", "parameters": SCHEMA}
    assert (sent["max_tokens"], sent["temperature"]) == (50, 0)


def test_openai_models_that_refuse_tools_while_reasoning_stop_reasoning_or_are_named(server, monkeypatch):
    monkeypatch.setattr("banyan_desktop.models.hosted.chat_completions._OPENAI_HOST", "127.0.0.1")
    server.script("", say("ok"))
    using(server.url, lambda model: model.reply(REQUEST, Heard()), name="gpt-5.6")
    assert server.requests[0]["reasoning_effort"] == "none"
    with pytest.raises(ConfigurationError, match="choose another model"):
        using(server.url, lambda model: model.reply(REQUEST, Heard()), name="gpt-6.2-sol")


def test_anthropic_request_keeps_the_schema_and_marks_what_to_cache(server):
    server.script("", say("ok"))
    ask(server, "anthropic")
    sent = server.requests[0]
    assert sent["tools"][0]["input_schema"] == SCHEMA
    assert all(
        "cache_control" in blocks[-1] for blocks in (sent["tools"], sent["system"], sent["messages"][0]["content"])
    )


A, B = '{"path": "a"}', '{"path": "b"}'
TWO_CALLS = {
    "one index": [fragment(A, "read", id="x", index=0), fragment(B, "read", id="y", index=0)],
    "no index": [fragment(A[:4], "read", id="x"), fragment(A[4:]), fragment("", "read", id="y"), fragment(B)],
    "no ids": [fragment(A, "read", index=0), fragment(B, "read", index=1)],
    "no ids or index": [fragment(A, "read"), fragment("", "read"), fragment(B)],
    "one id": [fragment(A, "read", id="x", index=0), fragment(B, "read", id="x", index=1)],
    "one id and index": [fragment(A, "read", id="x", index=0), fragment(B, "read", id="x", index=0)],
    "objects": [fragment({"path": "a"}, "read", id="x", index=0), fragment({"path": "b"}, "read", id="y", index=0)],
    "interleaved, name repeated": [
        fragment(A[:4], "read", id="x", index=0),
        fragment(B[:4], "read", id="y", index=0),
        fragment(A[4:], "read", id="x", index=0),
        fragment(B[4:], "read", id="y", index=0),
        fragment("", "read", id="y", index=0),
    ],
}


@pytest.mark.parametrize("fragments", TWO_CALLS.values(), ids=TWO_CALLS)
def test_parallel_calls_stay_apart_however_the_server_labels_them(server, fragments):
    server.script("", raw(*fragments, chunk(finish="stop"), "[DONE]"))
    reply = ask(server)
    assert calls_of(reply) == [("read", {"path": "a"}), ("read", {"path": "b"})]
    assert len({c.id for c in reply.calls if c.id}) == 2


@both_kinds
def test_broken_arguments_come_back_as_written_and_are_resent_as_valid_json(server, kind):
    server.script("", broken_call("read", '{"path": "a'), say("Sorry."))
    reply = ask(server, kind)
    assert reply.calls[0].arguments == '{"path": "a'
    ask(server, kind, after(reply))
    sent = next(m for m in server.requests[1]["messages"] if m["role"] == "assistant")
    arguments = (
        json.loads(sent["tool_calls"][0]["function"]["arguments"]) if kind == "openai" else sent["content"][0]["input"]
    )
    assert list(arguments.values()) == ['{"path": "a']


def test_reasoning_and_signatures_go_back_unchanged_and_only_to_their_provider(server):
    signature = {"google": {"thought_signature": "c2ln"}}
    pieces = [{"type": "reasoning.text", "index": 0, "text": text} for text in ("Let ", "me")]
    sealed = {"type": "reasoning.encrypted", "data": "abc"}
    thinking = [chunk(reasoning_content=piece["text"], reasoning_details=[piece]) for piece in pieces]
    calling = fragment(A, "read", id="x", index=0, extra_content=signature)
    server.script("", raw(*thinking, calling, chunk(finish="tool_calls", reasoning_details=[sealed])), say("ok"))
    reply = ask(server)
    details = [{"type": "reasoning.text", "index": 0, "text": "Let me"}, sealed]
    assert reply.provider_state == {
        "provider": server.url,
        "reasoning": {"reasoning_content": "Let me"},
        "reasoning_details": details,
        "extra_content": {"x": signature},
    }
    ask(server, request=after(reply))
    sent = server.requests[1]["messages"][2]
    assert (sent["reasoning_content"], sent["reasoning_details"]) == ("Let me", details)
    assert sent["tool_calls"][0]["extra_content"] == signature
    with ScriptedServer() as other:
        other.script("", say("ok"))
        ask(other, request=after(reply))
    assert not any(secret in json.dumps(other.requests) for secret in ("Let me", "c2ln", "abc"))


def test_anthropic_thinking_blocks_go_back_in_their_places(server):
    blocks = [
        {"type": "thinking", "thinking": "Hm.", "signature": "c2ln"},
        {"type": "text", "text": "Reading."},
        {"type": "redacted_thinking", "data": "c2VjcmV0"},
        {"type": "tool_use", "id": "toolu_1", "name": "read", "input": {"path": "a"}},
    ]
    usage = {"input_tokens": 10, "cache_read_input_tokens": 90, "output_tokens": 1}
    events = [{"type": "message_start", "message": {"id": "m", "model": "scripted", "content": [], "usage": usage}}]
    for index, block in enumerate(blocks):
        events.append({"type": "content_block_start", "index": index, "content_block": block})
        events.append({"type": "content_block_stop", "index": index})
    events.append({"type": "message_delta", "delta": {"stop_reason": "tool_use"}, "usage": {"output_tokens": 7}})
    server.script("", raw(*events, {"type": "message_stop"}), say("ok"))
    reply = ask(server, "anthropic")
    assert reply.usage == Usage(100, 7, 90)
    ask(server, "anthropic", after(reply))
    assert server.requests[1]["messages"][1]["content"] == blocks


def test_a_think_tag_inside_the_answer_stays_text(server):
    pieces = ["<think>", "Hm.", "</think>", "Use ", "<think>", " and ", "</think>", " tags."]
    server.script("", raw(*(chunk(content=piece) for piece in pieces), chunk(finish="stop")))
    assert ask(server).text == "Use <think> and </think> tags."


def test_usage_repeated_as_running_totals_counts_once(server):
    def used(tokens):
        details = {"cached_tokens": 4}
        return {
            "prompt_tokens": 9,
            "completion_tokens": tokens,
            "total_tokens": 9 + tokens,
            "prompt_tokens_details": details,
        }

    server.script("", raw(chunk(content="a", usage=used(1)), chunk(content="b", finish="length", usage=used(2))))
    assert ask(server) == Reply("ab", usage=Usage(9, 2, 4), truncated=True)


def test_only_known_models_at_known_addresses_have_a_price():
    from pydantic_ai.usage import RequestUsage

    from banyan_desktop.models.hosted.prices import priced

    used = RequestUsage(input_tokens=1_000_000, cache_read_tokens=500_000, output_tokens=100_000)
    assert priced(used, "gpt-4o", "https://api.openai.com/v1").usd == pytest.approx(1.25 + 0.625 + 1)
    assert priced(used, "unheard-of", "https://api.openai.com/v1").usd is None
    assert priced(used, "gpt-4o", "http://localhost:11434/v1").usd is None


@both_kinds
def test_an_empty_turn_is_asked_again_and_still_paid_for(server, kind):
    server.script("", empty(), say(" \n"), say("Here."))
    reply = ask(server, kind)
    assert (reply.text, reply.usage) == ("Here.", Usage(300, 60))


def test_a_call_written_into_the_reasoning_ends_with_a_hint_about_the_tool_parser(server):
    server.always("", raw(chunk(reasoning_content="<tool_call>read</tool_call>"), chunk(finish="stop"), "[DONE]"))
    with pytest.raises(ModelError, match="tool parser"):
        ask(server)
    assert len(server.requests) == 4


FAULTS = {
    "cut": cut([say("Lost"), call("read", path="half")]),
    "silent": stall(),
    "no finish reason": unfinished(call("read", path="half")),
    "no events": raw(),
    "not json": raw("{oops"),
    "not an event": raw("[1]", '{"choices": [7]}'),
    "overloaded": status(503, "busy"),
    "throttled": status(429, {"error": {"code": "1302", "message": "High concurrency"}}),
}


@both_kinds
@pytest.mark.parametrize("fault", FAULTS.values(), ids=FAULTS)
def test_a_failed_stream_is_discarded_and_retried_with_a_notice(server, kind, fault):
    server.script("", fault, say("Whole."))
    heard = Heard()
    reply = ask(server, kind, heard=heard, idle_seconds=1.5 if fault is FAULTS["silent"] else 60)
    assert (reply.text, reply.calls, "".join(heard.deltas), len(heard.notices)) == ("Whole.", (), "Whole.", 1)


@pytest.mark.parametrize(
    "fault", [status(500, {"error": {"message": "GPU fell over"}}), raw({"error": {"message": "GPU fell over"}})]
)
def test_retries_are_limited_and_end_with_what_the_server_said(server, fault):
    server.always("", fault)
    heard = Heard()
    with pytest.raises(ModelError, match=r"4 attempts.*GPU fell over"):
        ask(server, heard=heard)
    assert (len(server.requests), len(heard.notices)) == (4, 3)


def test_retry_after_holds_back_every_caller_of_the_model(server):
    server.script("", status(429, "slow down", {"Retry-After": "50"}))

    async def two_callers(model):
        notices = asyncio.Queue()
        heard = Heard()
        heard.notice = notices.put_nowait
        callers, said = [], []
        for _ in range(2):
            callers.append(asyncio.create_task(model.reply(REQUEST, heard)))
            said.append(await notices.get())
        for caller in callers:
            caller.cancel()
        return said

    first, second = using(server.url, two_callers)
    assert first.startswith("Trying again in 50.0 s")
    assert "limiting requests. Waiting" in second
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    ("turn", "expected"),
    [
        (status(429, "later", {"Retry-After": "3600"}), "3600 seconds"),
        (status(400, {"error": {"message": "Bad schema"}}), "refused the request.*Bad schema"),
        (raw(chunk(reasoning_content="Hm"), chunk(finish="length")), "token limit"),
        (raw(chunk(content="So"), chunk(finish="content_filter")), "declined"),
        (say("x" * 2_000_001), "passed the limit"),
        ([call("read", path="a")] * 201, "passed the limit"),
    ],
)
def test_what_a_retry_cannot_mend_fails_at_once(server, turn, expected):
    server.always("", turn)
    with pytest.raises(ModelError, match=expected):
        ask(server)
    assert len(server.requests) == 1


def test_an_endless_response_is_cut_off(server, monkeypatch):
    monkeypatch.setattr("banyan_desktop.models.hosted.transport.MAX_RESPONSE_BYTES", 2**20)
    server.always("", raw("x" * 2**21))
    with pytest.raises(ModelError, match="over 1 MB"):
        ask(server)


@both_kinds
@pytest.mark.parametrize(
    ("turn", "expected"),
    [
        (status(401, {"error": {"message": f"Incorrect API key {KEY}"}}), "refused the key"),
        (status(403, "no"), "refused the key"),
        (status(400, [{"error": {"message": "API key not valid."}}]), "refused the key"),
        (status(402, "pay"), "no credit"),
        (status(429, {"error": {"code": "1113", "message": "余额不足"}}), "no credit"),
        (status(429, {"error": {"code": "insufficient_quota", "message": "Check your plan"}}), "no credit"),
        (status(400, {"error": {"message": "Your credit balance is too low"}}), "no credit"),
        (status(404, {"error": {"message": "not found"}}), "no model “scripted”"),
        (status(200, "<p>Welcome</p>", {"Content-Type": "text/html"}), "server address.*Welcome"),
        (status(307, "", {"Location": "/elsewhere"}), "redirects to /elsewhere"),
    ],
)
def test_a_settings_problem_names_the_address_and_never_the_key(server, kind, turn, expected, caplog):
    server.always("", turn)
    caplog.set_level(logging.DEBUG)
    with pytest.raises(ConfigurationError, match=expected) as caught:
        ask(server, kind)
    assert server.url.removesuffix("/v1") in str(caught.value)
    assert KEY not in "".join(traceback.format_exception(caught.value)) + caplog.text
    assert len(server.requests) == 1


@both_kinds
def test_an_unreachable_server_is_a_settings_problem(deaf_url, kind):
    with pytest.raises(ConfigurationError, match=r"^Cannot reach http://127\.0\.0\.1"):
        using(deaf_url, lambda model: model.reply(REQUEST, Heard()), kind)
    with pytest.raises(ConfigurationError, match=r"^Cannot reach"):
        asyncio.run(list_models(connection(deaf_url, kind), KEY))


def test_a_server_that_goes_away_after_answering_is_waited_for_first():
    heard = Heard()

    async def work(model):
        with server:
            await model.reply(REQUEST, heard)
        await model.reply(REQUEST, heard)

    server = ScriptedServer()
    server.script("", say("ok"))
    with pytest.raises(ConfigurationError, match=r"4 attempts.*Cannot reach"):
        using(server.url, work)
    assert len(heard.notices) == 3


def test_an_address_with_a_mistyped_port_is_a_settings_problem():
    with pytest.raises(ConfigurationError, match="port"):
        asyncio.run(list_models(connection("http://127.0.0.1:80a/v1"), None))


@both_kinds
@pytest.mark.parametrize("key", [None, f" {KEY}\n"])
def test_only_the_chosen_key_is_sent_whatever_the_environment_holds(server, deaf_url, monkeypatch, kind, key):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID", "AUTH_TOKEN", "PROFILE"):
        monkeypatch.setenv(f"{kind.upper()}_{name}", "inherited")
    monkeypatch.setenv(f"{kind.upper()}_CUSTOM_HEADERS", "Authorization: inherited\nX-Team: inherited")
    monkeypatch.setenv(f"{kind.upper()}_BASE_URL", deaf_url)
    monkeypatch.setenv("HTTP_PROXY", deaf_url)
    server.script("", say("ok"))
    ask(server, kind, key=key)
    headers = server.headers[0]
    assert "inherited" not in str(headers)
    expected = {"authorization": f"Bearer {KEY}"} if kind == "openai" else {"x-api-key": KEY}
    assert {name: headers[name] for name in ("authorization", "x-api-key") if name in headers} == (
        expected if key else {}
    )


@pytest.mark.parametrize("key", ["sk-secret\nX-Other: 1", "“sk-secret”", "sk-secret\u200b"])
def test_a_key_that_cannot_be_a_header_is_refused_unquoted(server, key):
    with pytest.raises(ConfigurationError, match="copy it again") as caught:
        ask(server, key=key)
    assert "sk-secret" not in str(caught.value)
    assert server.requests == []


CALLED, RESULT = Reply(calls=(ToolCall("c1", "read", A),)), ToolResult("c1", "read", "ok")


@pytest.mark.parametrize("history", [[CALLED], [RESULT], [CALLED, RESULT, RESULT], [CALLED, Prompt("And?"), RESULT]])
def test_a_history_with_an_unpaired_call_is_never_sent(server, history):
    with pytest.raises(ModelError, match="c1"):
        ask(server, request=replace(REQUEST, messages=[Prompt("Go"), *history]))
    assert server.requests == []


def test_requests_run_side_by_side_and_one_can_be_cancelled(server):
    together = threading.Barrier(2, timeout=30)
    server.script("", stall())
    server.always("", lambda body: say(f"Number {together.wait()}"))

    async def work(model):
        started, heard = asyncio.Event(), Heard()
        heard.text = lambda delta: started.set()
        stalled = asyncio.create_task(model.reply(REQUEST, heard))
        await started.wait()
        stalled.cancel()
        replies = await asyncio.gather(model.reply(REQUEST, Heard()), model.reply(REQUEST, Heard()))
        return stalled.cancelled(), sorted(reply.text for reply in replies)

    assert using(server.url, work) == (True, ["Number 0", "Number 1"])


@both_kinds
def test_models_are_listed_in_order_or_the_refusal_is_explained(server, kind):
    server.models = ["b", "a"]
    assert asyncio.run(list_models(connection(server.url, kind), KEY)) == ["a", "b"]
    server.models = status(401, "who?")
    with pytest.raises(ConfigurationError, match="needs a key"):
        asyncio.run(list_models(connection(server.url, kind), None))


def test_provider_libraries_load_on_first_use_and_only_the_one_needed(server):
    program = """
import asyncio, sys
from banyan_desktop.models.hosted import HostedModel, list_models
from banyan_desktop.settings.connections import Connection
connection = Connection(kind="openai", base_url=sys.argv[1], heavy_model="m")
HostedModel(connection, "m", None)
print(sorted({"pydantic_ai", "openai", "anthropic"} & set(sys.modules)))
asyncio.run(list_models(connection, None))
print(sorted({"pydantic_ai", "openai", "anthropic"} & set(sys.modules)))
"""
    done = subprocess.run([sys.executable, "-c", program, server.url], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("[]\n['openai', 'pydantic_ai']\n", "")
