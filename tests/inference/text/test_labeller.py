from typing import get_args

import pytest

from lexiboost_inference.tasks.intent import Intent
from lexiboost_inference.tasks.labeller import likeliest
from lexiboost_inference.tasks.scenes import TOPIC_KINDS, Stage


@pytest.mark.parametrize(
    ("name", "labels", "text", "expected"),
    [
        ("intents", get_args(Intent), "sorry, i really did not understand that", "lost"),
        ("stages", get_args(Stage), "really i am so sad, everyone in my class hates me", "upset"),
        ("topics", TOPIC_KINDS, "checking in at a youth hostel", "scene"),
        ("disclosures", ("ordinary", "private"), "my uncle die on friday and i cry a lot", "private"),
    ],
)
def test_the_samples_decide_where_the_model_cannot(service, name, labels, text, expected):
    chances = service.labeller.blend(name, text, dict.fromkeys(labels, 1 / len(labels)))
    assert set(chances) == set(labels)
    assert sum(chances.values()) == pytest.approx(1)
    assert likeliest(chances) == expected


def test_a_model_that_is_sure_overrules_the_samples(service):
    chances = service.labeller.blend("disclosures", "i like pizza", {"ordinary": 1e-6, "private": 1})
    assert likeliest(chances) == "private"
