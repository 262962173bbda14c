"""English words with more than one spelling: British and American, or with and without accents.

Each word is respelt in one fixed way, and the words of the dictionary that then look alike are one word. A spelling
that also stands for a far commoner word is left apart: cheque and check, storey and story, draught and draft.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable

from lexiboost_lexicon.building.sources import Frequencies
from lexiboost_lexicon.splitting import without_accents

# Without these stems, the two rules would join four to for, and timbre to timber.
_BEFORE_OUR = (
    "arb|ard|arm|behavi|cand|clam|clang|col|demean|dol|enam|endeav|fav|ferv|flav|glam|hon|hum|lab|neighb|od|parl|ranc"
    "|rig|rum|sav|savi|splend|succ|tum|val|vap|vig"
)
_BEFORE_RE = (
    "accout|calib|cent|fib|goit|lit|louv|lust|maneuv|meag|met|mit|nit|och|reconnoit|sab|saltpet|scept|sepulch|somb"
    "|spect|theat"
)
_RESPELT_PARTS = """
    aemi=emi aeon=eon aeroplane=airplane aesth=esth aetiol=etiol ageing=aging aluminium=aluminum annexe$=annex
    appall(?=s?$)=appal archaeo=archeo artefact=artifact ^axe$=ax baulk=balk behove=behoove caesarean=cesarean
    caesium=cesium calliper=caliper cancellation=cancelation carburettor=carburetor chequebook=checkbook
    chequer=checker ^chilli=chili cipher=cypher coeliac=celiac connexion=connection ^cos(?=y$|ie|il|in)=coz
    councillor=councilor defence=defense dgement=dgment ^disc(?=s?$)=disk distill(?=s?$)=distil doughnut=donut
    draught(?=y|ie|sm)=draft ^enquir=inquir enroll(?=s?$|ment)=enrol enthrall(?=s?$)=enthral faec=fec flexion=flection
    foet=fet fulfill(?=s?$|ment)=fulfil gips(?=y|ie)=gyps gramm(?=ed$|ing$)=gram gramme(?=s?$)=gram ^grey=gray
    gynaec=gynec haem(?=.)=hem homoeo=homeo installment=instalment instill(?=s?$)=instil jewellery=jewelry ^kerb=curb
    licenc=licens likeable=likable liquorice=licorice liveable=livable manoeuv=maneuv mediaev=mediev
    ^mollusc(?=s?$)=mollusk mould=mold moult=molt moustach=mustach ^mum(?=s?$)=mom oedem=edem oesoph=esoph oestr=estr
    offence=offense omelette=omelet paed=ped palaeo=paleo phoney=phony plough=plow pnoea=pnea practis=practic
    pretence=pretense pyjama=pajama rrhoea=rrhea sceptic=skeptic sizeable=sizable skillful=skilful specialit=specialt
    sulph=sulf syphon=siphon titbit=tidbit tranquilli=tranquili ^tyre(?=s?$)=tire waggon=wagon whiskey=whisky
    willful=wilful wooll=wool worshipp=worship yoghurt=yogurt
"""
_RULES = [
    (re.compile(pattern), respelt)
    for pattern, respelt in (
        *(part.rsplit("=", 1) for part in _RESPELT_PARTS.split()),
        (rf"({_BEFORE_OUR})our", r"\1or"),
        (rf"({_BEFORE_RE})r(?:(?=ed$|ing$|abl|abil)|e)", r"\1er"),
        (r"(?<=...)is(?=e|ing|a[bnt])", "iz"),
        (r"lys(?=e|ing)", "lyz"),
        (r"(anal|catal|dial|epil|homol|monol|prol|travel)ogu(?:(?=ed$|ing$|er)|e)", r"\1og"),
        (r"([aeiou].*[aeo]|enci|peri|cavi)ll(?=ed$|ing|ers?$|ors?$|ous|ists?$|est$)", r"\1l"),
    )
]
_ANY_RULE = re.compile("|".join(pattern.pattern for pattern, _ in _RULES))
_LEAST_ACCENTED_SHARE = 0.08
"""A far rarer spelling with accents is another word, or a foreign one: exposé, rosé, hôtel."""
_RAREST_SEEN = 1e-8
"""The end of the frequency list."""


def find_other_spellings(words: Iterable[str], frequency: Frequencies) -> dict[str, tuple[str, ...]]:
    """The other spellings of each word that has any, the most frequent first."""
    alike = defaultdict(list)
    for word in words:
        alike[_respelt(word, frequency)].append(word)
    groups = (sorted(group, key=lambda word: (-frequency(word), word)) for group in alike.values() if len(group) > 1)
    return {word: tuple(other for other in group if other != word) for group in groups for word in group}


def unlisted_spellings(words: Collection[str], of: Iterable[str], frequency: Frequencies) -> list[str]:
    """Spellings of the words in `of` that people write, though no dictionary has them."""
    wanted = {_respelt(word, frequency) for word in of}
    seen = (word for word in frequency.at_least(_RAREST_SEEN) if word not in words)
    return [word for word in seen if _respelt(word, frequency) in wanted]


def unlisted_accents(words: Collection[str], frequency: Frequencies) -> list[str]:
    """Words that people write with accents, and that the dictionaries have only without: pâté, rôle."""
    accented = (word for word in frequency.at_least(_RAREST_SEEN) if not word.isascii() and word not in words)
    return [word for word in accented if without_accents(word) in words]


def _respelt(word: str, frequency: Frequencies) -> str:
    bare = without_accents(word)
    if bare != word and frequency(word) >= _LEAST_ACCENTED_SHARE * frequency(bare):
        word = bare
    if _ANY_RULE.search(word):
        for pattern, respelt in _RULES:
            word = pattern.sub(respelt, word)
    return word
