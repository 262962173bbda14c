"""The edits that turn a learner's text into its rewrite."""

from dataclasses import replace

from lexiboost_inference.correction.change import Change
from lexiboost_inference.correction.general_rules import apostrophe_or_spacing, general_reason
from lexiboost_inference.correction.grouping import changes_between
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
    rendered: list[tuple[Change, Edit]] = []
    for change in changes_between(old, new, lexicon):
        edit = render(change)
        # Two changes may need the same word: the halves of a contraction, or the one that takes over a capital.
        while rendered and edit.start < rendered[-1][1].end:
            change = rendered.pop()[0].through(change)
            edit = render(change)
        rendered.append((change, edit))
    return [_explained(edit, change) for change, edit in rendered if text[edit.start : edit.end] != edit.new]


def _explained(edit: Edit, change: Change) -> Edit:
    found = apostrophe_or_spacing(change) or general_reason(change)
    return replace(edit, kind=found.kind, why=found.why)
