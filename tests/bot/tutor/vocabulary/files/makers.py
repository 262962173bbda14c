"""Small files in the shapes that Anki, the Kindle and spreadsheets write."""

import io
import json
import sqlite3
import zipfile
from contextlib import closing

import openpyxl
import zstandard

MATURE, YOUNG, NEW, SUSPENDED = (2, 2, 21), (2, 2, 20), (0, 0, 0), (2, -1, 90)


def anki_collection(notes, *, modern=True):
    """Each note is its fields, then the type, queue and interval of each of its cards."""
    with closing(sqlite3.connect(":memory:")) as database:
        database.create_collation("unicase", lambda left, right: (left > right) - (left < right))
        database.executescript(
            "CREATE TABLE notes (id, mid, flds); CREATE TABLE cards (nid, ord, type, queue, ivl);"
            "CREATE TABLE col (models);"
        )
        if modern:
            database.execute("CREATE TABLE fields (ntid, ord, name TEXT COLLATE unicase, UNIQUE (name, ntid))")
            database.executemany("INSERT INTO fields VALUES (1, ?, ?)", enumerate(["Front", "Back"]))
        else:
            models = {"1": {"flds": [{"name": "Front"}, {"name": "Back"}]}}
            database.execute("INSERT INTO col VALUES (?)", [json.dumps(models)])
        for note, (fields, *cards) in enumerate(notes):
            database.execute("INSERT INTO notes VALUES (?, 1, ?)", (note, "\x1f".join(fields)))
            for place, card in enumerate(cards):
                database.execute("INSERT INTO cards VALUES (?, ?, ?, ?, ?)", (note, place, *card))
        database.commit()
        return database.serialize()


def anki_package(notes, name="collection.anki21b"):
    collection = anki_collection(notes, modern=name.endswith("b"))
    decoy = anki_collection([(["update", ""], MATURE)], modern=False)
    return archive({"collection.anki2": decoy, name: zstandard.compress(collection) if name[-1] == "b" else collection})


def archive(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as zipped:
        for name, content in members.items():
            zipped.writestr(name, content)
    return data.getvalue()


def kindle(words):
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute("CREATE TABLE WORDS (id, word, stem, lang, category)")
        database.executemany("INSERT INTO WORDS VALUES (0, ?, ?, ?, ?)", words)
        database.commit()
        return database.serialize()


def workbook(*sheets):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()
