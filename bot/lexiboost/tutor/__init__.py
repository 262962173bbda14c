"""What the product does for a learner. Discord and the terminal both call this, and nothing below it."""

from lexiboost.settings import Settings
from lexiboost.tutor.chat import Chat
from lexiboost.tutor.examples import Examples
from lexiboost.tutor.gate import Gate
from lexiboost.tutor.learners import Learners
from lexiboost.tutor.voice import Voice
from lexiboost.tutor.words import Words
from lexiboost_inference.jobs.queue import JobQueue
from lexiboost_inference.lexicon import lexicon_for
from lexiboost_storage import Store


class Tutor:
    def __init__(self, settings: Settings, store: Store, queue: JobQueue) -> None:
        self.settings = settings
        self.store = store
        self.queue = queue
        self.gate = Gate(settings.requests_per_minute)
        self.learners = Learners(settings, store, self.gate)
        self.words = Words(store)
        self.examples = Examples(store, queue, self.gate, self.words, settings.sentence_bank)
        self.chat = Chat(store, queue, self.gate, self.words)
        self.voice = Voice(queue, self.gate)

    def load_word_lists(self) -> None:
        """Do now, in a thread, what would otherwise stall the first learner."""
        for language in self.settings.languages:
            lexicon_for(language)
