"""What the product does for a learner. Discord and the terminal both call this, and nothing below it."""

from lexiboost.settings import Settings
from lexiboost.tutor.chat.conversation import Chat
from lexiboost.tutor.examples import Examples
from lexiboost.tutor.learners import Learners
from lexiboost.tutor.practice.cards import CardWriter
from lexiboost.tutor.practice.corrections import Corrections
from lexiboost.tutor.practice.days import Days
from lexiboost.tutor.practice.listening import Listening
from lexiboost.tutor.practice.prefetch import CardPrefetcher
from lexiboost.tutor.practice.progress import ProgressReports
from lexiboost.tutor.practice.reading import Reading
from lexiboost.tutor.practice.reminders import Reminders
from lexiboost.tutor.practice.review import Review
from lexiboost.tutor.practice.schedule import Schedule
from lexiboost.tutor.sentences import SentenceSource
from lexiboost.tutor.session import Gate
from lexiboost.tutor.speech import Transcription
from lexiboost.tutor.vocabulary.import_export import ImportExport
from lexiboost.tutor.vocabulary.placement import Placement
from lexiboost.tutor.vocabulary.words import Words
from lexiboost_jobs.queue import JobQueue
from lexiboost_lexicon import lexicon_for
from lexiboost_storage import Store


class Tutor:
    def __init__(self, settings: Settings, store: Store, queue: JobQueue) -> None:
        self.settings = settings
        self.store = store
        self.queue = queue
        self.gate = Gate(settings.requests_per_minute)
        self.learners = Learners(settings, store, self.gate)
        self.words = Words(store)
        self.placement = Placement(self.learners, self.gate)
        self.import_export = ImportExport(store, self.gate)
        source = SentenceSource(store.bank, settings.sentence_bank)
        self.examples = Examples(store, queue, self.gate, self.words, source)
        self.days = Days(store)
        self.schedule = Schedule(store, self.words, self.days)
        self.chat = Chat(store, queue, self.gate, self.words, self.days, self.schedule)
        self.transcription = Transcription(queue, self.gate)
        cards = CardWriter(store, self.words, source)
        self.review = Review(store, queue, self.gate, self.days, self.schedule, cards)
        self.prefetcher = CardPrefetcher(store, queue, self.learners, self.days, self.schedule, cards)
        self.reminders = Reminders(store, self.gate, self.learners, self.days, self.schedule)
        self.corrections = Corrections(queue, self.gate)
        self.listening = Listening(queue, self.gate, settings.voices)
        self.reading = Reading(self.gate, self.words)
        self.progress = ProgressReports(store, self.gate, self.words, self.days, self.schedule)

    def load_word_lists(self) -> None:
        """Do now, in a thread, what would otherwise stall the first learner."""
        for language in self.settings.languages:
            lexicon_for(language)
