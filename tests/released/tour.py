"""Uses every part of the product once. It leaves a full data folder, and collects each answer that is JSON."""

import json

from tests.support.deep_run import CLEAN, NEW, OLD, SKIPS, by_part, cast, found
from tests.support.extensions import hook, own_settings
from tests.support.harness import FINISH, put, repository, shell, task, write
from tests.support.learning import card, planted
from tests.support.scripted_server import call, say
from tests.support.served import PASSWORD

FILES = {"total.py": OLD, "AGENTS.md": "Keep functions short.\n"}


class Tour:
    def __init__(self, cli):
        self.cli, self.answers = cli, []
        repository(cli.folder, FILES)
        self._set_up()
        self._remember()
        self._govern()
        self._work()

    def ask(self, command, *arguments):
        done = self.cli(*command.split(), *arguments, "--json", code=None)
        assert done.out, done.err
        self.answers.append((command, answer := json.loads(done.out)))
        return answer

    def _set_up(self):
        cli = self.cli
        own_settings(cli, "# Mine.\nworkers = 3\n[limits]\ngoal_seconds = 7200\n" + hook("goal_end", "true"))
        cli("connection", "add", "local", "--base-url", "http://localhost:8000/v1", "--model", "mine")
        cli("extensions", "add-server", "tracker", "tracker-mcp")
        cli("model", "set", "fast", "--window", "100000", "--price", "3 15")
        cli("rules", "allow", "git status")
        cli("trust", "--yes")
        self.ask("project", "--check", "true")
        for command in ("settings", "extensions list", "model info", "embedder info", "doctor"):
            self.ask(command)

    def _remember(self):
        cli, ask, beside = self.cli, self.ask, self.cli.folder.parent
        note = ask("memory add", "Invoices are stored in dollars.", "--title", "Money", "--tag", "money")["memoryId"]
        cli("memory", "update", note, "Invoices are stored in cents.")
        cli("memory", "forget", ask("memory add", "The printer is broken.")["memoryId"], "--reason", "Mended")
        ask("memory purge", ask("memory add", "A thing to be erased.")["memoryId"], "--yes")
        put(beside, {"notes/rounding.md": "Round half to even.", "notes/broken.jsonl": "{", "away/a.md": "Soon gone."})
        ask("memory import", beside / "notes", "--namespace", "imported")
        ask("memory link", beside / "away", "--namespace", "linked")
        ask("memory sync")
        cli("memory", "unlink", beside / "away", "--forget")
        ask("wiki compose", "Ledger/Amounts", note)
        ask("wiki write", "Home", "See [[Amounts]].")
        cli("wiki", "move", "Ledger/Amounts", "Ledger/Money")
        ask("wiki restore", "Ledger/Money", 1)
        (preference,) = planted(cli, card("I always prefer tabs to spaces.", kind="preference", scope="user"))
        ask("knowledge show", preference)
        ask("memory search", "invoices")
        for command in ("memory show", "memory history", "memory who"):
            ask(command, note)
        for command in ("wiki show", "wiki history"):
            ask(command, "Ledger/Money")
        for command in ("memory list", "wiki list", "knowledge list", "consolidate"):
            ask(command)

    def _govern(self):
        cli, ask, pack = self.cli, self.ask, self.cli.folder.parent / "handbook.banyanpack"
        cli("access", "grant", "my-editor", "wiki:Ledger")
        cli("pool", "create", "team")
        cli("pool", "add-member", "team", "my-editor")
        cli("retention", "set", "scratch", "archive", 30, "--yes")
        cli("init", "--admin-password", PASSWORD)
        ask("ca init")
        ask("agent issue", "--id", "my-editor")
        ask("pack build", "--namespace", "imported", "--pack-id", "acme.handbook", "--version", "1.0.0", "--out", pack)
        cli("pack", "sign", pack)
        for command in ("pack inspect", "pack verify", "pack mount"):
            ask(command, pack)
        ask("memory add", "The diary is in the attic.", "--namespace", "diary")
        self.recovery_key = ask("seal", "diary", "--no-keyring")["recoveryKey"]
        ask("policy evaluate", "my-editor", "--namespace", "user")
        ask("backup", backup := cli.folder.parent / "backup.zip")
        ask("restore", backup, "--check")
        listings = ("access", "pool", "retention", "pack", "agent", "audit")
        others = ("seal", "ca info", "pack trust", "retention run", "audit verify", "audit reconcile", "audit receipts")
        for command in (*(f"{name} list" for name in listings), *others):
            ask(command)

    def _work(self):
        cli, ask = self.cli, self.ask
        cast(cli, review=by_part(CLEAN, Correctness=found(SKIPS)))
        put(cli.folder, {"total.py": NEW})
        ask("review")
        put(cli.folder, FILES)
        cli.server.forget()

        cli.script("talk", [say("Let me see."), write("talk.txt", "Talk")], say("It adds things up."))
        events = map(json.loads, cli("-p", "Do talk.", "--output-format", "stream-json").out.splitlines())
        self.answers += [(f"-p {event['type']}", event) for event in events]
        for command in ("conversation list", "conversation export"):
            ask(command)

        asking = call("ask", question="Which greeting?", recommendation="Hello")
        cli.script("greet", asking, write("hello.txt", "Hello"), FINISH)
        cli.start(task("greet", checks=["test -f hello.txt"]), goal="Greet the reader", checks=["true"])
        ask("run")
        cli("answer", ask("inbox")[-1]["id"], "Hello")
        ask("run")
        for command in ("status", "log", "report", "decisions", "budget", "recovery list", "recovery describe"):
            ask(command)
        ask("context", "greet")

        cli.script("fetch", write("half.txt", "Half"), shell("echo fetched", network=True))
        cli.load(task("fetch"), task("later", after=["fetch"], checks=["true"]), goal="Fetch the rates")
        ask("status")
        cli("approve", "root")
        ask("run")
        for command in ("goals", "peers", "spend", "disk"):
            ask(command)
