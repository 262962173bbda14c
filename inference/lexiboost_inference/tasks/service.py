"""The text worker's side of the queue."""

import asyncio
from functools import partial
from typing import Any

from lexiboost_inference.llm.batcher import Batcher
from lexiboost_inference.llm.engines import load_engine
from lexiboost_inference.llm.model import Model
from lexiboost_inference.llm.scheduler import Scheduler, Search
from lexiboost_inference.llm.tokenizer import ChatTokenizer
from lexiboost_inference.tasks import prompts
from lexiboost_inference.tasks.correct import check
from lexiboost_inference.tasks.example import example
from lexiboost_inference.tasks.explain import explain
from lexiboost_inference.tasks.limits import refuse_bad_input
from lexiboost_inference.tasks.paper import paper_example
from lexiboost_inference.tasks.reply import ReplyWriter
from lexiboost_inference.tasks.screen import Screener
from lexiboost_inference.tasks.simplify import simplify
from lexiboost_jobs.base import Device, Job, Report
from lexiboost_jobs.text import CheckJob, ExampleJob, ExplainJob, ReplyJob, SimplifyJob

FIRST_LANGUAGE = "en"


class TextService:
    def __init__(self, model: str, device: Device = "auto") -> None:
        """Blocks until the model is downloaded, converted and loaded."""
        tokenizer = ChatTokenizer(model)
        engine = load_engine(model, device)
        batcher = Batcher(engine)
        self.capacity = engine.searches
        self.model = Model(tokenizer, batcher.cache)
        self.screen = Screener(self.model)
        self.scheduler = Scheduler(batcher)
        self.warmed = self.scheduler.submit(self._warm(), background=True)
        """Done once the common prompts have been read, which happens while no job waits."""

    async def run(self, job: Job[Any], report: Report) -> Any:
        # A language's first job builds its word table, which must not hold up the other learners' searches.
        await asyncio.to_thread(refuse_bad_input, job)
        return await asyncio.wrap_future(self.scheduler.submit(self._search(job, report)))

    def close(self) -> None:
        self.scheduler.close()

    def _warm(self) -> Search[None]:
        yield from self.model.prepare(prompts.examples(FIRST_LANGUAGE, "medium"))
        yield from self.screen.prepare()
        for few_shot in (
            prompts.listed_examples(FIRST_LANGUAGE, "medium"),
            prompts.gaps(FIRST_LANGUAGE),
        ):
            yield from self.model.prepare(few_shot)

    def _search(self, job: Job[Any], report: Report) -> Search[Any]:
        match job:
            case ExampleJob(method="paper"):
                return (yield from paper_example(self.model, job))
            case ExampleJob():
                return (yield from example(self.model, job))
            case ReplyJob():
                later = partial(self.scheduler.submit, background=True)
                return (yield from ReplyWriter(self.model, job).reply(self.screen, report, later))
            case ExplainJob():
                return (yield from explain(self.model, job))
            case SimplifyJob():
                return (yield from simplify(self.model, job))
            case CheckJob():
                return (yield from check(self.model, job))
        raise TypeError(f"The text worker has no answer to a {type(job).__name__}.")
