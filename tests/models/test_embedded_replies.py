import asyncio
import json
import subprocess
import sys
from dataclasses import replace

import httpx2
import psutil
import pytest

from banyan_desktop.models.embedded import CONTEXT_TOKENS, EmbeddedModel
from banyan_desktop.models.fences import unfence
from banyan_desktop.models.messages import FenceShape, JsonShape, ModelError, ModelRequest, Prompt, ToolResult, ToolSpec
from tests.support.embedded_model import Recorder

CAPITAL = ModelRequest("Be brief.", [Prompt("What is the capital of France?")], max_tokens=12)
# Cannot end by itself.
ENDLESS = ModelRequest("", [Prompt("Count.")], shape=JsonShape({"type": "array", "minItems": 3000}), max_tokens=3000)


@pytest.fixture(scope="module")
def run():
    with asyncio.Runner() as runner:
        yield runner.run


@pytest.fixture(scope="module")
def model(small_model, run):
    model = EmbeddedModel(small_model)
    yield model
    run(model.close())


@pytest.fixture
def ask(model, run):
    return lambda request: run(model.reply(request, Recorder()))


def worker_of(parent=None):
    (worker,) = [
        c for c in psutil.Process(parent).children() if "banyan_desktop.models.embedded.runtime" in c.cmdline()
    ]
    return worker


def test_a_reply_streams_and_reports_its_usage(model, run):
    run(model.close())
    heard = Recorder()
    reply = run(model.reply(CAPITAL, heard))
    assert "Paris" in reply.text
    assert len(heard.deltas) > 1
    assert "".join(heard.deltas) == reply.text
    assert heard.notices == ["Loading SmolLM2 135M"]
    assert reply.usage.input_tokens > 20
    assert (reply.usage.cached_tokens, reply.usage.usd) == (0, 0.0)


def test_a_shared_prefix_is_not_read_twice_and_changes_nothing(ask):
    first = ask(CAPITAL)
    other = ask(replace(CAPITAL, messages=[Prompt("What is the capital of Italy?")]))
    again = ask(CAPITAL)
    assert "Italy" in other.text
    assert 10 < again.usage.cached_tokens < again.usage.input_tokens - 1
    assert again.text == first.text


def test_the_token_limit_marks_a_reply_truncated(ask):
    reply = ask(replace(CAPITAL, max_tokens=2))
    assert (reply.truncated, reply.usage.output_tokens) == (True, 2)


def test_a_temperature_varies_the_reply(ask):
    request = ModelRequest("", [Prompt("Invent a story.")], max_tokens=16, temperature=1.5)
    assert len({ask(request).text for _ in range(4)}) > 1


def test_json_keeps_to_its_schema_and_to_whole_characters(ask):
    schema = {
        "type": "object",
        "properties": {"file": {"enum": ["榕树🌳.txt"]}, "sure": {"type": "boolean"}},
        "required": ["file", "sure"],
        "additionalProperties": False,
    }
    reply = ask(replace(CAPITAL, shape=JsonShape(schema), max_tokens=60))
    assert json.loads(reply.text) in [{"file": "榕树🌳.txt", "sure": sure} for sure in (True, False)]
    assert not reply.truncated


def test_a_schema_that_cannot_be_enforced_is_an_error(ask):
    with pytest.raises(ModelError, match="required shape"):
        ask(replace(CAPITAL, shape=JsonShape({"$ref": "#/nowhere"})))


def test_a_fenced_reply_holds_only_the_content(ask):
    prompt = Prompt("Fix the bug. Reply with the whole file.\n```python\ndef add(a, b):\n    return a - b\n```")
    reply = ask(ModelRequest("", [prompt], shape=FenceShape("python"), max_tokens=80))
    assert unfence(reply.text).startswith("def add(a, b):\n")
    assert reply.text.strip() == f"```python\n{unfence(reply.text)}```"


def test_tools_force_one_call_and_the_conversation_can_go_on(ask):
    parameters = {
        "$defs": {"Word": {"enum": ["banyan"]}},
        "properties": {"word": {"$ref": "#/$defs/Word"}},
        "required": ["word"],
    }
    request = replace(CAPITAL, tools=[ToolSpec(name, "Echo.", parameters) for name in ("ping", "pong")], max_tokens=60)
    reply = ask(request)
    (call,) = reply.calls
    assert call.name in ("ping", "pong")
    assert (json.loads(call.arguments), reply.text) == ({"word": "banyan"}, "")
    later = ask(replace(request, messages=[*request.messages, reply, ToolResult(call.id, call.name, "ok")]))
    assert later.usage.cached_tokens >= reply.usage.input_tokens
    assert later.calls[0].id != call.id


@pytest.mark.parametrize("words", [CONTEXT_TOKENS, 1_000_000])
def test_a_prompt_over_the_window_is_refused(ask, words):
    with pytest.raises(ModelError, match=r"too long .* 8,192"):
        ask(ModelRequest("", [Prompt("tree " * words)]))


def test_the_runtimes_port_answers_nobody_without_the_key(ask):
    ask(CAPITAL)
    (listening,) = [one.laddr for one in worker_of().net_connections() if one.status == "LISTEN"]
    assert listening.ip == "127.0.0.1"
    for path in ("completion", "tokenize", "v1/chat/completions", "slots/0"):
        assert httpx2.post(f"http://127.0.0.1:{listening.port}/{path}", json={}, trust_env=False).status_code == 401


def test_a_short_request_is_answered_while_a_long_one_goes_on_unless_there_is_no_room(model, run):
    async def overtake():
        long, heard = await speaking(model), Recorder()
        short = await model.reply(CAPITAL, heard)
        assert "Paris" in short.text and not heard.notices and not long.done()
        large = asyncio.create_task(model.reply(replace(CAPITAL, max_tokens=CONTEXT_TOKENS), heard))
        await heard.noticing.wait()
        assert heard.notices == ["Waiting for SmolLM2 135M, which is busy with other requests"]
        long.cancel()
        assert "Paris" in (await large).text

    run(overtake())


FAULTY_CARD = """
import os, xllamacpp as llama
def start(parameters, real=llama.Server):
    return os.abort() if parameters.n_gpu_layers else real(parameters)
card = {"type": llama.ggml_backend_dev_type.GGML_BACKEND_DEVICE_TYPE_GPU, "description": "Test card"}
llama.Server, llama.get_device_info = start, lambda: [card]
"""


def test_a_graphics_card_that_fails_leaves_the_work_to_the_processor(model, run, tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text(FAULTY_CARD)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    run(model.close())
    heard = Recorder()
    run(model.count("Agents count first, which loads it."))
    assert "Paris" in run(model.reply(CAPITAL, heard)).text
    assert heard.notices[-1] == "The model did not load on Test card. Using the processor"


def test_concurrent_requests_each_get_their_own_reply(model, run):
    async def both():
        italy = replace(CAPITAL, messages=[Prompt("What is the capital of Italy?")])
        return await asyncio.gather(model.reply(CAPITAL, Recorder()), model.reply(italy, Recorder()))

    france, italy = run(both())
    assert "Paris" in france.text
    assert "Italy" in italy.text


async def speaking(model):
    heard = Recorder()
    task = asyncio.create_task(model.reply(ENDLESS, heard))
    await asyncio.wait([task, asyncio.create_task(heard.speaking.wait())], return_when=asyncio.FIRST_COMPLETED)
    return task


def test_cancelling_keeps_the_model_loaded_and_the_next_reply_clean(model, run, ask):
    async def cancel():
        task = await speaking(model)
        task.cancel()
        with pytest.raises(asyncio.CancelledError):
            await task

    before, worker = ask(CAPITAL), worker_of()
    run(cancel())
    assert ask(CAPITAL).text == before.text
    assert worker_of() == worker


def test_a_crash_is_an_error_and_the_next_request_starts_afresh(model, run, ask):
    async def crash():
        task = await speaking(model)
        worker_of().kill()
        await task

    with pytest.raises(ModelError, match="stopped unexpectedly"):
        run(crash())
    assert "Paris" in ask(CAPITAL).text


def test_an_idle_model_gives_its_memory_back(small_model, model, run):
    async def idle():
        await model.close()
        brief = EmbeddedModel(small_model, idle_seconds=0.2)
        await brief.reply(CAPITAL, Recorder())
        worker = worker_of()
        while worker.is_running():
            await asyncio.sleep(0.05)
        reply = await brief.reply(CAPITAL, Recorder())
        await brief.close()
        return reply

    assert "Paris" in run(idle()).text


PARENT = """
import asyncio, sys, time
from banyan_desktop.models.embedded import EmbeddedModel
from banyan_desktop.models.messages import ModelRequest, Prompt

class Listener:
    def sent(self): pass
    def received(self, piece): pass
    def notice(self, message): pass
    def text(self, delta):
        print(flush=True)
        time.sleep(300)

asyncio.run(EmbeddedModel(sys.argv[1]).reply(ModelRequest("", [Prompt("Hi")], max_tokens=1), Listener()))
"""


def test_the_worker_ends_when_its_parent_is_killed(small_model):
    with subprocess.Popen([sys.executable, "-c", PARENT, small_model], stdout=subprocess.PIPE) as parent:
        assert parent.stdout.readline()
        worker = worker_of(parent.pid)
        parent.kill()
    for _ in range(600):
        # An orphan stays a zombie where nothing reaps it, as in a container.
        if not psutil.wait_procs([worker], timeout=0.05)[1] or worker.status() == psutil.STATUS_ZOMBIE:
            return
    worker.kill()
    pytest.fail("the worker outlived its parent")
