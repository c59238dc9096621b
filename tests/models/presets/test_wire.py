"""Each vendor's own spelling and addresses, through a model alone."""

import asyncio
import base64
import json
import os
import threading
from dataclasses import replace

import httpx2
import pytest

from banyan_desktop.errors import ConfigurationError
from banyan_desktop.models import listing, loading
from banyan_desktop.models.hosted import HostedModel, retries
from banyan_desktop.models.hosted.endpoint import Endpoint
from banyan_desktop.models.images import Image
from banyan_desktop.models.messages import Prompt, Reply, ToolCall, ToolResult
from banyan_desktop.settings.connections import Connection, ModelFacts, Price
from tests.models import hosted
from tests.models.hosted import REQUEST, Heard, after
from tests.support.harness import put
from tests.support.scripted_server import call, chunk, raw, say
from tests.support.vendors.server import KEY

READ = call("read", path="a")


def use(server, work, address=None, **settings):
    kind, service = "anthropic" if server.preset == "anthropic" else "openai", server.preset.removesuffix("-coding")
    return hosted.using(address or server.url, work, kind, KEY, server.model, **{"service": service} | settings)


def ask(server, request=REQUEST, heard=None, turn=READ, **settings):
    server.script("", turn)
    return use(server, lambda model: model.reply(request, heard or Heard()), **settings)


def known(address, name, kind="openai", listed=None):
    """What is known of a model whose server cannot be asked."""

    async def find():
        model = HostedModel(Connection(kind=kind, base_url=address, heavy_model=name), name, None, listed=listed)
        try:
            return await model.facts(), await model.price()
        finally:
            await model.close()

    return asyncio.run(find())


@pytest.mark.parametrize(
    ("preset", "model", "expected"),
    [
        ("openai", "gpt-6.2-sol", {"reasoning": {"effort": "medium", "context": "all_turns"}}),
        ("openai", "gpt-9", {"reasoning": {"effort": "medium"}, "include": ["reasoning.encrypted_content"]}),
        ("anthropic", "claude-opus-5-6", {"output_config": {"effort": "medium"}}),
        ("anthropic", "claude-opus-9", {"output_config": {"effort": "medium"}}),
        ("gemini", "gemini-3.8-flash", {"reasoning_effort": "medium"}),
        ("deepseek", "deepseek-v4-pro", {"thinking": {"type": "enabled"}, "reasoning_effort": "high"}),
        ("glm", "glm-5.3", {"thinking": {"type": "enabled", "clear_thinking": False}, "reasoning_effort": "high"}),
        ("glm", "glm-4.7", {"thinking": {"type": "enabled", "clear_thinking": False}, "reasoning_effort": None}),
        ("openrouter", "anthropic/claude-sonnet-5.6", {"reasoning": {"effort": "medium"}, "reasoning_effort": None}),
        ("ollama", "qwen3:14b", {"reasoning_effort": "medium"}),
    ],
)
def test_an_effort_is_spelt_as_the_vendor_spells_it(vendor, preset, model, expected):
    server = vendor(preset, model=model)
    ask(server, replace(REQUEST, effort="medium"), format="responses" if preset == "openai" else "")
    assert {name: server.requests[0].get(name) for name in expected} == expected and server.refusals == []


def test_an_early_claude_thinks_within_the_replys_limit_and_only_from_the_start_of_a_turn(vendor):
    server = vendor("anthropic", model="claude-haiku-4-5", has_budget=True)
    reply = ask(server, replace(REQUEST, effort="high", max_tokens=8192))
    ask(server, replace(after(reply), effort="high", system="Changed."))
    ask(server, replace(after(replace(reply, provider_state={})), effort="high"))
    budgets = [body.get("thinking", {}).get("budget_tokens") for body in server.requests]
    assert budgets == [4096, 16_384, None] and server.refusals == []


@pytest.mark.parametrize("preset", ["deepseek", "gemini", "openai", "anthropic"])
def test_another_models_calls_are_accepted_with_their_images(vendor, preset):
    server, image = vendor(preset), Image("image/png", base64.b64encode(b"\x89PNG picture").decode())
    messages = [
        Prompt("Go"),
        Reply(calls=(ToolCall("call_1_0", "read", "{}"),)),
        ToolResult("call_1_0", "read", "ok", (image,)),
    ]
    ask(server, replace(REQUEST, messages=messages, effort="low"))
    assert image.data in json.dumps(server.requests) and server.refusals == []


def test_a_responses_items_go_back_whole_and_in_order(vendor):
    server = vendor("openai")
    ask(server, after(ask(server, turn=[say("Looking."), READ, say("And so.")])))
    reasoning, before, called, later, _ = server.requests[1]["input"][2:]
    assert reasoning["encrypted_content"] and called["id"].startswith("fc_") and server.refusals == []
    said = [(one["content"][0]["text"], one["phase"]) for one in (before, later)]
    assert said == [("Looking.", "commentary"), ("And so.", "final_answer")]


@pytest.mark.parametrize("wire_format", ["responses", "chat"])
def test_a_model_that_turns_out_not_to_reason_is_asked_to_only_once(vendor, wire_format):
    server = vendor("azure", model="my-deployment", reasons=False)
    server.always("", READ)

    async def twice(model):
        for _ in range(2):
            await model.reply(replace(REQUEST, effort="low"), Heard())

    use(server, twice, format=wire_format)
    assert (len(server.refusals), len(server.requests)) == (1, 2)


@pytest.mark.parametrize(
    ("pasted", "path"),
    [
        ("", "/openai/v1/responses"),
        ("/openai/v1/", "/openai/v1/responses"),
        ("/openai/responses?api-version=2025-04-01-preview", "/openai/responses"),
        ("/?api-version=2024-10-21", "/openai/deployments/gpt-6.2-sol/chat/completions"),
        (
            "/openai/deployments/gpt-6.2-sol/chat/completions?api-version=2024-10-21",
            "/openai/deployments/gpt-6.2-sol/chat/completions",
        ),
    ],
)
def test_each_form_of_an_azure_address_reaches_its_api(vendor, pasted, path):
    server = vendor("azure", model="gpt-6.2-sol")
    ask(server, replace(REQUEST, tools=()), turn=say("Hi."), address=server.root + pasted)
    assert [(one.path, one.query.get("api-version", "")) for one in server.posted] == [(path, pasted.partition("=")[2])]


def test_a_gateway_gets_responses_for_a_model_that_needs_them_and_chat_if_it_has_none(vendor):
    full, plain = vendor("openai"), vendor("llamacpp", model="gpt-6.2-sol")
    for server in (full, plain):
        ask(server, service="")
    assert [server.posted[0].path for server in (full, plain)] == ["/v1/responses", "/v1/chat/completions"]
    with pytest.raises(ConfigurationError, match="server address"):
        ask(plain, format="responses")


@pytest.mark.parametrize(
    ("address", "name", "kind", "window"),
    [
        ("https://eu.api.openai.com/v1", "gpt-6.2-sol", "openai", 1_050_000),
        ("https://mine.openai.azure.com/openai/v1", "gpt-6.2-sol", "openai", 1_050_000),
        ("https://api.anthropic.com", "claude-opus-5-6", "anthropic", 1_000_000),
        ("https://generativelanguage.googleapis.com/v1beta/openai", "gemini-3.8-flash", "openai", 1_000_000),
        ("https://api.deepseek.com", "deepseek-v4-pro", "openai", 1_000_000),
        ("https://api.z.ai/api/paas/v4", "glm-5.3", "openai", 1_000_000),
    ],
)
def test_current_models_have_a_window_and_a_price(address, name, kind, window):
    facts, price = known(address, name, kind)
    assert (facts.window, facts.reasoning) == (window, True) and 0 < price.input < price.output


def test_a_refreshed_listing_comes_first_while_it_is_recent_and_keeps_the_rates_of_a_long_prompt(home):
    home.mkdir()
    entry = {"window": 50_000, "price": {"input": 1, "output": 8}}
    (home / "models.json").write_text(json.dumps({"providers": {"api.anthropic.com": {"claude-sonnet-4-5": entry}}}))

    def look():
        model = ("https://api.anthropic.com", "claude-sonnet-4-5")
        facts, price = known(*model, "anthropic", listing.look_up(home, *model))
        return facts.window, price.input

    assert look() == (50_000, pytest.approx(2.5))
    os.utime(home / "models.json", (0, 0))
    assert look() == (200_000, pytest.approx(7.5))


@pytest.mark.parametrize("name", ["claude-haiku-4-5", "next-year"])
def test_a_listed_rate_for_writing_to_a_cache_counts_once(home, name):
    model = {
        "limit": {"context": 9000},
        "modalities": {"input": []},
        "cost": {"input": 1, "output": 5, "cache_write": 1.25},
    }
    put(home, {"models.json": json.dumps({"providers": listing.condense({"anthropic": {"models": {name: model}}})})})
    address = "https://api.anthropic.com"
    assert known(address, name, "anthropic", listing.look_up(home, address, name))[1].input == pytest.approx(1.25)


@pytest.mark.parametrize("preset", ["anthropic", "gemini", "openrouter"])
def test_the_providers_own_word_gives_an_unknown_model_its_limits(vendor, preset):
    server = vendor(preset, model="next-year", context=3_000_000, longest=9000)
    facts = use(server, lambda model: model.facts())
    assert facts.over(ModelFacts(images=True)) == ModelFacts(window=3_000_000, output=9000, images=True, reasoning=True)


def test_openrouter_tells_its_rates_and_what_each_call_cost(vendor):
    server = vendor("openrouter", model="new/model")
    assert use(server, lambda model: model.price()) == Price(input=3, output=15, cached=0.3)
    assert ask(server).usage.usd == server.cost


def test_a_cost_with_the_users_own_key_includes_the_providers(server):
    usage = {"prompt_tokens": 9, "completion_tokens": 1, "total_tokens": 10, "cost": 0.25, "is_byok": True}
    server.script("", raw(chunk("stop", usage | {"cost_details": {"upstream_inference_cost": 5}}, content="Hi.")))
    assert hosted.ask(server).usage.usd == 5.25


def test_gemini_names_its_wait_in_the_body(vendor):
    server, heard = vendor("gemini"), Heard()
    ask(server, heard=heard, turn=lambda _: (server.script("", READ), server.throttled(delay="0.2s"))[1])
    assert 0.1 < heard.notices[0][0] <= 0.2


def test_a_local_server_is_waited_for_past_the_idle_limit_with_a_notice(vendor, monkeypatch):
    monkeypatch.setattr(loading, "NOTICE_SECONDS", 0.4)
    server, heard, noticed = vendor("ollama"), Heard(), threading.Event()
    heard.notice = lambda message: (heard.shown.append(message), noticed.set())
    ask(server, heard=heard, turn=lambda _: noticed.wait(60) and READ, idle_seconds=0.3)
    assert "loading" in heard.shown[0] and (heard.shown[1:], heard.notices, len(server.requests)) == ([""], [], 1)


def test_llama_cpp_is_waited_for_while_it_says_that_it_loads(vendor):
    server, heard = vendor("llamacpp", loading=9), Heard()
    assert use(server, lambda model: model.facts()).window == server.context
    server.script("", *[server.still_loading()] * (2 * len(retries.BACKOFF_SECONDS)))
    assert ask(server, heard=heard).calls and (heard.shown, heard.notices) == ([loading.LOADING], [])


@pytest.mark.parametrize(
    ("host", "is_local"),
    [("192.168.1.9:8000", True), ("gpu-box", True), ("mac.local", True), ("[::1]", True), ("api.example.com", False)],
)
def test_a_server_on_the_users_network_counts_as_local(host, is_local):
    assert Endpoint.of(hosted.connection(f"http://{host}/v1"), None).is_local == is_local


def change(*place, to=None):
    def edit(body):
        for key in place[:-1]:
            body = body[key]
        if to is None:
            del body[place[-1]]
        else:
            body[place[-1]] = to

    return edit


@pytest.mark.parametrize(
    ("preset", "edit", "refusal"),
    [
        ("anthropic", change("system", to="Changed."), "bound to a different conversation"),
        ("anthropic", change("max_tokens"), "max_tokens: Field required"),
        ("anthropic", change("messages", 2, "content", 0, "name", to="x"), "Extra inputs"),
        ("anthropic", change("messages", 2, "content", to="No result."), "without `tool_result`"),
        ("openai", change("input", 2), "without its required 'reasoning' item"),
        ("openai", change("input", 2, "encrypted_content"), "not persisted"),
        ("openai", change("input", 4), "No tool output"),
        ("openai", change("reasoning", to={"effort": "hard"}), "is not one of"),
        ("gemini", change("messages", 2, "tool_calls", 0, "extra_content"), "missing a thought_signature"),
        ("deepseek", change("messages", 2, "reasoning_content"), "must be passed back"),
        ("glm", change("reasoning_effort", to="medium"), "low, high, or max"),
        ("openrouter", change("messages", 1, "content", to="Changed."), "Invalid `signature`"),
        ("llamacpp", change("messages", 3, "tool_call_id"), "tool_call_id: Field required"),
    ],
)
@pytest.mark.thorough
def test_the_strict_servers_do_refuse(vendor, preset, edit, refusal):
    server = vendor(preset)
    ask(server, after(ask(server)))
    sent = server.posted[-1]
    edit(sent.body)
    headers = {name: value for name, value in sent.headers.items() if name != "content-length"}
    answer = httpx2.post(server.root + sent.path, json=sent.body, headers=headers, trust_env=False)
    assert answer.is_client_error and refusal in server.refusals[-1]
