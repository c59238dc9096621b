import pytest

from banyan_desktop.settings.redaction import redacted


@pytest.mark.parametrize(
    "text",
    [
        "Send it as a Bearer token.",
        "Use hf_hub_download and npm_package_version.",
        "Clone ssh://git@example.com/shop.",
        "image: postgres:16",
    ],
)
def test_ordinary_words_are_not_secrets(text, monkeypatch):
    monkeypatch.setenv("POSTGRES_PASSWORD", "postgres")
    assert redacted(text) == text


@pytest.mark.parametrize(
    "text",
    [
        "Bearer SESAME",
        "hf_aBSESAMEcdefgh12",
        "https://me:SESAME@example.com",
        "**Password:** SESAME4&3x",
        "DB_PASS=SESAME",
        'DB_PASS = "SESAME2x9"',
    ],
)
def test_their_secret_look_alikes_are(text):
    assert "SESAME" not in redacted(text)
