"""What searches have in common: the tokenizer, cached prompts, and scoring."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from lexiboost_inference.llm.cache import PrefixCache, Retention
from lexiboost_inference.llm.engines.base import Prediction, Query, Tokens
from lexiboost_inference.llm.scheduler import Search
from lexiboost_inference.llm.tokenizer import ChatTokenizer, Message

Messages = tuple[Message, ...]


@dataclass(frozen=True, slots=True)
class FewShotPrompt:
    """A task with worked samples, as a list that the model carries on or, at the cost of more tokens, as turns."""

    task: Messages
    form: str
    """Comes before each answer, with a place for each part of the question."""
    samples: tuple[tuple[str, ...], ...]
    """The parts of a question, then its answer."""

    in_turns: bool = False

    def prompt(self, tokenizer: ChatTokenizer, *question: str) -> Tokens:
        solved = [(self.form.format(*asked), answer) for *asked, answer in self.samples]
        last = self.form.format(*(" ".join(part.split()) for part in question))
        if self.in_turns:
            turns = [turn for asked, said in solved for turn in (Message("user", asked), Message("assistant", said))]
            return tokenizer.prompt([*self.task, *turns, Message("user", last)])
        return tokenizer.prompt(self.task, "\n".join([*map(" ".join, solved), last]))


class Model:
    """Its searches run on the scheduler's thread, which alone touches the cache."""

    def __init__(self, tokenizer: ChatTokenizer, cache: PrefixCache) -> None:
        self.tokenizer = tokenizer
        self._cache = cache
        self._few_shot_prefix = lru_cache(64)(self._prefix_of)

    def prefix(self, messages: Messages) -> Tokens:
        """The tokens that start any prompt in which a user speaks next."""
        return _shared(*(self.tokenizer.prompt([*messages, Message("user", text)]) for text in "ab"))

    def read(self, tokens: Tokens, keep: Retention) -> Search[None]:
        """Have the tokens in the cache, and keep them there."""
        if len(self._cache.find(tokens)) < len(tokens):
            yield [Query(tokens)]
        self._cache.keep(tokens, keep)

    def prepare(self, few_shot: FewShotPrompt) -> Search[None]:
        yield from self.read(self._few_shot_prefix(few_shot), Retention.PROMPT)

    def ask(self, few_shot: FewShotPrompt, *question: str) -> Search[Tokens]:
        """The prompt for a question. The samples stay cached."""
        yield from self.prepare(few_shot)
        return few_shot.prompt(self.tokenizer, *question)

    def score(self, pairs: Sequence[tuple[Tokens, str]]) -> Search[list[float]]:
        """For each prompt and answer, the answer's log-probability."""
        answers = yield from self._along(pairs, top=0)
        return [sum(prediction.probed[0] for prediction in answer) for answer in answers]

    def regrets(self, prompt: Tokens, answer: str) -> Search[list[float]]:
        """For each token of the answer, how far it is behind the model's own choice, in nats."""
        [predictions] = yield from self._along([(prompt, answer)], top=1)
        return [prediction.top[0][1] - prediction.probed[0] for prediction in predictions]

    def _along(self, pairs: Sequence[tuple[Tokens, str]], top: int) -> Search[list[list[Prediction]]]:
        """For each prompt and answer, the prediction before each of the answer's tokens, with that token probed."""
        answers = [self.tokenizer.continuation(f" {answer}") for _, answer in pairs]
        predictions = yield [
            Query(prompt + tokens[:place], top, probe=[token])
            for (prompt, _), tokens in zip(pairs, answers, strict=True)
            for place, token in enumerate(tokens)
        ]
        in_order = iter(predictions)
        return [list(islice(in_order, len(tokens))) for tokens in answers]

    def _prefix_of(self, few_shot: FewShotPrompt) -> Tokens:
        parts = few_shot.form.count("{}")
        return _shared(*(few_shot.prompt(self.tokenizer, *[text] * parts) for text in "ab"))


def _shared(first: Tokens, second: Tokens) -> Tokens:
    pairs = enumerate(zip(first, second, strict=False))
    return first[: next(place for place, (one, other) in pairs if one != other)]
