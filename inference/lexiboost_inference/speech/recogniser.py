"""From pieces of speech to a transcript: which language each is in, and which recogniser hears it."""

from dataclasses import dataclass, field

from lexiboost_inference.jobs.base import JobRefused
from lexiboost_inference.jobs.speech import Transcript
from lexiboost_inference.speech.doubt import marked_text
from lexiboost_inference.speech.engine import Engine
from lexiboost_inference.speech.pauses import Piece
from lexiboost_inference.speech.search import Beam, Hypothesis, Search

# Whisper takes an accent or a single word for another language, so it is believed only past all three of these.
OTHER_LANGUAGE, STUDIED_LANGUAGE, EVIDENCE_SECONDS = 0.8, 0.02, 1.2
NO_SPEECH, POOR_SCORE = 0.6, -1.0
UNSPACED_LANGUAGES = {"ja", "yue", "zh"}


@dataclass(slots=True)
class Draft:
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


class Recogniser:
    def __init__(self, plain: Engine) -> None:
        self._plain, self._tokens = plain, plain.tokens

    def hear(self, piece: Piece, draft: Draft) -> None:
        """Add what is said in the piece to the draft."""
        studied = self._tokens.code_of(draft.studied)
        if not studied and not (draft.detect_language and len(self._tokens.languages) > 1):
            raise JobRefused("I cannot listen in this language yet. Please write your message.")
        heard = self._plain.listen(piece.samples)
        # A piece that is too short to judge is in the language of the rest.
        judged = draft.detect_language and (piece.speech_seconds >= EVIDENCE_SECONDS or not studied)
        expected = (studied if judged else self._tokens.code_of(draft.language)) or "en"
        search = Search(self._plain, heard, expected)
        code = spoken_language(search.languages, studied) if judged else expected
        if code != expected:
            search = Search(self._plain, heard, code)
        self._add(search.run(Beam()), search, code, piece, draft)

    def _add(self, hypotheses: list[Hypothesis], search: Search, code: str, piece: Piece, draft: Draft) -> None:
        if not hypotheses:
            return
        best = hypotheses[0]
        text, doubtful = marked_text(best, self._tokens)
        invented = search.no_speech > NO_SPEECH and best.decoder_score / len(best.tokens) < POOR_SCORE
        if not invented and any(map(str.isalnum, text)):
            language = draft.studied if code == self._tokens.code_of(draft.studied) else code
            draft.add(text, doubtful, language, piece.speech_seconds)


def spoken_language(chances: dict[str, float], studied: str | None) -> str:
    likeliest = max(chances, key=chances.__getitem__)
    if studied and (chances[likeliest] < OTHER_LANGUAGE or chances[studied] > STUDIED_LANGUAGE):
        return studied
    return likeliest
