"""The gate: grants, pools, sources, the simulator and grounding."""

import re
from contextlib import nullcontext
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from banyan_desktop.app.banyan import Banyan
from banyan_desktop.errors import InputError
from banyan_desktop.memory import log
from banyan_desktop.memory.access import grounding
from banyan_desktop.memory.access.callers import Caller
from banyan_desktop.memory.card import Card, Citation
from banyan_desktop.memory.records import Draft, Filters, UnknownMemoryError
from tests.support.harness import sql

PLACES = ["default", "user", "diary", "diary2", "wiki:A", "wiki:A/B", "wiki:AB", "wiki:C/D"]
SCOPES = [*PLACES, "wiki:", "wiki:C", "pack:tides", "shelf"]
SUBJECTS = ["one", "two", "agents"]
GRANT = st.tuples(st.sampled_from(SUBJECTS), st.sampled_from(SCOPES), st.booleans(), st.sampled_from([None, 1, -1]))


def found(memory, query="tide", **filters):
    return {hit.memory.content for hit in memory.search(query, Filters(**filters), k=100).hits}


def test_whatever_is_granted_no_caller_learns_of_what_it_may_not_read(cli, home, write, tmp_path, monkeypatch):
    banyan = Banyan()
    memory, governance = banyan.memory, banyan.governance
    cli("pack", "build", write("tides/one.md", "A tide in a pack"), "--pack-id", "tides", "--out", tmp_path / "p")
    cli("pack", "mount", tmp_path / "p", "--namespace", "shelf")
    stored = {"pack:tides": memory.browse()[0]}
    for number, place in enumerate(PLACES):
        text = f"A tide in {number} [[A]] [[B]] [[AB]] [[D]]"
        stored[place] = memory.add(Draft(content=text, namespace=place, tags=(f"t{number}",), links=("A", "B", "D")))
    sql(
        home,
        *(f"INSERT INTO page_sources VALUES ('{stored['wiki:A'].id}', '{stored[one].id}', 1)" for one in PLACES[:4]),
    )
    loaded, load = set(), log.memory_from
    monkeypatch.setattr(log, "memory_from", lambda row, seals: loaded.add(row["id"]) or load(row, seals))

    def opens(scope, place):
        below = place.startswith("wiki:") and (scope == "wiki:" or place.startswith(f"{scope}/"))
        return scope == place or below or (scope, place) == ("shelf", "pack:tides")

    @settings(max_examples=25, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck))
    @given(st.lists(GRANT, max_size=7, unique_by=lambda grant: grant[:2]), st.sampled_from(SCOPES))
    def check(grants, asked):
        sql(home, "DELETE FROM grants", "INSERT OR IGNORE INTO clients VALUES ('client:one', 1), ('client:two', 1)")
        for who, scope, writes, days in grants:
            until = days and datetime.now(UTC) + timedelta(days)
            governance.grants.grant(who, scope, writes=writes and scope != "pack:tides", expires_at=until)
        for who in SUBJECTS:
            held = [(scope, writes) for subject, scope, writes, days in grants if subject == who and days != -1]
            allowed = {place for place in stored if any(opens(scope, place) for scope, _ in held)}
            ids = {stored[place].id for place in allowed}
            view = memory.as_caller(Caller.agents_of(cli.folder) if who == "agents" else Caller.client(who))
            loaded.clear()
            for mode in ("hybrid", "lexical", "vector"):
                assert {hit.memory.id for hit in view.search("tide", k=50, mode=mode).hits} == ids
            within = Filters(namespaces=(asked,))
            assert {hit.memory.id for hit in view.search("tide", within).hits} == {
                one.id for one in view.browse(within)
            }
            facets = view.facets()
            assert facets.total == view.count() == sum(one.count for one in facets.namespaces) == len(ids)
            assert {tag.value for tag in facets.tags} == {tag for place in allowed for tag in stored[place].tags}
            pages = {place[5:] for place in allowed if place.startswith("wiki:")}
            assert set(view.wiki.paths()) == pages
            for page in map(view.wiki.get, pages):
                assert {*view.wiki.links(page).values(), *view.wiki.backlinks(page)} <= {None, *pages}
                assert {source.memory_id for source in view.wiki.sources(page.id)} <= ids
            for place, one in stored.items():
                with nullcontext() if place in allowed else pytest.raises(UnknownMemoryError):
                    assert view.history(one.id)
                    assert {related.memory.id for related in view.related(one.id)} <= ids
                assert governance.policy.evaluate(who, memory_id=one.id).allowed == (place in allowed)
                may = place != "pack:tides" and any(writes and opens(scope, place) for scope, writes in held)
                may = may and (who == "agents" or place.startswith("wiki:"))
                with nullcontext() if may else pytest.raises(InputError):
                    view.edit(one.id, content=one.content)
            assert loaded <= ids

    check()
    assert memory.as_caller(Caller("someone", "unheard of")).count() == 0
    memory.close()


def test_a_new_client_has_the_default_and_what_it_begins(memory, cli):
    for namespace in ("default", "user", "diary"):
        memory.add(Draft(content=f"tide in {namespace}", namespace=namespace))
    one, two = (memory.as_caller(Caller.client(name)) for name in ("one", "user"))
    one.add(Draft(content="tide of its own", namespace="own"))
    assert (found(one), found(two)) == ({"tide in default", "tide of its own"}, {"tide in default"})
    for namespace in ("own", "user", "private", "project:/new", "pool:new", "wiki:New"):
        with pytest.raises(InputError, match="closed"):
            two.add(Draft(content="x", namespace=namespace))
    assert memory.history(two.add(Draft(content="Not by you")).id)[0].caller == "the client user"
    cli("access", "revoke", "one", "default")
    assert found(one) == {"tide of its own"}
    assert "The client one may read and write its own memories in own" in cli("access", "list").out


def test_a_version_written_elsewhere_stays_under_that_namespaces_rules(memory):
    moved = memory.add(Draft(content="tide, with the secret", namespace="diary"))
    memory.edit(moved.id, content="tide", namespace="default")
    guest = memory.as_caller(Caller.client("guest"))
    assert [event.version for event in guest.history(moved.id)] == [2]
    with pytest.raises(InputError, match="no text at version 1"):
        guest.restore(moved.id, 1)


def test_a_pool_is_shared_by_its_members_until_they_leave_or_lapse(memory, cli, home):
    pool = cli("pool", "create", "crew", "--owner", "one").out.strip()
    one, two = (memory.as_caller(Caller.client(name)) for name in ("one", "two"))
    one.add(Draft(content="tide for the crew", namespace=pool))
    assert found(two) == set()
    cli("pool", "add-member", "crew", "two", "--until", "2h")
    assert found(two) == {"tide for the crew"} and cli.json("pool", "list")[0]["members"] == [
        "client:one",
        "client:two",
    ]
    sql(home, "UPDATE grants SET expires_at = 1 WHERE expires_at")
    cli("pool", "remove-member", "crew", "one")
    assert found(one) == found(two) == set()
    assert "expired" in cli.json("policy", "evaluate", "two", "--namespace", "pool:crew")["reason"]
    assert "no time" in cli("access", "grant", "two", "x", "--until", "soon", code=2).err


def test_a_source_that_is_unreachable_expired_narrowed_or_unlinked_is_served_to_the_user_alone(
    memory, cli, home, write
):
    folder = write("notes/private.md", "tide one").parent
    write("notes/open/public.md", "tide two")
    both, agents = {"tide one", "tide two"}, memory.as_caller(Caller.agents_of(cli.folder))
    cli("memory", "link", folder, "--until", "1d")
    cli("memory", "share", "agents", folder)
    assert found(agents) == both
    away = folder.rename(folder.with_name("away"))
    assert (found(agents), agents.count(), found(memory)) == (set(), 0, both)
    away.rename(folder)
    sql(home, "UPDATE memory_folders SET expires_at = 1")
    assert found(agents) == set()
    cli("memory", "link", folder)
    cli("memory", "narrow", folder / "open")
    assert (found(agents), memory.count()) == ({"tide two"}, 2)
    cli("memory", "unlink", folder / "open")
    assert (found(agents), found(memory)) == (set(), both)
    assert "Only you. Its folder was unlinked." in cli("memory", "who", memory.search("two").hits[0].memory.id).out
    cli("access", "serve", folder / "open")
    assert found(agents) == {"tide two"}


def test_the_simulator_changes_only_the_audit_log_and_answers_only_once_that_is_written(memory, cli, home):
    note = memory.add(Draft(content="tide", namespace="diary")).id
    decision = cli.json("policy", "evaluate", "stranger", "--memory", note)
    assert (decision["allowed"], cli.json("audit", "list")[0]["sequence"]) == (False, decision["record"])
    assert cli.json("policy", "evaluate", "stranger", "--namespace", "new", "--write")["allowed"]
    assert cli.json("access", "list")["clients"] == cli.json("inbox") == []
    sql(home, "CREATE TRIGGER full BEFORE INSERT ON audit BEGIN SELECT RAISE(ABORT, 'no room'); END")
    assert cli("policy", "evaluate", ".", "--namespace", "default", code=1).out == ""
    cli("memory", "add", "unrecorded", code=1)
    assert memory.count() == 1


def test_grounding_marks_or_drops_claims_without_support_and_keeps_its_time_limit(memory, cli, monkeypatch):
    def card(text):
        return Draft(content=text, card=Card(citations=(Citation("A task", "we store the tide in metres", "user"),)))

    sound, unsound = "The tide is stored in metres.", "The tide comes from a paid feed."
    source = memory.add(Draft(content="The tide turns twice daily.", namespace="diary"))
    memory.add(card(sound))
    doubtful = memory.add(card(unsound))
    memory.wiki.compose("Tides", [source.id])
    page = memory.wiki.write("Tides", "# Tides\nWhales cause it. The tide turns twice daily.", "*")
    agents = memory.as_caller(Caller.agents_of(cli.folder))

    def marks():
        return {hit.text: hit.memory.grounding for hit in agents.search("tide").hits}

    assert set(marks().values()) == {""}
    cli("access", "grounding", "advisory")
    assert marks() == {sound: "", unsound: "unsupported", page.content: "unsupported"}
    cli("access", "grounding", "required")
    assert marks() == {sound: "", "# Tides\nThe tide turns twice daily.": ""} and len(found(memory)) == 4
    with pytest.raises(UnknownMemoryError):
        agents.get(doubtful.id)
    clock = iter(range(0, 10**6, 3))
    monkeypatch.setattr(grounding, "time", type("Slow", (), {"monotonic": lambda: next(clock)}))
    assert marks() == {}
    monkeypatch.setenv("BANYAN_DISCLOSURE_QUALITY_MODE", "advisory")
    assert set(marks().values()) == {"unchecked"}


def test_approving_a_read_keeps_leave_to_write_and_a_pool_is_asked_for_once(memory, cli):
    memory.add(Draft(content="tide of mine", namespace="user"))
    cli("pool", "create", "crew")
    client = memory.as_caller(Caller.client("one"))
    for namespace in ("user", "pool:crew"):
        with pytest.raises(InputError, match="has been asked"):
            client.add(Draft(content="x", namespace=namespace))
    assert not found(client, namespaces=("user",))
    for request in sorted(cli.json("inbox"), key=lambda one: "write" not in one["summary"]):
        cli("approve", request["id"])
    client.add(Draft(content="tide of its own", namespace="user"))
    found(client, namespaces=("pool:crew",))
    assert cli.json("inbox") == []


def test_a_client_asks_for_what_others_wrote_in_a_namespace_that_it_began(memory, cli):
    client = memory.as_caller(Caller.client("one"))
    own = client.add(Draft(content="tide at five", namespace="shop"))
    assert found(client, namespaces=("shop",)) and cli.json("inbox") == []
    memory.edit(own.id, content="tide at six")
    assert not found(client, namespaces=("shop",))
    assert "lasting access" in cli("answer", cli.request()["id"], "7d", code=2).err
    cli("approve", cli.request()["id"])
    client.add(Draft(content="tide again", namespace="shop"))
    assert found(client) == {"tide at six", "tide again"}


def test_a_namespace_may_go_by_its_label_and_an_identity_by_its_name(memory, cli):
    memory.add(Draft(content="tide of mine", namespace="user"))
    memory.add(Draft(content="tide for all"))
    nid = re.search(r"urn:[\w:.-]+editor", cli("agent", "issue", "--id", "editor").out)[0]
    cli("access", "grant", "editor", "About me")
    assert cli("access", "revoke", "editor", "General").out == "Revoked.\n"
    assert found(memory.as_caller(Caller.client(nid))) == {"tide of mine"}
    assert "has never connected" in cli("access", "revoke", "editorr", "default").out
