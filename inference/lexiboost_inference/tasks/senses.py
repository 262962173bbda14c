"""What the dictionary adds to the model's own knowledge of a word."""

import math

from lexiboost_inference.screening.encoder import SentenceEncoder
from lexiboost_lexicon import Lexicon
from lexiboost_lexicon.dictionary import Sense, senses

RARE_ZIPF = 2.8
"""The model may not know a rarer word."""
GLOSS_WORDS = 16
"""The rest of a long gloss is detail that the model would copy."""
COMPARED = 12
"""Of a word's senses. The later ones are rare."""
AGREEING = 0.5
"""The encoder's similarity below which a gloss is of another sense than an explanation."""
USES_WEIGHT = 0.02
"""Enough for a common sense to win a tie."""


def trusted_gloss(word: str, lexicon: Lexicon) -> str:
    """The gloss to show the model, if it may not know the word, or the dictionary has but one sense of it.

    Otherwise the model chooses better: the dictionary counted uses in old books, where a plant is a factory.
    """
    found = senses(word, lexicon)
    is_rare = max(map(lexicon.zipf, [word, lexicon.lemma(word)])) < RARE_ZIPF
    return found[0].opening(GLOSS_WORDS) if found and (is_rare or len(found) == 1) else ""


def agreeing_sense(encoder: SentenceEncoder, word: str, explanation: str, lexicon: Lexicon) -> Sense | None:
    """The sense that says what the explanation says."""
    # The encoder cannot tell "to bark" from "a bark".
    is_verb = explanation.startswith("To ")
    found = [sense for sense in senses(word, lexicon) if (sense.part_of_speech == "verb") == is_verb][:COMPARED]
    similarities = encoder.similarities(explanation, [*map(_as_sentence, found)])
    fits = {sense: fit for sense, fit in zip(found, similarities, strict=True) if fit >= AGREEING}
    return max(fits, key=lambda sense: fits[sense] + USES_WEIGHT * math.log1p(sense.uses), default=None)


def _as_sentence(sense: Sense) -> str:
    form = {"verb": "To {} is to {}.", "noun": "A {} is {}."}.get(sense.part_of_speech, "{} means {}.")
    return form.format(sense.lemma, sense.opening(GLOSS_WORDS))
