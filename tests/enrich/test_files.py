import pytest

from kb.sources.code.notes import note_on


@pytest.mark.parametrize(
    ("path", "text", "line"),
    [
        ("a/tax.py", '#!/usr/bin/python\n# Copyright X\n\n"""Adds tax. It rounds."""\n', "Adds tax. (logic, python)"),
        ("db/x.go", "// Package db keeps rows.\npackage db\n", "Package db keeps rows. (data, go)"),
        ("Cart.java", "/* Licensed so. */\n/** Holds items. */\nclass Cart {}", "Holds items. (logic, java)"),
        ("a.ts", "import x from 'express'\nclass A { go() {} }", "Defines A, with go. (api, typescript, express)"),
        ("tests/test_a.py", "def test_a(): ...\n", "Defines test_a. (test, python)"),
    ],
)
def test_a_note_comes_from_the_comment_the_path_and_the_code(path, text, line):
    assert str(note_on(path, text.encode())) == line


def test_notes_follow_the_content_and_are_never_committed(shop):
    refs = shop.refs()
    assert (
        shop.kb("enrich", "--show", "orders/storage.py").out
        == "orders/storage.py: Defines save. (data, python, postgresql)\n"
    )
    assert shop.refs() == refs
    assert "no code" in shop.kb("enrich", "--show", "nowhere", status=2).err
    assert "outside" in shop.kb("enrich", "--show", "../elsewhere", status=2).err
    shop.kb("init")
    assert "Defines save." in shop.kb("why", "orders/storage.py").out
    shop.commit({"orders/storage.py": '"""Keeps orders."""\n', "orders/broken.py": b"\0\1\0\0\xff"})
    assert shop.json("why", "orders/storage.py")["files"] == []
    result = shop.json("enrich", "--only", "files")
    assert (result["branch"], [one["file"] for one in result["problems"]]) == (None, ["orders/broken.py"])
    assert "Keeps orders." in shop.kb("why", "orders/storage.py").out
    (note,) = shop.json("why", "orders/storage.py")["files"]
    assert (note["path"], note["summary"]) == ("orders/storage.py", "Keeps orders.")


def test_a_model_summarises_only_as_many_files_as_it_is_asked_to(shop, model):
    shop.kb("enrich", "--only", "files")
    assert "needs a model" in shop.kb("enrich", "--summaries", "1", "--no-model", status=2).err
    for _ in range(2):
        shop.kb("enrich", "--only", "files", "--summaries", "1")
    assert len(model.requests) == 1
    assert (
        shop.kb("enrich", "--show", "web").out == "web/app.py: Takes orders. (api, python, flask, orders, by a model)\n"
    )
