"""The product, its parts, and the other uses of a language model that the paper compares with."""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache, partial
from pathlib import Path

from benchmarks.speech.peers import MODEL, Transcribe, faster_whisper, openai_whisper
from lexiboost_inference.asr.audio import decode
from lexiboost_inference.asr.ctc import CtcScorer, greedy
from lexiboost_inference.asr.engine import EncodedAudio, WhisperEngine
from lexiboost_inference.asr.guide import Guide
from lexiboost_inference.asr.guided import GuidedRecogniser
from lexiboost_inference.asr.pauses import SpeechFinder
from lexiboost_inference.asr.recogniser import PartialTranscript, Recogniser
from lexiboost_inference.asr.search import Hypothesis, Search, Text
from lexiboost_inference.asr.weights import Trained
from lexiboost_inference.llm.engines.base import Query

PEER, PRODUCT, PLAIN = "faster-whisper", "lexiboost", "plain"
ABLATED_INSTRUCTIONS = {"a2": "", "a3": "You will be provided with a statement in quotes. Translate it into Japanese."}


class Systems:
    """Loads each system when it is first used. The parts share the encoding of the latest clip."""

    def __init__(self, weights: Path, ablations: Path | None = None) -> None:
        self._weights, self._finder = weights, SpeechFinder()
        self._plain = cache(lambda: WhisperEngine.load(MODEL, "cpu"))
        self.guided = cache(lambda: GuidedRecogniser.load(weights, "cpu"))
        self.product = cache(lambda: Recogniser(self._plain(), self.guided()))
        self.heard = lru_cache(1)(self._listen)
        self.first_pass = lru_cache(1)(self._first_pass)
        self._loaders: dict[str, Callable[[], Transcribe]] = {
            "openai-whisper": openai_whisper,
            PEER: faster_whisper,
            PLAIN: lambda: self.whole(Recogniser(self._plain())),
            "ctc": lambda: self._by_piece(lambda heard: greedy(heard.letters)),
            "a1-no-llm": lambda: self._best_of(self.first_pass),
            "guided": lambda: self._best_of(self.guided().guided),
            "a2-no-instruction": partial(self._ablated, ablations, "a2"),
            "a3-wrong-instruction": partial(self._ablated, ablations, "a3"),
            "shallow-fusion": lambda: self._best_of(self._fused),
            "rescoring": lambda: self._best_of(lambda heard: self.guided().rescored(self.first_pass(heard))),
            "zero-shot": lambda: self._by_piece(self._corrected),
            PRODUCT: lambda: self.whole(self.product()),
        }
        self.get = cache(lambda name: self._loaders[name]())

    @property
    def names(self) -> list[str]:
        return list(self._loaders)

    def draft(self, recogniser: Recogniser, file: bytes, language: str) -> PartialTranscript:
        sound = decode(file)
        draft = PartialTranscript(language, True, sound.duration_seconds)
        for piece in self._finder.pieces(sound):
            recogniser.hear(piece, draft)
        return draft

    def whole(self, recogniser: Recogniser) -> Transcribe:
        """As in the bot, where the language is only the studied one, and may be overruled."""
        return lambda file, language: self.draft(recogniser, file, language).text

    def _listen(self, file: bytes) -> list[EncodedAudio]:
        return [self.guided().engine.listen(piece.samples) for piece in self._finder.pieces(decode(file))]

    def _first_pass(self, heard: EncodedAudio) -> list[Hypothesis]:
        return self.guided().joint(heard, Search(self.guided().engine, heard, "en"))

    def _by_piece(self, transcribe: Callable[[EncodedAudio], str]) -> Transcribe:
        return lambda file, _: " ".join(map(transcribe, self.heard(file)))

    def _best_of(self, search: Callable[[EncodedAudio], Sequence[Hypothesis]]) -> Transcribe:
        return self._by_piece(lambda heard: self._text(search(heard)[0].tokens))

    def _text(self, tokens: Text) -> str:
        return self.guided().engine.tokens.decode(tokens).strip()

    def _ablated(self, folder: Path | None, name: str) -> Transcribe:
        """Without weights that were trained for it, only the instruction changes."""
        weights = Trained.load(folder / f"{name}.safetensors" if folder else self._weights)
        engine = self.guided().engine
        instruction = weights.origin.instruction if folder else ABLATED_INSTRUCTIONS[name]
        guide = Guide(weights.origin.guide, instruction, engine.tokens, "cpu")
        return self._best_of(GuidedRecogniser(engine, guide, weights).guided)

    def _fused(self, heard: EncodedAudio) -> list[Hypothesis]:
        """The language model scores every step of the search, with the weight that rescoring uses."""
        guided = self.guided()
        guide, tokens, tuning = guided.guide, guided.engine.tokens, guided.tuning
        opening, closing = guide.tokenizer.continuation('\n"'), guide.tokenizer.continuation('"')
        known = {opening: 0.0}

        def fluency(texts: Sequence[Text]) -> list[float]:
            spelt = [opening + guide.spelt_out(text) + (closing if text[-1] == tokens.end else ()) for text in texts]
            prefixes = dict.fromkeys(text[:end] for text in spelt for end in range(len(opening), len(text) + 1))
            new = [prefix for prefix in prefixes if prefix not in known]
            answers = guide.predict([Query(prefix[:-1], probe=prefix[-1:]) for prefix in new])
            for prefix, answer in zip(new, answers, strict=True):
                known[prefix] = known[prefix[:-1]] + answer.probed[0]
            bonuses = (tuning.word_bonus * len(tokens.decode(text).split()) for text in texts)
            return [tuning.fluency_weight * known[text] + bonus for text, bonus in zip(spelt, bonuses, strict=True)]

        scorers = CtcScorer(heard.letters, tokens, tuning.ctc_weight), fluency
        return Search(guided.engine, heard, "en").run(tuning.beam, scorers)

    def _corrected(self, heard: EncodedAudio) -> str:
        """The language model's own answer to the instruction, up to its closing quote."""
        guide, best = self.guided().guide, self.first_pass(heard)[0].tokens
        prompt, answer = guide.prompt(self._text(best)), ()
        while len(answer) < 2 * len(best) and '"' not in guide.tokenizer.text(answer):
            ((token, _),) = guide.predict([Query(prompt + answer, top=1)])[0].top
            if token in guide.tokenizer.stops:
                break
            answer += (token,)
        return guide.tokenizer.text(answer).partition('"')[0]
