import re
import tomllib
from importlib.resources import files
from typing import get_args

import pytest

from lexiboost_inference.correction import EditKind, edits_between
from lexiboost_lexicon import lexicon_for

# A sentence with its mistake and the fix in brackets, the kind, and a part of the reason.
CASES = """
He [like>likes] tea | agreement | After "he", the verb takes -s.
My brother [work>works] in a shop | agreement | The subject is singular
There [is>are] two cats | agreement | "there are"
[Do>Does] she know? | agreement | With "she", we use "does"
I have two [work>works] of art | number | After "two", the noun is plural
I need [informations>information] | number | "Information" has no plural.
The [childs>children] play | number | The plural of "child" is "children".
I like [this>these] books | number | For more than one
We [goed>went] home | verb form | The past of "go" is "went".
I have [went>gone] home | verb form | past participle
She can [sings>sing] | verb form | After "can"
Did you [saw>see] it? | verb form | After "did"
I enjoy [to swim>swimming] | verb form | After "enjoy", a verb takes -ing.
I want [>to ]work | verb form | After "want", use "to"
She made me [to >]cry | verb form | With "made"
Where [>do ]you live? | verb form | question
I [no>don't] like it | verb form | negative
Yesterday I [walk>walked] home | tense | "Yesterday" shows a past time
I [have seen>saw] him last week | tense | "Last week"
I [live>have lived] here since May | tense | With "since"
I [am knowing>know] it | tense | "know" with "be" and -ing
If it [will rain>rains], I stay | tense | with "if"
I eat [a>an] egg | article | Use "an" before a vowel sound.
She is [>a ]teacher | article | "Teacher" is singular
He is [>the ]best player | article | superlative
I love [the >]dogs | article | in general
We discuss [about >]it | preposition | "Discuss" needs no "about"
I go [>to ]work | preposition | "Go"
It depends [of>on] you | preposition | "depends on"
Come [in>on] Monday | preposition | days of the week
I waited [since>for] two hours | preposition | how long
Come with [I>me] | pronoun | After "with"
This is [me>my] bag | pronoun | whose
It is [more cheaper>cheaper] | comparison | "Cheaper" already means "more cheap".
He is taller [that>than] me | comparison | "than"
She drives [careful>carefully] | word form | adverb
It was a [success>successful] day | word form | adjective
I am [boring>bored] here | word form | how you feel
I have a [car red>red car] | word order | adjective goes before the noun
Where [you are>are you]? | word order | In this question
I know where [is it>it is] | word order | Inside a longer sentence
I [go always>always go] there | word order | "Always" goes before
Today [>it ]is cold | missing word | "it"
I [>am ]happy | missing word | We need a verb
My mother [she >]is kind | extra word | already has a subject
She [has>is] 20 years old | word choice | For age, we use "be"
I [did>made] a mistake | word choice | With "mistake"
I have [much>many] friends | word choice | things that we count
I [recieve>receive] it | spelling | We spell it "receive".
It is [to>too] big | spelling | different word
My [friends>friend's] car is red | apostrophe | whose
I [dont>don't] know | apostrophe | short for "do not"
"""
BRACKETS = re.compile(r"\[(.*)>(.*)\]")


def only_edit(sentence):
    [edit] = edits_between(BRACKETS.sub(r"\1", sentence), BRACKETS.sub(r"\2", sentence), lexicon_for("en"))
    return edit


@pytest.mark.parametrize("case", CASES.strip().splitlines())
def test_a_mistake_gets_its_kind_and_its_rule(case):
    sentence, kind, part = case.split(" | ")
    edit = only_edit(sentence)
    assert edit.kind == kind
    assert part.lower() in edit.why.lower()


@pytest.mark.parametrize(
    ("sentence", "false_claim"),
    [
        ("Please make it [works>work]", 'After "it"'),
        ("Tom and I [is>are] friends", 'With "I"'),
        ("Does he [likes>like] tea?", 'After "he"'),
        ("I met a man [call>called] Tom", "past"),
        ("[Its>It's] been a long day", "it is"),
        ("Ask a tour [guide>guides] who know it", "subject"),
        ("I came without [>a ]tour guide", "Tour"),
        ("The price of the books [are>is] high", "plural"),
    ],
)
def test_no_rule_is_given_that_only_seems_to_fit(sentence, false_claim):
    assert false_claim not in only_edit(sentence).why


def test_a_reason_names_no_word_that_only_another_edit_brings():
    edits = edits_between("I saw chief", "I saw a director", lexicon_for("en"))
    assert (edits[0].kind, edits[0].why) == ("article", 'We need "a" here.')


def test_every_kind_has_wordings_and_they_are_short():
    wordings = tomllib.loads((files("lexiboost_inference.correction") / "reasons.toml").read_text(encoding="utf-8"))
    assert set(wordings) == set(get_args(EditKind))
    assert max(len(wording.split()) for kind in wordings.values() for wording in kind.values()) <= 14
