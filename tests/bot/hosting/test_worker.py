from contextlib import closing

import pytest

from lexiboost.errors import SetupError
from lexiboost.hosting.worker import load_service, run_worker
from lexiboost.settings import Settings
from lexiboost_jobs.samples import sample_job


@pytest.mark.parametrize(("kind", "word"), [("text", "house"), ("speech", "morning")])
async def test_the_sample_job_reaches_the_model(kind, word):
    with closing(load_service(Settings(), kind)) as service:
        assert word in (await service.run(sample_job(kind), lambda _: None)).text.lower()


@pytest.mark.parametrize(
    ("kind", "broken"), [("text", "lexiboost_inference.llm.beam.BeamSearch.run"), ("speech", "av.open")]
)
def test_a_worker_that_cannot_answer_says_why_and_never_serves(monkeypatch, kind, broken):
    def fail(*_, **__):
        raise TypeError("an unexpected argument")

    monkeypatch.setattr(broken, fail)
    monkeypatch.setattr("lexiboost.hosting.worker.serve", lambda *_: pytest.fail("It counts as alive."))
    with pytest.raises(SetupError, match=r"cannot answer a sample job.*an unexpected argument"):
        run_worker(Settings(), kind)
