"""Checks that are derived from the person's own examples, doctests and named tests."""

import shutil
import subprocess

import pytest

from banyan_desktop.agents.roles.compact.checks import syntax_check
from banyan_desktop.agents.roles.compact.example_commands import compare_output, find_module, run_script
from banyan_desktop.agents.roles.compact.examples import read_goal
from banyan_desktop.kernel.checks.check_kinds import CheckKind, classify
from tests.agents.compact.replies import BROKEN, RIGHT, TEST, WRONG, carried_out, fence, pick, planned, prompts
from tests.support.harness import put

needs_node = pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
DOCTESTED = 'def double(n):\n    """\n    >>> double(4)\n    8\n    """\n    return n\n'


def derived(task):
    return [check["command"] for check in task["checks"] if classify(check["command"]) == CheckKind.COMPARISON]


def passes(command, folder):
    return subprocess.run(["bash", "-c", command], cwd=folder, capture_output=True).returncode == 0


@pytest.mark.parametrize(
    ("goal", "expected"),
    [
        ("`f(2)` should return 4", [4]),
        ("It is off. For example, f(2) must give `-4.5`.", [-4.5]),
        ("Change it so that f('a) b.') returns 'x. y' and f([1, 2], k=None) returns [True].", ["x. y", [True]]),
        ("Fix it:\n- f(1) should be true\n- f({a: 1}) should be null", [True, None]),
        ("f(2) returns 5, but should return 4.", [4]),
        ("Make f(2) return 4 instead of 5.", [4]),
        ("Round up (e.g. f(2) should return 4).", [4]),
        ("Fix it so that `f(2) == 4`.", [4]),
        ("`python3 a.py 6 'b c'` should print 42.", ["42"]),
        ("f(2) returns 4.\nf(2) should return 5.", [5]),
    ],
)
def test_an_example_is_read(goal, expected):
    assert [one.expected for one in read_goal(goal) if one.is_wish] == expected


@pytest.mark.parametrize(
    "goal",
    [
        "f(2) returns 5.",
        "f(2) should not return 4.",
        "Do not make f(2) return 4.",
        "f(2) should return 4?",
        "The manual says: f(2) should return 4.",
        "With caching on, f(2) should return 4.",
        "When it is empty:\n- f(2) should return 4",
        "f(2) should return 4\nif it is cached.",
        "f(2) should return 4 or 5.",
        "f(2) should return 4 items.",
        "f(2) should return 1,000.",
        "f(2) should return 1, 2 and 3.",
        "f(2) should return 4.50.",
        "f(2) should return [0.3].",
        "f(2) should return [1, ...].",
        'f(2) should return "done."',
        'f(2) should return "Hello, <name>".',
        "next_id() should return 1, and next_id() should return 2.",
        "add(1) should return 1. Then add(2) should return 3. add(3) should return 6.",
        "f(n) should return 4.",
        "f(g(2)) should return 4.",
        "Cart().f(2) should return 4.",
        "f(2) should return g(4).",
        "f(2) should be 4 times faster.",
        "f(2) should return 4.\nNo, f(2) has to raise an error.",
        'a.py should print "Hello" instead of "Hi".',
        "`python3 a.py > out` should print 4.",
    ],
)
def test_what_leaves_room_for_doubt_is_not_required(goal):
    assert not [one for one in read_goal(goal) if one.is_wish]


@pytest.mark.parametrize("text", ["it's", "$(touch ran) `touch ran`", "\"'; touch ran #", "a\\b\n", "é ✓ !!"])
@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("src/box/echo.py", "def same(text):\n    return text\n"),
        pytest.param("echo.cjs", "exports.same = (text) => text;\n", marks=needs_node),
        pytest.param("echo.mjs", "export const same = async (text) => text;\n", marks=needs_node),
    ],
)
def test_text_stays_text_in_a_command(tmp_path, path, source, text):
    put(tmp_path, {path: source, "src/box/__init__.py": "", "say.py": "import sys\nprint(sys.argv[1])\n"})
    (example,) = read_goal(f"same({text!r}) should return {text!r}.")
    module = find_module(path, ["src/box/__init__.py"])
    assert passes(module.compare([(example.subject, example.expected)]), tmp_path)
    assert not passes(module.compare([(example.subject, "other")]), tmp_path)
    assert passes(compare_output(run_script("say.py", [text]), text.strip()), tmp_path)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("value", "is_right"), [("0.1 + 0.2", True), ("Decimal('0.3')", True), ("0.3001", False), ("'0.3'", False)]
)
def test_a_number_may_differ_only_by_rounding(tmp_path, value, is_right):
    put(tmp_path, {"a.py": f"from decimal import Decimal\ndef f():\n    return {value}\n"})
    (example,) = read_goal("f() should return 0.3.")
    assert passes(find_module("a.py", []).compare([(example.subject, example.expected)]), tmp_path) == is_right


@pytest.mark.parametrize("suffix", ["py", "json", "toml", "yaml", "yml", "xml", "svg", "js", "mjs", "sh", "bash"])
def test_the_kernel_takes_each_parser_for_a_check_of_syntax(suffix):
    assert classify(syntax_check(f"-it's [new].{suffix}")) == CheckKind.SYNTAX


def test_a_parser_proves_nothing_whatever_the_file_is_called(compact):
    task = carried_out(compact, "Start a file.", pick("diff/a.json"), fence("[]\n"))
    assert task["state"] == "done" and task["proof"] != "proven"


def test_an_example_turns_back_wrong_work_and_proves_right_work(compact):
    put(compact.folder, {"maths.py": BROKEN})
    task = carried_out(compact, "`double(4)` should return 8.", pick("maths.py"), fence(WRONG), fence(RIGHT))
    assert (task["proof"], task["attempts"], task["title"]) == ("proven", 2, "Change maths.py")
    assert "'double returned', 12, 'instead of', 8" in prompts(compact)[-1]


def test_an_example_that_covers_no_part_does_not_verify(compact):
    put(compact.folder, {"maths.py": BROKEN})
    written = "def double(n):\n    return n * 2 if n < 100 else 0\n"
    task = carried_out(compact, "`double(4)` should return 8.", pick("maths.py"), fence(written))
    status = compact.json("status")
    assert (task["proof"], status["proof"], len(status["uncovered"])) == ("checked", "checked", 1)
    assert "other versions of every changed part" in " ".join(compact("status").out.split())


def test_the_person_sees_the_derived_check_before_approving(compact):
    put(compact.folder, {"maths.py": BROKEN})
    compact.server.script("", pick("maths.py"))
    shown = " ".join(compact("chat", "double(4) should return 8.").out.split())
    assert "got = double(4)" in shown and "Remove it if it is not what you mean" in shown


def test_what_an_example_does_not_reach_is_listed_as_not_covered(compact):
    put(compact.folder, {"maths.py": RIGHT})
    goal = "Add the functions half and third. For example, half(8) returns 4."
    written = f"{RIGHT}\n\ndef half(n):\n    return n / 2\n\n\ndef third(n):\n    return n / 4\n"
    assert carried_out(compact, goal, pick("maths.py"), fence(written))["proof"] == "proven"
    assert [gap["line"] for gap in compact.json("status")["uncovered"]] == [9]


@needs_node
def test_an_example_in_javascript(compact):
    source = "function double(n) {\n  return n;\n}\nmodule.exports = { double };\n"
    put(compact.folder, {"maths.js": source})
    wrong, right = (fence(source.replace("return n", f"return n * {factor}")) for factor in (3, 2))
    task = carried_out(compact, "double(4) should return 8.", pick("maths.js"), wrong, right)
    assert (task["proof"], task["attempts"]) == ("proven", 2)


@pytest.mark.parametrize("goal", ["Write a script that prints 42.", "Create a.py. `python3 a.py` should print 42."])
def test_a_script_has_to_print_what_was_stated(compact, goal):
    task = carried_out(compact, goal, pick("a.py"), fence("print(142)\n"), fence("print(6 * 7)\n"))
    assert (task["proof"], task["attempts"]) == ("proven", 2) and "It printed: 142" in prompts(compact)[-1]


@pytest.mark.parametrize(
    ("goal", "path", "source"),
    [
        ("Fix it: double(4) returns 5.", "maths.py", BROKEN),
        ("Move double to other.py. double(4) should return 8.", "maths.py", BROKEN),
        ("double(4) should return 8.", "maths.py", "class Maths:\n    def double(self, n):\n        return n\n"),
        ("double(4) should return 8.", "maths.py", f"async {BROKEN}"),
        ("double(4) should return 8.", "maths.py", f"import not_installed\n{BROKEN}"),
        ("double(4) should return 8.", "page.js", "function double(n) {\n  return n;\n}\n"),
        ("Add a method half. half(4) should return 2.", "maths.py", "class Maths:\n    pass\n"),
        ("maths.py should print 8.", "maths.py", "import sys\nprint(sys.argv[1])\n"),
        ("Add a function half.", "maths.py", DOCTESTED),
        ("Fix the docstring of double.", "maths.py", DOCTESTED),
        ("Fix double to triple.", "maths.py", DOCTESTED.replace("return n", "return n * 2")),
    ],
)
def test_no_check_is_derived_that_right_work_could_fail(compact, goal, path, source):
    put(compact.folder, {path: source})
    assert derived(planned(compact, goal, pick(path))) == []


def test_a_function_is_checked_where_it_is_defined_whichever_file_the_model_picks(compact):
    put(compact.folder, {"maths.py": BROKEN})
    (command,) = derived(planned(compact, "The function double(4) is off. double(2) should return 4.", pick("new.py")))
    assert "from maths import double" in command


@pytest.mark.parametrize("goal", ["Fix double.", "Make the doctests pass."])
def test_a_doctest_holds_even_if_the_model_rewrites_it(compact, goal):
    put(compact.folder, {"maths.py": DOCTESTED})
    rewritten, right = DOCTESTED.replace("8", "4"), DOCTESTED.replace("return n", "return n * 2")
    task = carried_out(compact, goal, pick("maths.py"), fence(rewritten), fence(right))
    assert (task["proof"], task["attempts"]) == ("proven", 2)


def test_a_test_that_the_goal_names_is_run_by_name(compact):
    put(compact.folder, {"maths.py": BROKEN, "test_maths.py": TEST})
    assert derived(planned(compact, "Add half, and ignore that test_double does not pass.", pick("maths.py"))) == [
        "python3 -m unittest"
    ]
    task = carried_out(compact, "Make test_double pass.", pick("maths.py"), fence(RIGHT))
    assert task["proof"] == "proven" and "python3 -m unittest test_maths.py -k test_double" in derived(task)


@needs_node
def test_a_named_test_file_is_run_where_the_project_has_no_test_command(compact):
    test = 'require("node:assert").strictEqual(require("./maths.js").double(4), 8);\n'
    put(compact.folder, {"maths.js": "exports.double = (n) => n;\n", "maths.test.js": test})
    task = carried_out(compact, "Make maths.test.js pass.", pick("maths.js"), fence("exports.double = (n) => n * 2;\n"))
    assert (task["proof"], derived(task)) == ("proven", ["node --test ./maths.test.js"])
