import pytest

from banyan_desktop.workspace.network.proxy import _is_exempt
from banyan_desktop.workspace.network.registries import Registries


@pytest.mark.parametrize(
    ("no_proxy", "expected"),
    [
        ("*", True),
        ("pkg.corp.test", True),
        ("other.test, .CORP.test", True),
        ("corp.test:8443", True),
        ("corp.test:443", False),
        ("*.corp.test", True),
        ("orp.test", False),
        ("", False),
        (" , .", False),
    ],
)
def test_which_hosts_are_reached_without_the_users_proxy(no_proxy, expected):
    assert _is_exempt(("pkg.corp.test", 8443), no_proxy) == expected


def test_an_address_is_kept_whole_and_javas_proxy_options_are_not():
    text = "index-url = https://nexus-dev.example/pypi-proxy/simple\noptions = -Xmx1g -Dhttp.proxyHost=a\n"
    assert Registries().read_settings_file("pip", text) == text.replace(" -Dhttp.proxyHost=a", "")


def test_the_logins_of_yarns_scopes_and_the_indexes_of_uv_are_read():
    found = Registries()
    scoped = (
        "npmScopes:\n  shop:\n    npmRegistryServer: https://npm.example\n    npmAuthToken: ${UNSET_TOKEN:-SESAME}\n"
    )
    assert "SESAME" not in found.read_settings_file("npm", scoped)
    found.read_python_sources('[tool.uv]\nextra-index-url = ["https://py.example/simple"]')
    assert (found.credentials, found.names) == ({("npm.example", 443): "Bearer SESAME"}, ["npm.example", "py.example"])
