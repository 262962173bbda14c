from pathlib import Path

import pytest

from lexiboost.errors import SetupError
from lexiboost.settings import load_settings


@pytest.mark.parametrize("typed", ["en,es", "EN, ES", "en es", "en;es,", '["en", "es"]'])
def test_a_list_as_people_type_it(monkeypatch, typed):
    monkeypatch.setenv("LEXIBOOST_LANGUAGES", typed)
    assert load_settings().languages == ("en", "es")


def test_an_env_file_saved_by_notepad():
    Path(".env").write_bytes(
        b'\xef\xbb\xbfDISCORD_TOKEN = "abc"\r\n\r\nlexiboost_workers=none\r\nLEXIBOOST_REDIS_URL=\r\n'
    )
    settings = load_settings()
    assert (settings.discord_token.get_secret_value(), settings.workers, settings.redis_url) == ("abc", (), None)
    assert "abc" not in repr(settings.discord_token)


@pytest.mark.parametrize(
    ("name", "value"),
    [("LANGUAGES", "klingon"), ("DEFAULT_LEVEL", "Z9"), ("QUEUE_LIMIT", "many"), ("REDIS_URL", "user:hunter2@host")],
)
def test_a_wrong_value_names_its_variable(monkeypatch, name, value):
    monkeypatch.setenv(f"LEXIBOOST_{name}", value)
    with pytest.raises(SetupError, match=f"^LEXIBOOST_{name} is wrong") as caught:
        load_settings()
    assert "hunter2" not in str(caught.value)


def test_the_key_may_not_lie_with_the_data(monkeypatch):
    monkeypatch.setenv("LEXIBOOST_KEY_FILE", "data/chat.key")
    with pytest.raises(SetupError, match="outside LEXIBOOST_DATA_DIR"):
        load_settings()
