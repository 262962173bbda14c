"""One of the tutor's replies again, in easier words and with the same meaning."""

from dataclasses import replace

from lexiboost_inference.llm.beam import BeamParams
from lexiboost_inference.llm.boost import WordBoost
from lexiboost_inference.llm.length import LengthRange
from lexiboost_inference.llm.model import Model
from lexiboost_inference.llm.passage import Passage, Passes
from lexiboost_inference.llm.repetition import Repetition
from lexiboost_inference.llm.scheduler import Search, together
from lexiboost_inference.screening.encoder import SentenceEncoder
from lexiboost_inference.tasks import prompts
from lexiboost_inference.tasks.allowance import PartObjective
from lexiboost_inference.tasks.history import sentences, shortened
from lexiboost_lexicon import Vocabulary

STRENGTHS = (4.0, 1.5)
"""In nats for an unknown word. The milder stands in where the stronger loses the meaning."""
LEVEL_SHARE = 0.6
"""Someone who did not understand may not know all the words of their level, so the harder ones are avoided too."""
SAME_MEANING = 0.6
"""The encoder's similarity below which a text says something else."""
SPAN = LengthRange(fewest=1, most=12, reward=0.3)
BEAM_PARAMS = BeamParams(width=3, margin=4, most_strain=7)


def simplify(model: Model, encoder: SentenceEncoder, text: str, vocabulary: Vocabulary, passes: Passes) -> Search[str]:
    """Never with more unknown words. If no easier text keeps the meaning, this is the text itself."""
    aim = easier(vocabulary)
    versions = yield from together(
        _rewrite(model, text, WordBoost(aim, one, name_cost=0), aim, passes) for one in STRENGTHS
    )
    tally = WordBoost(vocabulary, 1).tally
    for version, similarity in zip(versions, encoder.similarities(text, versions), strict=True):
        if (
            version not in ("", text)
            and similarity >= SAME_MEANING
            and len(set(tally(version).unknown)) <= len(set(tally(text).unknown))
            and version.endswith("?") == text.endswith("?")
        ):
            return version
    return text


def easier(vocabulary: Vocabulary) -> Vocabulary:
    return replace(vocabulary, top=round(vocabulary.top * LEVEL_SHARE))


def _rewrite(model: Model, text: str, boost: WordBoost, vocabulary: Vocabulary, passes: Passes) -> Search[str]:
    passage = Passage(
        model.tokenizer, (yield from model.ask(prompts.simplifications(vocabulary.language), shortened(text)))
    )
    objective = PartObjective(boost, SPAN, Repetition(vocabulary.lexicon), allowance=1, is_strict=False)
    for _ in range(len(sentences(text)) + 2):
        if not (yield from passage.extend(objective, [BEAM_PARAMS], passes)):
            break
    return passage.text
