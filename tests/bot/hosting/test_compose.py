from pathlib import Path

import pytest
import yaml

from lexiboost.settings import WORKER_SETTINGS

SERVICES = yaml.safe_load((Path(__file__).parents[3] / "docker" / "compose.yaml").read_text())["services"]


@pytest.mark.parametrize("setting", WORKER_SETTINGS)
def test_a_worker_gets_each_of_its_settings(setting):
    variable = f"LEXIBOOST_{setting.upper()}"
    for kind in ["speech"] if setting == "speech_weights" else ["text", "speech"]:
        assert f"${{{variable}:" in SERVICES[kind]["environment"][variable]


def test_the_speech_worker_gets_the_file_of_weights():
    [mount] = [volume for volume in SERVICES["speech"]["volumes"] if "LEXIBOOST_SPEECH_WEIGHTS" in str(volume)]
    assert mount["target"] in SERVICES["speech"]["environment"]["LEXIBOOST_SPEECH_WEIGHTS"]
