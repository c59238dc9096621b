import asyncio
import json
import subprocess
import sys
import threading
from dataclasses import replace

import pytest

from banyan_desktop.errors import ConfigurationError
from banyan_desktop.models.hosted import list_models
from banyan_desktop.models.hosted.prices import Tariff
from banyan_desktop.models.messages import ModelError, Prompt, Reply, ToolCall, ToolResult, Usage
from tests.models.hosted import KEY, REQUEST, SCHEMA, Heard, after, ask, both_kinds, connection, using
from tests.support.scripted_server import ScriptedServer, broken_call, call, chunk, raw, say, stall, status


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


def test_in_chat_openai_models_that_refuse_tools_while_reasoning_stop_reasoning_or_are_named(server):
    server.script("", say("ok"))
    ask(server, name="gpt-5.6", service="openai", format="chat")
    assert server.requests[0]["reasoning_effort"] == "none"
    with pytest.raises(ConfigurationError, match="choose that format"):
        ask(server, name="gpt-6.2-sol", service="openai", format="chat")


@pytest.mark.parametrize(("name", "asked"), [("glm-5", True), ("glm-4.5", None)])
def test_glm_is_asked_to_stream_its_calls_where_it_can(server, name, asked):
    server.script("", say("ok"))
    ask(server, name=name, service="glm")
    assert server.requests[0].get("tool_stream") == asked


def test_a_reply_that_fills_glms_window_is_cut_off(server):
    server.script("", raw(chunk(content="Half"), chunk(finish="model_context_window_exceeded")))
    assert ask(server).truncated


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


def test_each_reply_gets_its_own_reasoning_back_and_gemini_a_signature_for_every_call(server):
    server.script("", say("ok"))

    def state(name):
        return {"provider": server.url, "reasoning": {"reasoning": name}, "reasoning_details": [{"data": name}]}

    replies = [Reply(provider_state=state("cut off")), Reply("Plain."), replace(CALLED, provider_state=state("last"))]
    history = [message for reply in replies for message in (Prompt("Go"), reply)]
    ask(server, request=replace(REQUEST, messages=[*history, RESULT]), service="gemini")
    sent = server.requests[0]
    plain, calling = (message for message in sent["messages"] if message["role"] == "assistant")
    assert "reasoning_details" not in plain and calling["reasoning_details"] == [{"data": "last"}]
    assert "thought_signature" in calling["tool_calls"][0]["extra_content"]["google"]
    assert not {"reasoning_details", "amend_messages"} & sent.keys()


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
    assert reply.usage == Usage(100, 7, 90, discounted_tokens=81)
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
    assert ask(server) == Reply("ab", usage=Usage(9, 2, 4, discounted_tokens=4), truncated=True)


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
    for code, problem in ((401, "needs a key"), (403, "needs a key"), (404, "no list of models")):
        server.models = status(code, "who?")
        with pytest.raises(ConfigurationError, match=problem):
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


def test_thinking_that_is_counted_only_in_the_total_is_charged(server):
    used = {"prompt_tokens": 1000, "completion_tokens": 50, "total_tokens": 9050}
    server.script("", raw(chunk("stop", used, content="a")))
    assert ask(server).usage == Usage(1000, 8050)


def test_the_price_that_sizes_a_hold_is_that_of_the_peak_hours():
    tariff = Tariff("deepseek-v4-pro", "https://api.deepseek.com")
    assert (tariff.highest.input, tariff.highest.output) == pytest.approx((1.32, 3.96))
