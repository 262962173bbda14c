"""Lexical logit boost, as Walker, Bourget and Nguyen describe it."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from lexiboost_inference.llm.cache import Retention
from lexiboost_inference.llm.engines.base import Query, Tokens
from lexiboost_inference.llm.model import Messages, Model
from lexiboost_inference.llm.scheduler import Search
from lexiboost_inference.llm.tokenizer import ChatTokenizer, Message
from lexiboost_jobs.text import ExampleJob, Sentence
from lexiboost_lexicon import Vocabulary

# The paper's own settings.
RECOMMENDED_BOOST = 4.0
MAX_TOKENS = 50
NO_REPEAT = 3
# The paper leaves sampling to transformers and to Llama 3.1's generation settings, which are these.
TOP_K = 50
TOP_P = 0.9
TEMPERATURE = 0.6


class LexicalBoost:
    """Which tokens go on spelling one of the words."""

    def __init__(self, tokenizer: ChatTokenizer, words: Iterable[str]) -> None:
        spellings = {
            spaced
            for word in words
            for cased in (word.lower(), word.capitalize())
            for spaced in (cased, f" {cased}", f"{cased} ")
        }
        self._starting: dict[int, list[Tokens]] = defaultdict(list)
        for tokens in set(map(tokenizer.continuation, spellings)):
            self._starting[tokens[0]].append(tokens)

    def boosted(self, text: Tokens) -> set[int]:
        """For each spelling, the token that follows its longest prefix (possibly empty) that ends the text."""
        begun: dict[Tokens, int] = {}
        for length in range(1, len(text) + 1):
            for tokens in self._starting.get(text[-length], ()):
                if length < len(tokens) and tokens[:length] == text[-length:]:
                    begun[tokens] = tokens[length]
        # A first token loses its boost only if every spelling that it starts is already under way.
        busy = {tokens[0] for tokens in begun if all(other in begun for other in self._starting[tokens[0]])}
        return (self._starting.keys() - busy) | set(begun.values())


def instructions(language: str) -> Messages:
    task = (
        f"Write one {language} sentence that uses the given word, with enough context for a reader to guess what the "
        "word means. Do not define the word. Answer with the sentence and nothing else."
    )
    return (Message("system", task),)


def paper_example(model: Model, job: ExampleJob, fixed: Messages | None = None) -> Search[Sentence]:
    tokenizer = model.tokenizer
    fixed = fixed or instructions(job.vocabulary.lexicon.rules.name)
    yield from model.read(model.tokenizer.prefix(fixed), Retention.PROMPT)
    prompt = tokenizer.prompt([*fixed, Message("user", f"Word: {job.target}")])
    boosts = (vocabulary_boost(tokenizer, job.vocabulary), LexicalBoost(tokenizer, [job.target]))
    strength = RECOMMENDED_BOOST if job.boost is None else job.boost
    random = np.random.default_rng(job.seed)
    text: Tokens = ()
    while len(text) < MAX_TOKENS and "." not in tokenizer.text(text):
        boosted = list(set().union(*(boost.boosted(text) for boost in boosts)))
        banned = _repeats(text) | set(() if text else tokenizer.stops)
        # Whatever is among the likeliest after the boost was boosted, or was among them before it.
        [prediction] = yield [Query(prompt + text, top=TOP_K + len(banned), probe=boosted)]
        logits = dict(prediction.top) | {t: p + strength for t, p in zip(boosted, prediction.probed, strict=True)}
        token = _sample({token: logit for token, logit in logits.items() if token not in banned}, random)
        if token in tokenizer.stops:
            break
        text += (token,)
    sentence, full_stop, _ = tokenizer.text(text).partition(".")
    return Sentence(" ".join((sentence + full_stop).split()))


@lru_cache(4)
def vocabulary_boost(tokenizer: ChatTokenizer, vocabulary: Vocabulary) -> LexicalBoost:
    return LexicalBoost(tokenizer, listed_words(vocabulary))


def listed_words(vocabulary: Vocabulary) -> list[str]:
    """The paper boosts a list of forms. A learner here knows all the forms of a word, so all are listed."""
    lexicon = vocabulary.lexicon
    words = {*lexicon.ranked(1, vocabulary.top), *vocabulary.known}
    return sorted(form for form in words.union(*map(lexicon.forms, words)) if vocabulary.knows(form))


def _repeats(text: Tokens) -> set[int]:
    ending = text[1 - NO_REPEAT :]
    return {text[end] for end in range(NO_REPEAT - 1, len(text)) if text[end + 1 - NO_REPEAT : end] == ending}


def _sample(logits: dict[int, float], random: np.random.Generator) -> int:
    tokens = sorted(logits, key=logits.__getitem__, reverse=True)[:TOP_K]
    weights = np.exp((np.array([logits[token] for token in tokens]) - logits[tokens[0]]) / TEMPERATURE)
    weights[np.cumsum(weights) - weights >= TOP_P * weights.sum()] = 0
    return int(random.choice(tokens, p=weights / weights.sum()))
