"""Reading, searching and editing: ranges, documents, notebooks, and what a failed edit says."""

import base64
import io
import json
import sys
import zipfile
from pathlib import Path

import pytest

from tests.support.harness import FINISH, put, write
from tests.support.scripted_server import call, chunk, raw

PNG = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=="
)
PLOT = base64.b64encode(PNG * 400).decode()
PDF = (
    b"%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj 2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"
    b"3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 300 100]/Contents 4 0 R/Resources<</Font<</F<</Type/Font"
    b"/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj\n4 0 obj<</Length 44>>stream\n"
    b"BT /F 12 Tf 10 50 Td (Sales were 42) Tj ET\nendstream endobj\ntrailer<</Root 1 0 R>>"
)
CODE = "def total(rows):\n    result = 0\n    for row in rows:\n        result += row.price\n    return result\n"


def read(path, **lines):
    return call("read_file", path=path, **lines)


def edit(path, old, new):
    return call("edit_file", path=path, old=old, new=new)


def word_file(text):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
        body = f"<w:body><w:p><w:r><w:t>{text}</w:t></w:r></w:p></w:body>"
        archive.writestr("word/document.xml", f'<w:document xmlns:w="{namespace}">{body}</w:document>')
    return data.getvalue()


def notebook():
    plot = {"output_type": "display_data", "data": {"image/png": PLOT, "text/plain": ["<Figure>"]}, "metadata": {}}
    noise = {"output_type": "stream", "name": "stdout", "text": ["epoch\n"] * 5000}
    code = {"cell_type": "code", "execution_count": 3, "metadata": {"tags": ["é"]}}
    cells = [
        {"cell_type": "markdown", "id": "a", "metadata": {}, "source": ["# Café"]},
        {**code, "id": "b", "outputs": [plot, noise], "source": ['x = "a"\n', "plot(x)"]},
        {**code, "id": "c", "outputs": [noise], "source": ["train()"]},
    ]
    return {"cells": cells, "metadata": {"kernelspec": {"name": "python3"}}, "nbformat": 4, "nbformat_minor": 5}


def saved(data):
    return json.dumps(data, indent=1, ensure_ascii=False) + "\n"


def test_a_range_is_numbered_with_both_ends_and_an_unknown_argument_is_named(cli):
    put(cli.folder, {"a.py": CODE.replace("\n", "\r\n"), "long": "x\n" * 700, "wide": "y" * 46_900, "empty": ""})
    heard = cli.talk(
        [read("a.py", start_line=2, end_line=3), read("a.py", start_line=5, end_line=99), read("a.py", start_line=6)],
        [read("long"), read("long", end_line=700), read("wide"), read("empty")],
        [read("a.py", start_line=3, end_line=2), read("a.py", offset=2, limit=1)],
    )
    assert heard[:3] == [
        "2\t    result = 0\n3\t    for row in rows:",
        "5\t    return result",
        "[The file has 5 lines.]",
    ]
    assert heard[3].endswith("500\tx\n[The file has 700 lines. Read on with start_line=501.]")
    assert heard[4].endswith("700\tx") and "7,000 more characters" in heard[5] and heard[6] == "[The file is empty.]"
    errors = "\n".join(heard[7:])
    assert "before start_line" in errors and "no argument offset, limit. It takes: path, start_line, end_line" in errors


def test_grep_has_context_patterns_and_counts(cli):
    put(cli.folder, {"a.py": CODE, "b:1.js": "12\nResult\n", "c.md": "result\n"})
    heard = cli.talk(
        [
            call("grep", pattern="def |return", context=1, path="a.py"),
            call("grep", pattern="result", glob="*.{py,js}", count=True, ignore_case=True, context=1),
            call("grep", pattern=r"^\d+$"),
        ]
    )
    around = "1:def total(rows):\n2-    result = 0\n--\n4-        result += row.price\n5:    return result"
    assert heard == [f"a.py\n{around}", "a.py:3\nb:1.js:1", "b:1.js:1:12"]


@pytest.mark.parametrize(
    ("old", "said"),
    [
        (
            "for row in rows:\n  result += row.price",
            "only in their spacing:\n3\t    for row in rows:\n4\t        result",
        ),
        ("    result += row.cost", "The nearest is:\n4\t        result += row.price"),
        ("result", "occurs 3 times in a.py, at lines 2, 4, 5."),
        ("@@@@@@", "Read the file and copy"),
    ],
)
def test_a_failed_edit_shows_what_comes_nearest(cli, old, said):
    put(cli.folder, {"a.py": CODE})
    assert said in cli.talk(edit("a.py", old, "new"))[0]


def test_an_edit_tells_of_the_syntax_errors_that_it_caused_and_of_no_others(cli):
    put(cli.folder, {"a.py": CODE, "old.js": "let a = ;\nlet b = 1;\n", "a.json": "{}"})
    heard = cli.talk(
        edit("a.py", "in rows:", "in rows"),
        edit("old.js", "b = 1", "b = 2"),
        [write("new.toml", "a = 1\nb = = 2\n"), write("a.json", '{"a": 1,}'), write("a.yaml", "a: [1\n")],
        write("new.py", "type Pair[T] = tuple[T, T]\n"),
    )
    assert "a.py:3: syntax error: expected ':'" in heard[0] and heard[1] == "Edited old.js."
    assert "new.toml:2: syntax" in heard[2] and "a.json:1: syntax" in heard[3] and "a.yaml:2: syntax" in heard[4]
    assert "syntax error" not in heard[5]


def test_an_edit_tells_of_a_real_language_servers_new_errors(cli):
    put(cli.folder, {"a.py": "x = absent\ny = 1\n", ".venv/bin/ty": Path(sys.prefix, "ty/bin/ty").read_bytes()})
    put(cli.folder, {".gitignore": ".venv\n", ".venv/pyvenv.cfg": f"home = {sys.base_prefix}/bin\n"})
    (cli.folder / ".venv/bin/ty").chmod(0o755)
    heard = cli.talk(edit("a.py", "x = ", "w = 0\nx = "), edit("a.py", "y = 1", "y = missing"))
    assert heard[0] == "Edited a.py." and "a.py:3: error: Name `missing`" in heard[1] and "absent" not in heard[1]


def test_documents_are_read_as_text_and_one_that_cannot_be_is_named(cli):
    put(cli.folder, {"a.pdf": PDF, "B.DOCX": word_file("Zürich wins"), "cut.pdf": PDF[:40], "fake.xlsx": "a,b"})
    heard = cli.talk([read(name) for name in ("a.pdf", "B.DOCX", "cut.pdf", "fake.xlsx")], edit("a.pdf", "42", "43"))
    assert heard[:2] == ["1\t[Page 1]\n2\tSales were 42", "1\tZürich wins"]
    assert "cut.pdf: It cannot be read" in heard[2] and "fake.xlsx: It cannot be read" in heard[3]
    assert "only a program can change it" in heard[4]


@pytest.mark.parametrize("sees", [True, False])
def test_an_image_reaches_a_model_that_can_see(cli, sees):
    put(cli.folder, {"logo.png": PNG})
    cli("model", "set", "heavy", "--images" if sees else "--no-images")
    cli.talk(read("logo.png"))
    sent = json.dumps(cli.server.requests[-1])
    assert (base64.b64encode(PNG).decode() in sent, "cannot see images" in sent) == (sees, not sees)


def test_a_notebook_is_read_and_edited_as_cells_and_no_base64_is_sent(cli):
    put(cli.folder, {"n.ipynb": saved(notebook())})
    heard = cli.act(
        [read("n.ipynb"), call("grep", pattern="image/png")],
        edit("n.ipynb", 'x = "a"\nplot', 'x = "b"\nplot'),
        call("edit_notebook", path="n.ipynb", cell=1, action="insert", source="import os\n"),
        call("edit_notebook", path="n.ipynb", cell=9, source=""),
        call("git", look="changes"),
        FINISH,
    )
    assert '3\t[Cell 2, code]\n4\tx = "a"\n5\tplot(x)\n6\t[Output of cell 2]\n7\t<Figure>\n8\t[image/png' in heard[0]
    assert len(heard[0]) < 7000 and "no cell 9" in heard[4] and PLOT[:300] not in json.dumps(cli.server.requests)
    result, expected = cli.result()["n.ipynb"], notebook()
    expected["cells"][1] |= {"execution_count": None, "outputs": [], "source": ['x = "b"\n', "plot(x)"]}
    new = json.loads(result)["cells"][0]
    assert (new["source"], new["outputs"], len(new["id"])) == (["import os\n"], [], 8)
    assert result == saved(expected | {"cells": [new, *expected["cells"]]})


def test_a_search_misses_nothing_in_silence(cli):
    put(cli.folder, {"src/a.ts": "Привет, Café\n", "long.md": "word " * 200 + "needle\n"})
    greps = [{"pattern": r"\bпривет\b", "ignore_case": True}, {"pattern": "Caf[eé]$"}, {"pattern": "needle"}]
    *letters, far, globbed, missing = cli.talk(
        [
            *(call("grep", **one) for one in greps),
            call("glob", pattern="{src,test}/*.{ts,tsx}"),
            call("grep", pattern="a", path="lib"),
        ]
    )
    assert letters == ["src/a.ts:1:Привет, Café"] * 2 and far.endswith("word needle")
    assert (globbed, missing) == ("src/a.ts", "Error: There is no lib.")


def test_a_file_that_was_reverted_by_its_whole_path_can_be_edited_again(cli):
    put(cli.folder, {"a.py": "one\n"})
    revert = call("revert_file", path=str(cli.folder / "a.py"))
    cli.act(call("read_file", path="a.py"), edit("a.py", "one", "two"), revert, edit("a.py", "one", "three"), FINISH)
    assert cli.result() == {"a.py": "three\n"}


def test_a_call_that_was_cut_off_is_told_so(cli):
    begun = {"index": 0, "id": "a", "type": "function", "function": {"name": "write_file", "arguments": '{"path": "a'}}
    assert "cut off at its length limit" in cli.act(raw(chunk("length", tool_calls=[begun])), FINISH)[0]
