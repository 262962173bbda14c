"""One of the tutor's replies again, sentence by sentence, in easier words."""

from lexiboost_inference.jobs.text import Sentence, SimplifyJob
from lexiboost_inference.text import prompts
from lexiboost_inference.text.beam import BeamSearch, Effort
from lexiboost_inference.text.boost import WordBoost
from lexiboost_inference.text.history import sentences
from lexiboost_inference.text.length import Span
from lexiboost_inference.text.model import Model
from lexiboost_inference.text.plain import PlainBrief
from lexiboost_inference.text.repetition import Repetition
from lexiboost_inference.text.scheduler import Search

STRENGTH = 12.0
EFFORT = Effort(5, 8)


def simplify(model: Model, job: SimplifyJob) -> Search[Sentence]:
    boost = WordBoost(job.vocabulary, STRENGTH)
    easier = []
    for sentence in sentences(job.text):
        prompt = yield from model.ask(prompts.simplifications(job.vocabulary.language), sentence)
        span = Span(2, len(boost.tally(sentence).words), 0.3)
        brief = PlainBrief(boost, span, Repetition(job.vocabulary.lexicon), endings="?" if "?" in sentence else ".!")
        drafts = yield from BeamSearch(model.tokenizer, prompt).run(brief, EFFORT)
        easier.append(max(drafts, key=lambda draft: draft.score).text if drafts else sentence)
    return Sentence(" ".join(easier))
