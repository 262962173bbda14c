"""Text files: typed lists, CSV with any separator, and Anki's notes as plain text."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Sequence

from ftfy import guess_bytes

from lexiboost.tutor.vocabulary.files.cells import CLOZE, NUMBERING, split_meaning
from lexiboost.tutor.vocabulary.files.columns import cell_at, column_sample, word_likeness
from lexiboost.tutor.vocabulary.files.grids import has_header, is_title, read_grid
from lexiboost.tutor.vocabulary.files.limits import MAX_TEXT_BYTES, BadFile, Damaged, check_file_size, check_rows
from lexiboost.tutor.vocabulary.files.rows import Document, Row, Table
from lexiboost_lexicon import Lexicon
from lexiboost_lexicon.lexicon import MAX_PHRASE_WORDS

_ANKI_SETTING = re.compile(r"#(separator|html|tags|columns|notetype|deck|(?:guid|notetype|deck|tags) column):(.*)\n")
_ANKI_SEPARATORS = {"tab": "\t", "comma": ",", "semicolon": ";", "space": " ", "pipe": "|", "colon": ":"}
_SECTION = re.compile(r"(?:unit|lesson|chapter|week|day|part|level|page)\s+\d+\b.*", re.IGNORECASE)
_SEPARATORS = "\t;,|"
_SAMPLE_LENGTH = 50_000


def read_text(data: bytes, lexicon: Lexicon) -> Document:
    check_file_size(len(data), MAX_TEXT_BYTES)
    try:
        text, _ = guess_bytes(data)
    except UnicodeDecodeError:
        raise Damaged from None
    if "\0" in text:
        raise BadFile("I cannot read that kind of file. Send a list, a spreadsheet, or a file from Anki or Kindle.")
    text = re.sub(r"\r\n?", "\n", text).lstrip("\ufeff\n")
    if _ANKI_SETTING.match(text):
        return _read_anki_notes(text)
    text = re.sub(r"\Asep=.\n", "", text)
    if separator := _find_separator(text):
        grid = _parse(text, separator)
        if separator == "\t" or has_header(grid) or not _is_one_list(grid, lexicon):
            program, table = read_grid(grid, lexicon.language)
            return Document(program or "a table", [table])
    return _read_list(text, lexicon.language)


def _parse(text: str, separator: str) -> list[list[str]]:
    # A row may span lines, so this only bounds the memory; the rows are counted once they are parsed.
    check_rows(text.count("\n") // 4)
    csv.field_size_limit(MAX_TEXT_BYTES)
    try:
        # Strictly, or one stray quotation mark would swallow the rest of the file.
        return list(csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        return list(csv.reader(io.StringIO(text), delimiter=separator, quoting=csv.QUOTE_NONE))


def _find_separator(text: str) -> str | None:
    """The one that splits the most lines, unless it is only inside their meanings: "cat - gato, gata"."""
    sample = text if len(text) < _SAMPLE_LENGTH else text[: text.rfind("\n", 0, _SAMPLE_LENGTH) + 1 or _SAMPLE_LENGTH]

    def share(separator: str) -> float:
        grid = [cells for cells in _parse(sample, separator) if any(cells)]
        split = sum(len(cells) > 1 and (separator == "\t" or len(split_meaning(cells[0])) == 1) for cells in grid)
        return 1 if has_header(grid) else split / max(len(grid), 1)

    shares = {separator: share(separator) for separator in _SEPARATORS}
    best = max(shares.values())
    return next(separator for separator in shares if shares[separator] >= 0.8 * best) if best >= 0.5 else None


def _is_one_list(grid: Sequence[Sequence[str]], lexicon: Lexicon) -> bool:
    """Whether commas only part one word from the next, so that every cell is a word of the language."""
    rows = [Row(cells) for cells in grid if any(cells) and not (len(cells) == 1 and is_title(cells[0]))]
    widths = {sum(map(bool, row.cells)) for row in rows}
    if len(rows) == 1:
        return True
    if not rows or (widths == {2} and len(rows) > 2):
        return False
    samples = ([cell for cell in column_sample(rows, column) if cell] for column in range(min(max(widths), 10)))
    return all(word_likeness(sample, lexicon) > 0.6 for sample in samples if len(sample) > 1) and (
        len(widths) > 1 or not _repeats_itself(rows)
    )


def _repeats_itself(rows: Sequence[Row]) -> bool:
    samples = (column_sample(rows, column) for column in range(min(len(rows[0].cells), 10)))
    return any(len(set(sample)) < 0.9 * len(sample) and any(sample) for sample in samples)


def _read_list(text: str, language: str) -> Document:
    lines = [line.strip() for line in text.split("\n")]
    check_rows(len(lines) - lines.count(""))
    title = [lines.pop(0)] if _opens_with_title(lines) else []
    title += [line for line in lines if _is_section_heading(line)]
    lines = [line for line in lines if line and not _is_section_heading(line)]
    grid = [split_meaning(line) if len(line) < 1000 else [line] for line in lines]
    if 2 * sum(len(cells) > 1 for cells in grid) < len(grid) or _are_labelled_lists(grid):
        grid = [[entry] for line in lines for entry in _entries_on(line)]
    program, table = read_grid(grid, language)
    table.headings += title
    return Document(program or "a list", [table])


def _entries_on(line: str) -> list[str]:
    # A label before a list is no entry: "Animals: cat, dog".
    line = re.sub(r"^[^,:]{1,40}:\s(?=.*,)", "", line)
    if len(split_meaning(line)) > 1 or re.search(r"\w\s\w+\s\w+[.!?]$", line[-100:]):
        return [line]
    parts = re.split(r"[,;\t|](?![^()]{0,100}\))", line)
    if len(parts) == 1 and len(words := line.split()) > MAX_PHRASE_WORDS and not re.search(r"[.!?(]", line):
        return words
    return parts


def _are_labelled_lists(grid: Sequence[Sequence[str]]) -> bool:
    return all(cells[0][:1].isupper() and cells[-1].count(",") > 1 for cells in grid if len(cells) > 1)


def _is_section_heading(line: str) -> bool:
    return line.endswith(":") or (line.startswith("#") and not NUMBERING.match(line)) or bool(_SECTION.fullmatch(line))


def _opens_with_title(lines: Sequence[str]) -> bool:
    """Whether the first line looks unlike those below it."""
    first, below = lines[0], [line for line in lines[1:50] if line]
    if not first or not below or NUMBERING.match(first) or "," in first:
        return False
    if all(NUMBERING.match(line) for line in below[:3]):
        return True
    capitalised = first[0].isupper() and 2 * sum(line[0].isupper() for line in below) < len(below)
    alone = len(split_meaning(first)) == 1 and all(len(split_meaning(line)) > 1 or "," in line for line in below[:3])
    return first[0].isupper() and (alone or (capitalised and (" " in first or not lines[1])))


def _read_anki_notes(text: str) -> Document:
    settings: dict[str, str] = {}
    start = 0
    while setting := _ANKI_SETTING.match(text, start):
        settings[setting[1]], start = setting[2], setting.end()
    named = settings.get("separator", "tab")
    separator = _ANKI_SEPARATORS.get(named.strip().lower(), named[:1] or "\t")
    places = {name: int(place) - 1 for name, place in settings.items() if " " in name and place.strip().isdecimal()}
    grid = _parse(text[start:], separator)
    check_rows(len(grid))
    by_note_type, gaps = defaultdict(list), []
    for cells in filter(any, grid):
        note_type = cell_at(cells, places["notetype column"]) if "notetype column" in places else ""
        fields = [cell for place, cell in enumerate(cells) if place not in places.values()]
        if found := CLOZE.findall("".join(fields)):
            gaps += [Row([answer]) for _, answer in found]
        else:
            by_note_type[note_type].append(Row(fields))
    return Document("Anki notes", [*map(Table, by_note_type.values()), Table(gaps, column=0)])
