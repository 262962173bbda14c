"""The edits that turn a learner's text into its rewrite."""

from dataclasses import replace

from lexiboost_inference.correction.change import Change
from lexiboost_inference.correction.english import english_reason
from lexiboost_inference.correction.english.links import are_linked, with_its_word
from lexiboost_inference.correction.general_rules import apostrophe_or_spacing, general_reason
from lexiboost_inference.correction.grouping import changes_between, merged
from lexiboost_inference.correction.rendering import render
from lexiboost_inference.correction.tokens import tokenise
from lexiboost_jobs.text import Edit
from lexiboost_lexicon import Lexicon


def edits_between(text: str, rewrite: str, lexicon: Lexicon) -> list[Edit]:
    """In order, each with its kind and reason. They do not overlap, and any of them can be applied without the rest.

    A difference of style alone, such as case, punctuation or a contraction, is no edit.
    """
    old, new = tokenise(text, lexicon), tokenise(rewrite, lexicon)
    if not old or not new:
        return []
    changes = changes_between(old, new, lexicon)
    if lexicon.language == "en":
        changes = [with_its_word(change) for change in merged(changes, are_linked)]
    rendered: list[tuple[Change, Edit]] = []
    for change in changes:
        edit = render(change)
        # Two changes may need the same word: the halves of a contraction, or the one that takes over a capital.
        while rendered and edit.start < rendered[-1][1].end:
            change = rendered.pop()[0].through(change)
            edit = render(change)
        rendered.append((change, edit))
    return [_explained(edit, change) for change, edit in rendered if text[edit.start : edit.end] != edit.new]


def _explained(edit: Edit, change: Change) -> Edit:
    is_english = change.lexicon.language == "en"
    found = apostrophe_or_spacing(change) or (is_english and english_reason(change)) or general_reason(change)
    return replace(edit, kind=found.kind, why=found.why)
