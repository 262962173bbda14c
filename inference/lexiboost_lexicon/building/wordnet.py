"""Reading WordNet's senses. Its reader loads all of WordNet into memory, so only the builder imports it."""

import re
from pathlib import Path

import wn

from lexiboost_lexicon.sense_table import Sense

_PARTS_OF_SPEECH = {wn.NOUN: "noun", wn.VERB: "verb", wn.ADJ: "adjective", wn.ADJ_SAT: "adjective", wn.ADV: "adverb"}
# The reader cuts the quoted examples out of a gloss, but leaves what stood between them and any unpaired quote.
_AFTER_DEFINITION = re.compile(r'(?:[;:,] [ ;:,.)-]|").*')


def read_senses() -> list[Sense]:
    """In the order of WordNet's sense keys."""
    # The reader's own `Lemma.count` gives 0 for common adjectives such as "next", so counts come from the sense index.
    index = Path(wn.wordnet_dir, "index.sense").read_text(encoding="ascii").splitlines()
    numbers_and_uses = {key: (int(number), int(uses)) for key, _, number, uses in map(str.split, index)}
    by_key = {}
    for synset in wn.WordNet().all_synsets():
        part_of_speech = _PARTS_OF_SPEECH[synset.pos()]
        gloss = _AFTER_DEFINITION.sub("", synset.definition()).strip(";:, ")
        synonyms = tuple(name.replace("_", " ") for name in synset.lemma_names())
        for lemma, synonym in zip(synset.lemmas(), synonyms, strict=True):
            if found := numbers_and_uses.get(lemma.key()):
                number, uses = found
                by_key[lemma.key()] = Sense(synonym.lower(), part_of_speech, gloss, synonyms, uses, number)
    return [by_key[key] for key in sorted(by_key)]
