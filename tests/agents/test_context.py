"""Includes the two faults of context: a server that truncates silently, and one that refuses."""

import json
import random
from itertools import pairwise

import pytest

from tests.support.harness import FINISH, is_paired, put, results, shell, write
from tests.support.scripted_server import call, say, status


def prose(seed, words):
    chance = random.Random(seed)
    return " ".join("".join(chance.choices("abcdefgh", k=5)) for _ in range(words))


def read(path):
    return call("read_file", path=path)


def reads(cli, count, words=400):
    put(
        cli.folder,
        {
            f"f{number}": f"{prose(number, words // 2)} detail-{number}! {prose(-number, words // 2)}"
            for number in range(count)
        },
    )
    return [read(f"f{number}") for number in range(count)]


@pytest.mark.parametrize("who", ["assistant", "executor"])
def test_long_work_fits_its_window_keeps_its_prefix_and_can_recall_an_early_detail(cli, who):
    cli.server.window = 16_000
    for model in ("heavy", "fast"):
        cli("model", "set", model, "--window", "16k")
    steps = [[one, read("f0")] if number % 9 == 1 else one for number, one in enumerate(reads(cli, 55))]

    def page_back(body):
        return call("history", step=int(results(body)[-1].split()[1].rstrip(",")))

    turns = [*steps, call("history", query="What was detail-5!"), page_back]
    heard = cli.talk(*turns) if who == "assistant" else cli.act(*turns, FINISH)
    bodies = cli.server.requests
    assert not cli.server.refused and all(map(is_paired, bodies))
    assert "detail-5!" not in json.dumps(bodies[-3]) and "# Archive" in json.dumps(bodies[-3])
    assert "detail-5!" in heard[-2] and heard[-1].endswith((cli.folder / "f5").read_text())
    rewritten = [later["messages"][: len(one["messages"])] != one["messages"] for one, later in pairwise(bodies)]
    assert 0 < sum(rewritten) <= 8


def test_an_unchanged_read_is_a_pointer_and_a_superseded_one_goes_before_anything_is_archived(cli):
    cli("model", "set", "heavy", "--window", "16k")
    put(cli.folder, {"a": prose(1, 1900)})
    again = [shell("echo x >> a"), read("a")]
    heard = cli.talk(read("a"), read("a"), *again, *again)
    assert results(cli.server.requests[2])[1].startswith("[Unchanged: the same as step")
    assert "later read" in heard[0] and "later read" in heard[3] and len(heard[-1]) > 11_000
    assert "# Archive" not in json.dumps(cli.server.requests)


def test_a_window_that_nobody_stated_is_learnt_from_the_refusal_and_nothing_is_sent_twice(cli):
    cli.server.window = 14_000
    cli.talk(*reads(cli, 40))
    sent = [json.dumps(body["messages"]) for body in cli.server.requests]
    assert cli.server.refused == 1 and len(set(sent)) == len(sent)
    assert cli.json("context")["window"] == 14_000


@pytest.mark.parametrize(
    "error",
    [
        {"message": "the request exceeds the available context size, try increasing it", "n_ctx": 8192},
        {"message": "request (9000 tokens) exceeds the available context size (8192 tokens)"},
        {"message": "prompt is too long: 9000 tokens > 8192 maximum"},
        {"message": "input length and `max_tokens` exceed context limit: 7000 + 2000 > 8192, decrease input length"},
        {"message": "The input token count (9000) exceeds the maximum number of tokens allowed (8192)."},
        {"message": "The decoder prompt (length 9000) is longer than the maximum model length of 8192."},
        {"message": "the model is loaded with context length of only 8192 tokens, which is not enough"},
    ],
)
def test_each_servers_wording_of_an_overflow_is_understood(cli, error):
    cli.talk(*reads(cli, 1, words=5000), status(400, {"error": error}))
    assert cli.json("context")["window"] == 8192 and "Shortened to save room" in cli.heard("work")[0]


def test_one_huge_result_or_call_is_made_to_fit_and_a_huge_message_is_refused_without_spoiling_the_rest(cli):
    cli.server.window = 8000
    cli("model", "set", "heavy", "--window", "8000")
    cli.talk(*reads(cli, 1, words=6000), write("big", prose(2, 6000)))
    assert "needs about" in cli.say(prose(3, 9000), "-c", code=1)["error"]
    cli.script("work", say("Fine."))
    assert cli.say("Never mind.", "-c")["result"] == "Fine." and not cli.server.refused


def test_ollamas_served_window_is_learnt_before_anything_is_sent(cli):
    loaded = []

    def load(body):
        loaded.append({"name": f"{body['model']}:latest", "context_length": 4096})
        return status(200, {"done": True})

    cli.server.routes = {"/api/ps": lambda _: status(200, {"models": loaded}), "/api/generate": load}
    cli.server.window = 4096
    assert "detail-0" not in cli.talk(*reads(cli, 1, words=6000))[0] and not cli.server.refused
    assert cli.json("model", "info")["window"] == 4096


def test_a_llama_cpp_router_is_asked_for_the_window_of_the_model(cli):
    cli.server.routes = {
        "/props": status(200, {"role": "router", "default_generation_settings": {"n_ctx": 0}}),
        "/props?model=heavy": status(200, {"default_generation_settings": {"n_ctx": 4096}}),
    }
    assert cli.json("model", "info")["window"] == 4096


def test_a_server_that_counts_far_less_than_was_sent_is_warned_of_once(cli):
    cli.server.input_tokens = 3500
    cli.script("work", *reads(cli, 2, words=6000), say("Done."))
    assert cli("-p", "Do work.").err.count("truncating the prompt silently") == 1


def test_the_chart_is_of_the_request_that_was_sent_by_the_servers_own_tokenizer(cli):
    cli.server.routes = {
        "/props": status(200, {"default_generation_settings": {"n_ctx": 50_000}}),
        "/tokenize": lambda body: status(200, {"tokens": [0] * len(body["content"].split())}),
    }
    cli.talk(*reads(cli, 1, words=1000))
    chart = cli.json("context")
    assert (chart["exact"], chart["window"], chart["messages"]) == (True, 50_000, 3)
    assert chart["largest"][0] == ["f0", chart["parts"]["results"]] and 1000 < chart["parts"]["results"] < 1020
    assert "Files and results" in cli("-p", "/ctx", "-c").out


def test_smol_archives_what_is_finished_without_a_model_and_keeps_the_to_do_list(cli):
    cli.talk(call("set_todos", todos=[{"text": "Mend the roof"}]), *reads(cli, 5))
    before = cli.server.requests[-1]
    assert "Archived" in cli("-p", "/smol", "-c").err and cli.server.requests[-1] is before
    assert "too little" in cli("-p", "/smol", "-c").err
    cli.script("work", say("Fine."))
    cli.say("Next.", "-c")
    sent = json.dumps(cli.server.requests[-1]["messages"][1:])
    assert len(sent) < 1000 and "Mend the roof" in sent and "f4" in sent


def test_a_reply_to_a_prompt_that_the_server_cut_silently_is_asked_for_again(cli):
    def answer(body):
        tokens = len(json.dumps(body)) // 4
        cli.server.input_tokens = min(tokens, 4096)
        return say("A guess." if tokens > 4096 else "The answer.")

    put(cli.folder, {"long.txt": "".join(f"line {number} of a long file\n" for number in range(1500))})
    cli.script("work", [call("read_file", path="long.txt"), call("grep", pattern="line")], answer, answer)
    assert cli.say("Do work.")["result"] == "The answer."


def use_a_small_window(cli):
    for model in ("heavy", "fast"):
        cli("model", "set", model, "--window", "16k")


def test_the_answer_to_a_tasks_own_question_outlasts_archiving(cli):
    use_a_small_window(cli)
    cli.act(call("ask", question="Which separator?"), *reads(cli, 45), FINISH, code=4)
    cli("answer", "work", "Use pipes.")
    cli("run")
    assert "Use pipes." in json.dumps(cli.requests("work")[-1])


def test_a_request_that_is_gone_on_with_and_a_folders_instructions_outlast_archiving(cli):
    use_a_small_window(cli)
    put(cli.folder, {"sub/AGENTS.md": "Indent with tabs.", "sub/x": "1"})
    cli("trust", "--yes")
    looking, long_work = call("read_file", path="sub/x"), reads(cli, 45)
    cli.talk()
    cli.script("work", looking, status(400, "No"), *long_work, looking, say("Done."))
    cli.say(f"{prose(1, 60)} Sort the list.", "-c", code=None)
    cli.say("Go on.", "-c")
    last = json.dumps(cli.server.requests[-1])
    assert "Sort the list." in last and "Indent with tabs." in last
