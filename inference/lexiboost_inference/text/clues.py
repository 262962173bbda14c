"""Choosing among sentences by how well the rest of each gives away its target."""

from collections.abc import Mapping

from lexiboost_inference.lexicon import Vocabulary, mark
from lexiboost_inference.text import prompts
from lexiboost_inference.text.model import Model
from lexiboost_inference.text.scheduler import Search

CLUE_WEIGHT = 0.8
RIVALS, RIVAL_MARGIN = 4, 5.0


def most_telling(model: Model, merits: Mapping[str, float], target: str, vocabulary: Vocabulary) -> Search[str]:
    """The text with the most merit, once the model has tried to guess the target back from each close rival."""
    ranked = sorted(merits, key=merits.__getitem__, reverse=True)[:RIVALS]
    rivals = [text for text in ranked if merits[text] > merits[ranked[0]] - RIVAL_MARGIN]
    if len(rivals) == 1:
        return rivals[0]
    riddles = []
    for text in rivals:
        [use] = [found for found in mark(text, vocabulary, target) if found.kind == "target"]
        gapped = text[: use.start] + prompts.GAP + text[use.end :]
        prompt = yield from model.ask(prompts.gaps(vocabulary.language), gapped)
        riddles.append((prompt, use.word.lower()))
    clues = dict(zip(rivals, (yield from model.score(riddles)), strict=True))
    return max(rivals, key=lambda text: merits[text] + CLUE_WEIGHT * clues[text])
