import gc
import sys
from pathlib import Path

from lexiboost_lexicon.building.ranking import build_table
from lexiboost_lexicon.building.wordnet import read_senses
from lexiboost_lexicon.sense_table import write_senses

# Millions of small sets and no cycles: the collector would double the time.
gc.disable()
language, path = sys.argv[1], Path(sys.argv[2])
build_table(language, path)
if language == "en":
    write_senses(path, read_senses())
