"""From segments of speech to a transcript: which language each is in, and which recogniser transcribes it."""

from dataclasses import dataclass, field

from lexiboost_inference.asr.confidence import marked_text
from lexiboost_inference.asr.engine import EncodedAudio, WhisperEngine
from lexiboost_inference.asr.guided import GuidedRecogniser
from lexiboost_inference.asr.search import Hypothesis, SearchParams, WhisperSearch
from lexiboost_inference.asr.vad import Segment
from lexiboost_jobs.asr import Transcript
from lexiboost_jobs.base import JobRefused

# Whisper takes an accent for another language, so that language must be this likely.
OTHER_LANGUAGE_THRESHOLD = 0.8
# An accent leaves the studied language some probability, so it must also be under this.
STUDIED_LANGUAGE_THRESHOLD = 0.02
# A single word does not tell its language.
EVIDENCE_SECONDS = 1.2
# Above this no other language can be likelier, so plain Whisper need not be asked.
ENGLISH_THRESHOLD = 0.5
# Whisper's own test for silence: no speech is this likely, and the text's mean log-probability is under the next.
NO_SPEECH_THRESHOLD = 0.6
LOG_PROB_THRESHOLD = -1.0
# Barks, sneezes and cries can pass for faint speech, so there the test is stricter, and either half fails it.
FAINT_NO_SPEECH_THRESHOLD = 0.15
# A longer message goes without the language model, which would more than double the wait.
LONGEST_GUIDED_SECONDS = 40
UNSPACED_LANGUAGES = {"ja", "yue", "zh"}


@dataclass(slots=True)
class PartialTranscript:
    """A transcript that grows segment by segment."""

    studied: str
    detect_language: bool
    audio_seconds: float
    text: str = ""
    doubtful: list[tuple[int, int]] = field(default_factory=list)
    seconds_in: dict[str, float] = field(default_factory=dict)

    @property
    def language(self) -> str:
        return max(self.seconds_in, key=self.seconds_in.__getitem__, default=self.studied)

    def add(self, text: str, doubtful: list[tuple[int, int]], language: str, seconds: float) -> None:
        if self.text and language not in UNSPACED_LANGUAGES:
            self.text += " "
        self.doubtful += [(len(self.text) + start, len(self.text) + end) for start, end in doubtful]
        self.text += text
        self.seconds_in[language] = self.seconds_in.get(language, 0) + seconds

    def transcript(self) -> Transcript:
        return Transcript(self.text, self.language, self.audio_seconds, tuple(self.doubtful))


class _Encodings:
    """One segment, which each engine encodes once at most."""

    def __init__(self, segment: Segment) -> None:
        self.segment = segment
        self._encoded: dict[WhisperEngine, EncodedAudio] = {}
        self._searches: dict[tuple[WhisperEngine, str], WhisperSearch] = {}

    def encoded(self, engine: WhisperEngine) -> EncodedAudio:
        if engine not in self._encoded:
            self._encoded[engine] = engine.encode(self.segment.samples)
        return self._encoded[engine]

    def search(self, engine: WhisperEngine, code: str) -> WhisperSearch:
        if (engine, code) not in self._searches:
            self._searches[engine, code] = WhisperSearch(engine, self.encoded(engine), code)
        return self._searches[engine, code]


class Recogniser:
    """English goes to the guided recogniser if there is one, and all else to plain Whisper."""

    def __init__(self, plain: WhisperEngine, guided: GuidedRecogniser | None = None) -> None:
        self._plain, self._guided, self._tokenizer = plain, guided, plain.tokenizer

    def transcribe(self, segment: Segment, partial: PartialTranscript) -> None:
        """Add what is said in the segment to the transcript."""
        encodings = _Encodings(segment)
        code, detection = self._language(encodings, partial)
        if self._guided and code == "en" and segment.is_clear:
            engine = self._guided.engine
            encoded, search = encodings.encoded(engine), encodings.search(engine, code)
            hypotheses = self._guided.recognise(encoded, search, partial.audio_seconds <= LONGEST_GUIDED_SECONDS)
        else:
            hypotheses = encodings.search(self._plain, code).run(SearchParams())
        if not hypotheses or _is_hallucinated(hypotheses[0], detection.no_speech, segment):
            return
        text, doubtful = marked_text(hypotheses[0], self._tokenizer)
        if any(map(str.isalnum, text)):
            language = partial.studied if code == self._tokenizer.code_of(partial.studied) else code
            partial.add(text, doubtful, language, segment.speech_seconds)

    def _language(self, encodings: _Encodings, partial: PartialTranscript) -> tuple[str, WhisperSearch]:
        """The segment's language, and the search that judged it."""
        segment, studied = encodings.segment, self._tokenizer.code_of(partial.studied)
        if not studied and not (partial.detect_language and len(self._tokenizer.languages) > 1):
            raise JobRefused("I cannot listen in this language yet. Please write your message.")
        # A segment that is too short to judge is in the language of the rest.
        in_question = partial.detect_language and (segment.speech_seconds >= EVIDENCE_SECONDS or not studied)
        expected = (studied if in_question else self._tokenizer.code_of(partial.language)) or "en"
        if self._guided and self._guided.works_unguided and expected == "en" and segment.is_clear:
            # Most messages are plainly English, and then the plain encoder need not run at all.
            detection = encodings.search(self._guided.engine, expected)
            if not in_question or detection.languages["en"] > ENGLISH_THRESHOLD:
                return expected, detection
        detection = encodings.search(self._plain, expected)
        return spoken_language(detection.languages, studied) if in_question else expected, detection


def _is_hallucinated(best: Hypothesis, no_speech: float, segment: Segment) -> bool:
    poor = best.decoder_score / len(best.tokens) < LOG_PROB_THRESHOLD
    if segment.is_clear:
        return no_speech > NO_SPEECH_THRESHOLD and poor
    return no_speech > FAINT_NO_SPEECH_THRESHOLD or poor


def spoken_language(probabilities: dict[str, float], studied: str | None) -> str:
    likeliest = max(probabilities, key=probabilities.__getitem__)
    if studied and (
        probabilities[likeliest] < OTHER_LANGUAGE_THRESHOLD or probabilities[studied] > STUDIED_LANGUAGE_THRESHOLD
    ):
        return studied
    return likeliest
