"""From pieces of speech to a transcript: which language each is in, and which recogniser hears it."""

from dataclasses import dataclass, field

from lexiboost_inference.asr.doubt import marked_text
from lexiboost_inference.asr.engine import EncodedAudio, WhisperEngine
from lexiboost_inference.asr.guided import GuidedRecogniser
from lexiboost_inference.asr.pauses import Piece
from lexiboost_inference.asr.search import Beam, Hypothesis, Search
from lexiboost_jobs.asr import Transcript
from lexiboost_jobs.base import JobRefused

# Whisper takes an accent or a single word for another language, so it is believed only past all three of these.
OTHER_LANGUAGE, STUDIED_LANGUAGE, EVIDENCE_SECONDS = 0.8, 0.02, 1.2
PLAINLY_ENGLISH = 0.5
NO_SPEECH, FAINT_NO_SPEECH, POOR_SCORE = 0.6, 0.15, -1.0
THOROUGH_SECONDS = 40
"""A longer message goes without the language model, which would more than double the wait."""
UNSPACED_LANGUAGES = {"ja", "yue", "zh"}


@dataclass(slots=True)
class PartialTranscript:
    """A transcript that grows piece by piece."""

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
    """One piece, which each engine encodes once at most."""

    def __init__(self, piece: Piece) -> None:
        self.piece = piece
        self._heard: dict[WhisperEngine, EncodedAudio] = {}
        self._searches: dict[tuple[WhisperEngine, str], Search] = {}

    def heard(self, engine: WhisperEngine) -> EncodedAudio:
        if engine not in self._heard:
            self._heard[engine] = engine.listen(self.piece.samples)
        return self._heard[engine]

    def search(self, engine: WhisperEngine, code: str) -> Search:
        if (engine, code) not in self._searches:
            self._searches[engine, code] = Search(engine, self.heard(engine), code)
        return self._searches[engine, code]


class Recogniser:
    """English goes to the guided recogniser if there is one, and all else to plain Whisper."""

    def __init__(self, plain: WhisperEngine, guided: GuidedRecogniser | None = None) -> None:
        self._plain, self._guided, self._tokens = plain, guided, plain.tokens

    def hear(self, piece: Piece, draft: PartialTranscript) -> None:
        """Add what is said in the piece to the draft."""
        listening = _Encodings(piece)
        code, judge = self._language(listening, draft)
        if self._guided and code == "en" and piece.is_clear:
            engine = self._guided.engine
            thorough = draft.audio_seconds <= THOROUGH_SECONDS
            hypotheses = self._guided.recognise(listening.heard(engine), listening.search(engine, code), thorough)
        else:
            hypotheses = listening.search(self._plain, code).run(Beam())
        if not hypotheses or _is_invented(hypotheses[0], judge.no_speech, piece):
            return
        text, doubtful = marked_text(hypotheses[0], self._tokens)
        if any(map(str.isalnum, text)):
            language = draft.studied if code == self._tokens.code_of(draft.studied) else code
            draft.add(text, doubtful, language, piece.speech_seconds)

    def _language(self, listening: _Encodings, draft: PartialTranscript) -> tuple[str, Search]:
        """The piece's language, and the search that judged it."""
        piece, studied = listening.piece, self._tokens.code_of(draft.studied)
        if not studied and not (draft.detect_language and len(self._tokens.languages) > 1):
            raise JobRefused("I cannot listen in this language yet. Please write your message.")
        # A piece that is too short to judge is in the language of the rest.
        in_question = draft.detect_language and (piece.speech_seconds >= EVIDENCE_SECONDS or not studied)
        expected = (studied if in_question else self._tokens.code_of(draft.language)) or "en"
        if self._guided and self._guided.hears_alone and expected == "en" and piece.is_clear:
            # Most messages are plainly English, and then the plain encoder need not run at all.
            judge = listening.search(self._guided.engine, expected)
            if not in_question or judge.languages["en"] > PLAINLY_ENGLISH:
                return expected, judge
        judge = listening.search(self._plain, expected)
        return spoken_language(judge.languages, studied) if in_question else expected, judge


def _is_invented(best: Hypothesis, no_speech: float, piece: Piece) -> bool:
    poor = best.decoder_score / len(best.tokens) < POOR_SCORE
    # Barks, sneezes and cries can pass for faint speech, so there Whisper must be sure on both counts.
    return no_speech > NO_SPEECH and poor if piece.is_clear else no_speech > FAINT_NO_SPEECH or poor


def spoken_language(chances: dict[str, float], studied: str | None) -> str:
    likeliest = max(chances, key=chances.__getitem__)
    if studied and (chances[likeliest] < OTHER_LANGUAGE or chances[studied] > STUDIED_LANGUAGE):
        return studied
    return likeliest
