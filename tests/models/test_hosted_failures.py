import asyncio
import logging
import socket
import threading
import traceback

import pytest

from banyan_desktop.errors import ConfigurationError
from banyan_desktop.models.hosted import list_models, retries
from banyan_desktop.models.hosted.client import ProviderClient
from banyan_desktop.models.messages import ModelError, Usage
from tests.models.hosted import KEY, REQUEST, Heard, ask, both_kinds, connection, using
from tests.support.harness import meeting
from tests.support.scripted_server import ScriptedServer, call, chunk, cut, empty, raw, say, stall, status, unfinished


@pytest.fixture
def deaf_url():
    with socket.socket() as bound:
        bound.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{bound.getsockname()[1]}/v1"


@both_kinds
def test_an_empty_turn_is_asked_again_and_still_paid_for(server, kind):
    server.script("", empty(), say(" \n"), say("Here."))
    heard = Heard()
    reply = ask(server, kind, heard=heard)
    assert (reply.text, [*heard.wasted, reply.usage]) == ("Here.", [Usage(100, 20)] * 3)
    assert server.requests[-1]["max_tokens"] == 500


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
    "credit set aside": status(402, {"error": {"code": 402, "message": "In-flight budget"}}, {"Retry-After": "1"}),
    "throttled": status(429, {"error": {"code": "1302", "message": "High concurrency"}}, {"Retry-After": "1"}),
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


def test_each_retry_waits_longer_and_no_two_callers_wait_alike(server, monkeypatch):
    monkeypatch.setattr(retries, "BACKOFF_SECONDS", (0.01, 0.02, 0.04))
    server.always("", unfinished())
    first, second = Heard(), Heard()
    for heard in (first, second):
        with pytest.raises(ModelError):
            ask(server, heard=heard)
        waits = [seconds for seconds, _ in heard.notices]
        assert 0.01 <= waits[0] < 0.02 <= waits[1] < 0.04 <= waits[2]
    assert first.notices != second.notices


def test_after_throttling_fewer_requests_are_sent_at_once(server, monkeypatch):
    monkeypatch.setattr(retries, "THROTTLED_SECONDS", (0.01,))
    ask_once, flying, counts = ProviderClient.ask, [], []

    async def counted(*arguments):
        flying.append(None)
        counts.append(len(flying))
        try:
            return await ask_once(*arguments)
        finally:
            flying.pop()

    async def work(model):
        await asyncio.gather(*(model.reply(REQUEST, Heard()) for _ in range(4)))

    monkeypatch.setattr(ProviderClient, "ask", counted)
    server.script("", *[meeting(threading.Barrier(4), status(429, "slow down"))] * 4)
    server.always("", say("ok"))
    using(server.url, work)
    assert (max(counts[:4]), len(counts)) == (4, 8) and max(counts[4:]) < 4


def test_retry_after_holds_back_every_caller_of_the_model(server):
    server.script("", status(429, "slow down", {"Retry-After": "50"}))

    async def two_callers(model):
        notices = asyncio.Queue()
        heard = Heard()
        heard.waiting = lambda seconds, why: notices.put_nowait((round(seconds, -1), why))
        callers, said = [], []
        for _ in range(2):
            callers.append(asyncio.create_task(model.reply(REQUEST, heard)))
            said.append(await notices.get())
        for caller in callers:
            caller.cancel()
        return said

    first, second = using(server.url, two_callers)
    assert first == second
    assert first[0] == 50 and "limiting requests" in first[1]
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    ("turn", "expected"),
    [
        (status(429, "later", {"Retry-After": "3600"}), "3600 seconds"),
        (status(400, {"error": {"message": "Bad schema"}}), "refused the request.*Bad schema"),
        (raw(chunk(reasoning_content="Hm"), chunk(finish="length")), "token limit"),
        (raw(chunk(content="So"), chunk(finish="content_filter")), "declined"),
        (raw(chunk(content="So"), chunk(finish="content_filter: RECITATION")), "declined"),
        (raw(chunk(content="So"), chunk(finish="sensitive")), "declined"),
        (status(403, {"error": {"message": "Flagged", "metadata": {"reasons": ["violence"]}}}), "refused the request"),
        (say("x" * 2_000_001), "passed the limit"),
        ([call("read", path="a")] * 201, "passed the limit"),
    ],
)
def test_what_a_retry_cannot_mend_fails_at_once(server, turn, expected):
    server.always("", turn)
    with pytest.raises(ModelError, match=expected):
        ask(server)
    assert len(server.requests) == 1


@pytest.mark.parametrize("code", ["1113", "1308", "1309", "1310"])
def test_a_used_up_glm_balance_or_plan_is_not_taken_for_throttling(server, code):
    server.always("", status(429, {"error": {"code": code, "message": "已达到使用上限"}}))
    with pytest.raises(ConfigurationError, match="no credit or quota"):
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
        (status(400, {"error": {"message": "API key expired. Please renew the API key."}}), "refused the key"),
        (status(400, {"error": {"message": "scripted is not a valid model ID"}}), "no model “scripted”"),
        (status(402, "pay"), "no credit"),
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


def test_a_server_that_goes_away_after_answering_is_waited_for_first(monkeypatch):
    monkeypatch.setattr(retries, "BACKOFF_SECONDS", (0, 0, 0))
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
