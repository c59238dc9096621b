"""Whatever the parsers that Banyan has of its own are given, they answer or name the fault.

FUZZ=20000 tries that many inputs for each, without a fixed seed.
"""

import contextlib
import io
import json
import math
import os
import zipfile
import zlib
from datetime import UTC, datetime
from pathlib import Path

import msgpack
import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from banyan_desktop.agents.roles.compact.examples import MAX_EXAMPLES, read_goal
from banyan_desktop.app.goals.spending import read_amount
from banyan_desktop.app.schedules.timing import Cron
from banyan_desktop.errors import BanyanError, InputError
from banyan_desktop.extensions import setup
from banyan_desktop.extensions.discovery import Discovery
from banyan_desktop.extensions.parts import scripts_of
from banyan_desktop.kernel.change import lexing
from banyan_desktop.kernel.change.parts import split_lines
from banyan_desktop.kernel.documents import reading, structure
from banyan_desktop.kernel.documents.tables import read_tables
from banyan_desktop.kernel.goals.plan import parse_plan
from banyan_desktop.memory.access.grants import parse_expiry
from banyan_desktop.memory.chunks import chunks_of
from banyan_desktop.memory.importing.items import parse_time
from banyan_desktop.memory.knowledge.transcripts import read_transcript
from banyan_desktop.memory.packs.archive import read_archive
from banyan_desktop.memory.records import Draft
from banyan_desktop.memory.search.dates import periods_named
from banyan_desktop.memory.wiki.paths import page_path, targets
from banyan_desktop.models.embedded.inspection import read_trained_window
from banyan_desktop.models.fences import unfence
from banyan_desktop.node.lite import frames
from banyan_desktop.settings.config import Settings
from banyan_desktop.settings.formats.html import html_to_markdown
from banyan_desktop.settings.redaction import redacted
from banyan_desktop.ui.memory.reader.parts import split_note
from banyan_desktop.ui.widgets.source.patch import read_file, read_patch
from banyan_desktop.workspace.code.notebooks import Notebook
from banyan_desktop.workspace.code.outline import outline
from banyan_desktop.workspace.commands.policy import Effect, Rule, refusal
from banyan_desktop.workspace.environment.test_reports import read_test_report
from banyan_desktop.workspace.forges.records import HostedProject
from banyan_desktop.workspace.machines.messages import unpack_reply
from banyan_desktop.workspace.network.registries import Registries
from tests.cli.test_model_files import write_header
from tests.memory.conftest import memory  # noqa: F401
from tests.support.harness import put

fuzzing = settings(
    max_examples=int(os.environ.get("FUZZ", "40")),
    derandomize="FUZZ" not in os.environ,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)


def made_of(pieces, *more):
    """Text that looks enough like its language to get past the first line of a parser."""
    piece = st.sampled_from([*pieces.split(), *more, " ", "\n"])
    return st.lists(st.one_of(piece, piece, piece, st.text(max_size=3)), max_size=25).map("".join)


def json_of(keys, *words):
    keys = st.sampled_from(keys.split())
    leaves = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5) | st.sampled_from(words)
    return st.recursive(leaves, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=6))


SHELL = made_of(
    """; && || | $( ) ` ' " \\ <<EOF EOF > 2>&1 & { } ( # ${ ~ / * -c -rf A=1 \0""", "sh ", "rm ", "sudo ", "env "
)
MARKDOWN = made_of(
    "--- ``` ```` ~~~ [[ ]] | # ## [ ] : - & * ' \" \\ \r \t title: tags: date: description: tools: User: a", "---\n"
)
TIMES = made_of("0 1 12 31 99 2024 9999 1e400 - / : . , T Z + k M h d $ may february last ago days week year in nan")
PATCH = made_of("@@ + - \\ , 1 99 diff --git a/x +++ --- Binary", "@@ -1,2 +1,2 @@\n", "\n+", "\n-")
TOML = made_of(
    "[[hooks]] [limits] [mcp_servers.a] hooks limits mcp_servers checks on command args = [ ] { } , 1 nan", '"a"', "\n"
)
TABLE = made_of('content text date created_at tags , ; \t " 01/02/2024 13/1/24 2024-01-01 1 a \r')
PLAN = json_of("goal tasks id title objective after writes budget tokens depth checks sketch", "a", "b", "/**")
EXPORT = json_of(
    "content role mapping current_node parent message author parts create_time chat_messages sender text created_at "
    "metadata tags history card memoryId version messages mcpServers command args url env a",
    *("a", "user", "human", "assistant", "2024-01-01"),
)


@fuzzing
@given(SHELL)
def test_a_forbidden_command_is_refused_whatever_follows_it(command):
    assert refusal(command) != ""
    assert refusal(f"sudo ls\n{command}")


@fuzzing
@given(MARKDOWN)
def test_a_fence_gives_back_what_was_put_in_it(text):
    assert len(unfence(text) or "") <= len(text)
    fence = "`" * (text.count("`") + 3)
    assert unfence(f"{fence}\n{text}\n{fence}") == f"{text}\n"


@fuzzing
@given(MARKDOWN)
@example(" Ledger /  Money.md")
def test_a_page_path_is_refused_or_can_be_linked_to(text):
    assert all(target in text for target in targets(text))
    with contextlib.suppress(InputError):
        path = page_path(text)
        assert targets(f"[[{path}]]") == (path.strip(),)


@fuzzing
@given(SHELL, SHELL)
def test_a_key_is_redacted_whatever_surrounds_it(before, after):
    assert "SESAME" not in redacted(f"{before} sk-SESAME1234567890 {after}")


@fuzzing
@given(TIMES)
@example("12d")
def test_an_expiry_is_refused_or_in_the_future(text):
    before = datetime.now(UTC)
    with contextlib.suppress(InputError):
        expiry = parse_expiry(text)
        assert expiry is None or expiry > before


@fuzzing
@given(PLAN | PLAN.map(lambda task: {"goal": "a", "tasks": [task]}))
@example({"goal": "a", "tasks": [{"id": "a", "title": "b", "objective": "b"}]})
def test_a_plan_is_refused_or_has_the_tasks_that_were_given(data):
    with contextlib.suppress(InputError):
        plan = parse_plan(data)
        assert len(plan.tasks) == len(data["tasks"])


@fuzzing
@given(MARKDOWN)
def test_chunks_lose_nothing_but_white_space(text):
    draft = Draft(content=text * 40)
    passages = [draft.content[chunk.start : chunk.stop] for chunk in chunks_of(draft)]
    assert "".join("".join(passages).split()) == "".join(draft.content.split())


@fuzzing
@given(TIMES)
@example("31 may")
def test_a_period_ends_after_it_starts(text):
    assert all(start < stop for start, stop in periods_named(text, datetime(2026, 3, 31, tzinfo=UTC)))


@pytest.mark.parametrize("unit", ["tokens", "seconds", "usd"])
@fuzzing
@given(text=TIMES)
@example(text="12")
def test_an_amount_is_refused_or_finite_and_not_negative(unit, text):
    with contextlib.suppress(InputError):
        assert 0 <= read_amount(unit, text) < math.inf


@fuzzing
@given(PATCH)
@example("@@ -1,2 +1,2 @@\n-a\n+b\n c")
def test_only_the_lines_of_the_new_file_are_numbered_in_a_patch(patch):
    for line in read_patch(patch, "a.py"):
        assert (line.number is not None) == (line.mark in "+ ")


@fuzzing
@given(SHELL)
def test_an_outline_finds_a_definition_before_broken_code(text):
    assert "def first():" in outline("a.py", f"def first():\n    pass\nx = 1\n{text}")[0]


@fuzzing
@given(TIMES | st.integers() | st.floats())
@example("2024-05-01")
def test_a_time_is_read_or_refused(value):
    with contextlib.suppress(BanyanError):
        assert (moment := parse_time(value)) is None or moment.tzinfo


@fuzzing
@given(EXPORT, st.binary(max_size=12))
def test_binary_frames_and_packs(value, noise):
    whole = frames.encode(frames.Frame(frames.QUERY, len(noise) % 2, {"text": "twelve b"}))
    for data in (noise, whole[:4] + noise.ljust(len(whole) - 4), noise[:2] + whole[2:]):
        with contextlib.suppress(BanyanError):
            assert frames.decode(data).type == data[0]
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("manifest.json", json.dumps(value))
    for data in (packed.getvalue(), packed.getvalue()[:-30] + noise + packed.getvalue()[-30 + len(noise) :]):
        with contextlib.suppress(BanyanError):
            assert read_archive(data).manifest


@fuzzing
@given(
    TOML,
    EXPORT,
    MARKDOWN,
    SHELL,
    json_of("hooks PreToolUse stop matcher command args if timeout type permissions deny id", "Bash", "(", "*"),
)
def test_a_projects_files_are_parts_or_problems(tmp_path, toml, servers, markdown, command, stated):
    files = {
        ".banyan/config.toml": toml,
        ".mcp.json": json.dumps(servers),
        ".codex/config.toml": toml,
        ".vscode/mcp.json": json.dumps({"servers": servers, "inputs": stated}),
        ".claude/settings.json": json.dumps({"hooks": stated, "permissions": {"deny": [command, f"Read({command})"]}}),
        ".cursor/hooks.json": json.dumps(stated),
        **dict.fromkeys((".cursorignore", ".codex/rules/a.rules", ".cursor/mcp.json"), command),
        **dict.fromkeys((".claude/agents/a.md", ".claude/commands/a.md"), f"---\n{markdown}\n---\n"),
        ".cursor/rules/a.mdc": f"---\nglobs: {command}\n---\n@{command}",
        "CLAUDE.md": f"@{command} {markdown}",
    }
    put(tmp_path, files)
    found = setup.read_project(tmp_path, Settings(), Discovery())
    assert all(problem.startswith(str(tmp_path)) for problem in found.problems)
    assert all(path.is_relative_to(tmp_path) for path in scripts_of(tmp_path, command))


@fuzzing
@given(MARKDOWN, TABLE, EXPORT)
def test_an_import_takes_a_file_or_names_it(memory, tmp_path, markdown, table, export):  # noqa: F811
    files = {"a.md": markdown, "a.csv": table, "a.json": json.dumps([export]), "a.jsonl": json.dumps(export)}
    put(tmp_path / "files", files)
    assert all("a." in problem.source for problem in memory.files.import_paths([tmp_path / "files"]).errors)
    for name in ("a.md", "a.json", "a.jsonl"):
        with contextlib.suppress(BanyanError):
            read_transcript(tmp_path / "files" / name)


REPORT_LINES = sorted(
    {line for path in Path(__file__).parent.glob("workspace/reports/*") for line in path.read_text().splitlines()}
)


@fuzzing
@given(st.lists(st.sampled_from(REPORT_LINES) | st.text(max_size=8), max_size=40).map("\n".join))
def test_any_output_is_a_report_of_tests_that_it_names_or_none(output):
    report = read_test_report("", output)
    assert report is None or all(name.split()[-1] in output for name in report.failed if name.strip())


@fuzzing
@given(made_of('registry index-url proxy = : [global] https:// http:// host :99999 // [ ] " ${A} - _password'))
def test_a_package_managers_settings_are_read_and_lose_their_logins(text):
    shown = Registries().read_settings_file(
        "npm", f"{text}\nregistry=https://me:sesame@host/\n//host/:_authToken=sesame"
    )
    assert "sesame" not in shown


@fuzzing
@given(st.lists(made_of("* / - , 0 1 2 5 13 29 31 60 L W # ? mon FEB ²"), min_size=5, max_size=5).map(" ".join))
@example("0 0 29 2 *")
@example("0 0 L * 5#5")
def test_a_cron_expression_is_refused_or_has_a_last_and_a_next_time(text):
    now = datetime(2026, 3, 29, tzinfo=UTC).timestamp()
    with contextlib.suppress(InputError):
        cron = Cron.parse(text)
        assert cron.words and cron.last_mark(now) <= cron.mark_of(now) and cron.list_next(now, 1)[0].timestamp() > now


@fuzzing
@given(made_of("https:// ssh:// git@ : / // [ ] host .git ? # :99999 team"), made_of("host / team .git :22 ["))
def test_the_address_of_a_remote_loses_its_login(anything, rest):
    assert (found := HostedProject.parse(anything)) is None or found.address.startswith("http")
    assert (found := HostedProject.parse(f"https://me:sesame@{rest}")) is None or "sesame" not in found.address


@fuzzing
@given(json_of("worker error trees exit_code output seconds log files traffic jobs", "a"), st.binary(max_size=12))
def test_a_reply_from_a_machine_is_well_typed_or_an_error(value, noise):
    with contextlib.suppress(OverflowError):
        for packed in (zlib.compress(msgpack.packb(value)), zlib.compress(noise), noise):
            reply = unpack_reply(packed)
            assert isinstance(reply.output, str) and math.isfinite(reply.seconds)


REPORT = made_of(
    '| --- : # ## [a](b#c) ( ) $ € % 1 1,000 1.5 -3 2024 01/02 1e9 k million Total sum “ ” " about ½ ٣ , ; \t',
    "|-|-|\n",
)


@fuzzing
@given(REPORT)
@example("a,b\r1,2")
def test_a_documents_numbers_tables_and_sections_are_read_from_any_text(text):
    assert all(number.text in text for number in reading.find_numbers(text))
    for path in ("a.md", "a.csv", "a.json", "a.txt"):
        with contextlib.suppress(json.JSONDecodeError):
            assert all(isinstance(cell, str) for table in read_tables(path, text) for row in table for cell in row)
        found = reading.read_outline(path, text)
        assert all(len(structure.find_section(text, found, name) or (0, 0)) == 2 for name in ("Total", text))
    assert all(structure.find_asked_sections(f"with sections {text}"))


@fuzzing
@given(
    made_of("<p> </p> <table> <tr> <td> </td> <ul> <li> <pre> <script> </script> <a href= <!-- --> &# &amp; < > ' <h1>")
)
def test_a_page_keeps_the_text_before_any_markup(html):
    assert "Opening" in html_to_markdown(f"<p>Opening</p>{html}")


@fuzzing
@given(MARKDOWN, st.integers(1, 400))
def test_the_parts_of_a_note_make_up_the_note(text, times):
    assert "".join((text * times)[part.start : part.stop] for part in split_note(text * times)) == text * times


@fuzzing
@given(made_of("f( ) 1 'a' \" ` [ ] { } , = -> should return print raise ValueError >>> None 1e999 python3 a.py if"))
def test_the_examples_of_a_goal_are_bounded(goal):
    assert len(read_goal(goal)) <= MAX_EXAMPLES


@fuzzing
@given(
    st.sampled_from(["a.py", "a.c", "a.js", "a.sh", "a.rs", "a.md"]), made_of("' \" \\ # // /* */ ` a \r \f \ufeff '''")
)
def test_masking_code_keeps_its_lines(path, text):
    assert len(lexing.mask(path, text)) >= len(split_lines(text))


@fuzzing
@given(json_of("cells cell_type source outputs output_type text data text/plain ename metadata nbformat", "code", "a"))
@example({"source": [], "outputs": True})
def test_a_notebook_is_shown_or_refused(cell):
    with contextlib.suppress(BanyanError):
        assert "1" in Notebook(json.dumps({"nbformat": 4, "cells": [cell]})).render()


@fuzzing
@example(edits=[(64, 128)])
@given(st.lists(st.tuples(st.integers(4, 400), st.integers(0, 255)), min_size=1, max_size=3))
def test_a_damaged_header_of_a_model_is_read_or_refused(tmp_path, edits):
    if not (whole := tmp_path / "whole.gguf").exists():
        write_header(whole)
    content = bytearray(whole.read_bytes())
    for place, value in edits:
        content[place % len(content)] = value
    (tmp_path / "a.gguf").write_bytes(content)
    with contextlib.suppress(InputError):
        assert read_trained_window(tmp_path / "a.gguf") >= 2048


def test_a_command_that_would_take_minutes_to_parse_is_refused():
    assert "shell syntax" in refusal("<" * 200_000)


def test_any_character_may_follow_a_brace():
    assert not any(refusal(f"echo {{{chr(code)}}}") for code in range(0x100, 0x110000, 997))
    assert "“echo 漢”" in refusal("echo '漢'", [Rule(allow=False, effect=Effect.COMMAND, words=("echo", "漢"))])


def test_a_hunk_that_begins_inside_a_docstring_is_coloured_as_in_its_file():
    text = '"""Opens.\nMore.\n"""\nreturn 1\n'
    lines = read_patch('@@ -2,2 +2,3 @@\n More.\n """\n+return 1\n', "a.py", text)
    assert [line.spans for line in lines[1:]] == [line.spans for line in read_file(text, "a.py")[1:]]
