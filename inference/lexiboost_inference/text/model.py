"""What searches have in common: the tokenizer, cached prompts, and scoring."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import islice
from os.path import commonprefix

from lexiboost_inference.text.cache import Keep, PrefixCache
from lexiboost_inference.text.engines.base import Query, Tokens
from lexiboost_inference.text.scheduler import Search
from lexiboost_inference.text.tokenizer import ChatTokenizer, Message

Messages = tuple[Message, ...]


class Model:
    """Its searches run on the scheduler's thread, which alone touches the cache."""

    def __init__(self, tokenizer: ChatTokenizer, cache: PrefixCache) -> None:
        self.tokenizer = tokenizer
        self._cache = cache
        self._fixed_prefix = lru_cache(64)(self.prefix)

    def prefix(self, messages: Messages) -> Tokens:
        """The tokens that start any prompt in which a user speaks next."""
        endings = [self.tokenizer.prompt([*messages, Message("user", text)]) for text in "ab"]
        return tuple(commonprefix(endings))

    def read(self, tokens: Tokens, keep: Keep) -> Search[None]:
        """Have the tokens in the cache, and keep them there."""
        if len(self._cache.find(tokens)) < len(tokens):
            yield [Query(tokens)]
        self._cache.keep(tokens, keep)

    def prepare(self, fixed: Messages) -> Search[None]:
        yield from self.read(self._fixed_prefix(fixed), Keep.PROMPT)

    def ask(self, fixed: Messages, question: str, start: str = "") -> Search[Tokens]:
        """The prompt for a question that follows fixed instructions, which stay cached."""
        yield from self.prepare(fixed)
        return self.tokenizer.prompt([*fixed, Message("user", question)], start)

    def score(self, pairs: Sequence[tuple[Tokens, Tokens]]) -> Search[list[list[float]]]:
        """For each prompt and continuation, the log-probability of each token of the continuation."""
        predictions = yield [
            Query(prompt + tokens[:place], probe=[token])
            for prompt, tokens in pairs
            for place, token in enumerate(tokens)
        ]
        log_probs = (prediction.probed[0] for prediction in predictions)
        return [list(islice(log_probs, len(tokens))) for _, tokens in pairs]

    def answer(self, fixed: Messages, question: str, text: str) -> Tokens:
        """The tokens that `text` adds to a prompt when it is the model's answer."""
        messages = [*fixed, Message("user", question)]
        whole = self.tokenizer.prompt(messages, text)
        return whole[len(commonprefix([whole, self.tokenizer.prompt(messages)])) :]
