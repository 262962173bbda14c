import gc
import sys
from pathlib import Path

from lexiboost_lexicon.building.ranking import build_table

# Millions of small sets and no cycles: the collector would double the time.
gc.disable()
build_table(sys.argv[1], Path(sys.argv[2]))
