"""The operator: set-up, passwords, tokens, and a real OpenID Connect issuer."""

import re
import subprocess
import sys
from pathlib import Path

import httpx
import jwt
import pytest

from banyan_desktop.app.governance.operator_login import OperatorLogin
from banyan_desktop.errors import ConfigurationError
from tests.support.harness import files_holding, sql
from tests.support.served import PASSWORD, nid, outcome

pytestmark = pytest.mark.slow

ISSUER_PACKAGES = Path(sys.prefix, "npm")


def test_set_up_needs_the_code_and_sessions_end_with_logout_or_a_new_password(start, cli, home):
    node = start("--nid-auth", "all-required")

    def set_up(**fields):
        return outcome(node.post("/api/setup/admin", json={"username": " ", "password": PASSWORD} | fields))

    def log_in(password=PASSWORD):
        return node.post("/api/auth/login", json={"username": "admin", "password": password})

    code = cli("init", "--code").out.strip()
    assert [set_up(), set_up(code=code, password="short"), set_up(code=code, username="a")] == [
        (403, "SETUP-CODE-INVALID"),
        (400, "SETUP-PASSWORD-SHORT"),
        (400, "SETUP-USERNAME-SHORT"),
    ]
    assert [set_up(code=code.lower()), set_up(code=code)] == [(200, None), (409, "SETUP-ALREADY-COMPLETE")]
    assert sql(home, "SELECT password FROM operators")[0][0].startswith("$argon2id$") and not files_holding(
        home, PASSWORD
    )
    assert [node.get("/api/agents", headers=headers).status_code for headers in ({}, nid(cli, "agent"))] == [401, 401]

    first = log_in()
    assert all(part in first.headers["set-cookie"].lower() for part in ("httponly", "samesite=strict", "path=/"))
    claims = jwt.decode(node.cookies["banyan_session"], options={"verify_signature": False})
    assert (claims["iss"], claims["aud"], claims["unique_name"], claims["role"]) == (
        node.url,
        "banyan",
        "admin",
        "admin",
    )
    unsigned = {"Authorization": f"Bearer {jwt.encode(claims, None, 'none')}"}
    assert node.get("/api/agents", headers=unsigned).status_code == 401
    issued = node.post("/api/agents", json={"id": "editor", "capabilities": ["memory.read"]}).json()
    assert node.get("/api/memory", headers={"Authorization": issued["authorization"]}).status_code == 200
    node.post(f"/api/agents/{issued['nid']}/revoke")
    assert node.get(f"/api/agents/{issued['nid']}/verify").json()["errorCode"] == "NIP-CERT-REVOKED"
    assert [one["revokeReason"] for one in node.get("/api/agents?revokedOnly=true").json()] == ["operator-initiated"]
    assert node.get("/api/ca").json()["issuedCount"] == 2
    again = {"refreshToken": first.json()["refreshToken"]}
    assert [node.post("/api/auth/refresh", json=again).status_code for _ in range(2)] == [200, 401]
    node.post("/api/auth/logout")
    kept = {"Authorization": f"Bearer {first.json()['accessToken']}"}
    assert node.get("/api/auth/me", headers=kept).json() == {"loggedIn": False}

    cli("agent", "issue", "--id", "waiting", "--remote", node.url, code=4)
    assert "admin at" in cli("login", "--remote", node.url, "--password", PASSWORD).out
    (home / "login.json").write_text((home / "login.json").read_text().replace('"token": "', '"token": "expired'))
    assert "Authorization: NID" in cli("agent", "issue", "--id", "remote", "--remote", node.url).out
    cli("reset-admin-pwd", "--admin-password", PASSWORD.upper())
    cli("whoami", code=3)
    cli("login", "--remote", node.url, "--password", PASSWORD.upper())
    cli("logout")
    assert sql(home, "SELECT * FROM operator_sessions") == []
    statuses = [log_in().status_code for _ in range(7)]
    assert (statuses[:5], statuses[-1]) == ([401] * 5, 429)
    if sys.platform == "linux":
        with httpx.Client(transport=httpx.HTTPTransport(local_address="127.0.0.2"), trust_env=False) as other:
            guess = {"username": "admin", "password": PASSWORD}
            assert other.post(f"http://127.0.0.1:{node.base_url.port}/api/auth/login", json=guess).status_code == 429


def sign_in(instruction, name):
    """As a person would in a browser: the code, its confirmation, the login and the consent."""
    address, code = re.fullmatch(r"Open (\S+) and enter the code (\S+)\.", instruction).groups()
    with httpx.Client(follow_redirects=True, trust_env=False) as browser:
        page = browser.get(address)
        while form := re.search(r'<form[^>]*action="([^"]+)"', page.text):
            hidden = dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', page.text))
            page = browser.post(
                page.url.join(form[1]), data=hidden | {"user_code": code, "login": name, "password": "any"}
            )


@pytest.mark.skipif(not ISSUER_PACKAGES.exists(), reason="packaging/test installs the issuer where there is npm")
def test_tokens_of_a_real_issuer_are_accepted_for_our_audience_and_only_listed_people_administer(start, cli, home):
    command = ["node", Path(__file__).with_name("issuer.mjs"), f"{ISSUER_PACKAGES}/"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        try:
            issuer = next(line for line in process.stdout if line.startswith("At ")).split()[1]
            node = start("--oidc-issuer", issuer, "--oidc-admin", "owner")

            def log_in(name, client="banyan-cli"):
                OperatorLogin(home).with_issuer(node.url, issuer, client, lambda said: sign_in(said, name))

            with pytest.raises(ConfigurationError, match="does not accept"):
                log_in("owner", "other")
            log_in("guest")
            assert cli.json("whoami")["roles"] == []
            assert "role admin" in cli("agent", "revoke", "urn:x", "--remote", node.url, code=3).err
            log_in("owner")
            cli("agent", "issue", "--id", "by-owner", "--remote", node.url)
        finally:
            process.kill()
