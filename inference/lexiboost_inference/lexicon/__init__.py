"""Words: splitting, lemmas, forms, frequency and levels. Importing this loads no data and no model library."""

from lexiboost_inference.lexicon.languages import supported_languages
from lexiboost_inference.lexicon.lexicon import Lexicon, lexicon_for
from lexiboost_inference.lexicon.marking import Mark, mark
from lexiboost_inference.lexicon.splitting import Word, split_words
from lexiboost_inference.lexicon.vocabulary import LEVELS, Vocabulary

__all__ = [
    "LEVELS",
    "Lexicon",
    "Mark",
    "Vocabulary",
    "Word",
    "lexicon_for",
    "mark",
    "split_words",
    "supported_languages",
]
