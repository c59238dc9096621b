"""What a project is given, its schedules and machines, other tools' files, and the documents that go with work."""

import json
import os
import sys
import zipfile
from email.message import EmailMessage
from pathlib import Path

from banyan_desktop.app.banyan import Banyan
from banyan_desktop.app.schedules.service import ScheduleDraft
from banyan_desktop.settings.config import Autonomy, SettingsFile
from banyan_desktop.settings.machines import Machine
from tests.benchmarks.limits.trying import MEGA, banyan, nested, prose, whole_if
from tests.benchmarks.limits.work import conversed, planned, sent, supplied
from tests.support.harness import FINISH, put, shell, task, write

VIA = f"env XDG_CACHE_HOME={{}}/box PATH={Path(sys.executable).parent}:/usr/bin:/bin"


def given(option, values):
    return banyan("project", *(word for value in values for word in (option, value)))


def scheduled(name="last", cron="0 2 * * *", others=0):
    app = Banyan()
    for number in range(others):
        draft = ScheduleDraft(f"s{number}", "0 2 * * *", "Tidy", app.connections.choose(), Autonomy.BALANCED)
        app.schedules.save(Path("project").resolve(), draft)
    return banyan("schedule", "add", name, "--cron", cron, "--goal", "Tidy")


def added_machine(others=0, slots=1):
    os.makedirs("home", exist_ok=True)
    known = {f"m{number}": Machine(via="false", id=f"{number:012x}") for number in range(others)}
    SettingsFile(Path("home")).change(lambda settings: settings.machines.update(known))
    return banyan("machine", "add", "box", "--via", VIA.format(os.getcwd()), "--slots", slots)


def ran_on_machine(server, command, failure):
    added_machine()
    server.script("Do work.", shell(command), FINISH)
    planned(task("work"))
    banyan("approve", "root")
    code, seconds, said = banyan("run", "--on", "box")
    heard = json.dumps([one["messages"][-1] for one in server.requests])
    return code or 2 * (failure in heard), seconds, said if code else heard


def sent_to_machine(server, size):
    for number in range(16):
        with open(f"project/{number}", "wb") as file:
            file.write(bytes([number]))
            file.truncate(size // 16 + size % 16 * (number == 0))
    return ran_on_machine(server, "true", "may take")


def finished(server, *turns, **fields):
    server.script("Do work.", *turns, FINISH, FINISH)
    planned(task("work", **fields))
    banyan("approve", "root")
    return banyan("run")


def commented(server, size):
    finished(server, write("a.txt", "a\n"))
    return banyan("recovery", "comment", "a.txt", 1, prose(size))


def with_headers(count, size=1):
    headers = [word for number in range(count) for word in ("--header", f"X-{number}: {'v' * size}")]
    address = ("--base-url", os.environ["BANYAN_LLM_BASE_URL"])
    return banyan("--model", "scripted", "connection", "add", "mine", *address, *headers)


def with_rules(count):
    rules = {"permissions": {"deny": [f"Bash(tool{number} *)" for number in range(count)]}}
    return supplied({".claude/settings.json": json.dumps(rules)})


def with_imports(server, files):
    """The last file is the one that must reach the model."""
    put(Path("project"), files)
    banyan("trust", "--yes")
    return sent(server, conversed(server), "END")


def imported_deeply(server, depth):
    chain = {f"{level}.md": f"See @{level + 1}.md" for level in range(1, depth)}
    return with_imports(server, {"CLAUDE.md": "See @1.md", **chain, f"{depth}.md": "END"})


def imported_widely(server, count):
    files = {f"{number}.md": f"Rule {number}" for number in range(1, count)} | {f"{count}.md": "END"}
    return with_imports(server, {"CLAUDE.md": "\n".join(f"@{name}" for name in files), **files})


def attached(depth):
    def forward(inner, level):
        message = EmailMessage()
        message["From"], message["Subject"] = "sender@example.com", f"Level {level}"
        message.set_content(f"Text {level}")
        if inner:
            message.add_attachment(bytes(inner), "application", "octet-stream", filename=f"{level}.eml")
        return message

    put(Path(), {"a.eml": bytes(nested(depth + 1, forward, None))})
    outcome = banyan("memory", "import", "a.eml")
    return whole_if(outcome, "at most" not in outcome[2])


def office_file(size):
    body = '<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:body>'
    body += "<w:p><w:r><w:t>A fox</w:t></w:r></w:p>"
    with zipfile.ZipFile("a.docx", "w", zipfile.ZIP_DEFLATED) as package:
        package.writestr("word/document.xml", body + "</w:body></w:document>".rjust(size - len(body)))
    return banyan("memory", "import", "a.docx")


def remembered(size):
    outcome = banyan("-p", "/remember " + prose(size).replace("\n", " "))
    return whole_if(outcome, "too long" not in outcome[2])


def limits(server):
    return {
        "a project's ports": (50, lambda n: given("--port", range(2000, 2000 + n))),
        "a project's domains": (200, lambda n: given("--domain", (f"d{one}.example" for one in range(n)))),
        "a project's variables": (200, lambda n: given("--variable", (f"V{one}" for one in range(n)))),
        "a project's schedules": (100, lambda n: scheduled(others=n - 1)),
        "a schedule's name": (100, lambda n: scheduled("n" * n)),
        "a schedule's expression": (
            500,
            lambda n: scheduled(cron="0".rjust(2 - n % 2, "0") + ",0" * (n // 2 - 5 + n % 2) + " 2 * * *"),
        ),
        "machines": (32, lambda n: added_machine(others=n - 1)),
        "a machine's slots": (1024, lambda n: added_machine(slots=n)),
        "bytes sent to a machine": (2**30, lambda n: sent_to_machine(server, n)),
        "bytes returned by a machine": (
            200 * 2**20,
            lambda n: ran_on_machine(server, f"head -c {n} /dev/zero > big", "MB"),
        ),
        "a task's reads": (30, lambda n: planned(task("a", reads=[f"f{one}" for one in range(n)]))),
        "a comment's characters": (4000, lambda n: commented(server, n)),
        "a connection's headers": (20, with_headers),
        "a header's characters": (8000, lambda n: with_headers(1, n)),
        "permission rules in a file": (2000, with_rules),
        "instructions' levels of imports": (5, lambda n: imported_deeply(server, n)),
        "instructions' imports": (200, lambda n: imported_widely(server, n)),
        "levels of attachments": (10, attached),
        "an office file's XML": (100 * MEGA, office_file),
        "a rule's characters": (600, remembered),
    }
