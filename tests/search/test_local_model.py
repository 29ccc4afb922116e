"""The default model, really downloaded and really run."""

import shutil

from kb.base.user_settings import models_folder
from tests.support.samples import MONGO, POSTGRES, QUEUE

PARAPHRASE = "how are e-letters dispatched without blocking a purchase?"


def test_the_first_index_downloads_the_model_and_search_finds_paraphrases(approved, tmp_path):
    answer = approved.json("search", PARAPHRASE)
    assert answer["results"] == []
    assert "`kb index` adds vectors" in answer["notes"][0]
    assert not models_folder().exists()
    assert approved.json("status")["caches"]["vectors"]["state"] == "missing"

    assert approved.spawn("index").communicate()[0].startswith("Indexed 3 records, 3 of them newly embedded")
    assert approved.search(PARAPHRASE)[0] == QUEUE
    assert approved.search("which relational database holds purchases?")[:2] == [POSTGRES, MONGO]
    assert approved.search("the mating habits of penguins") == []
    assert approved.json("status")["caches"]["vectors"]["state"] == "fresh"

    (downloaded,) = models_folder().iterdir()
    approved.kb("config", "embedding_model", str(shutil.move(downloaded, tmp_path / "own")))
    assert approved.json("index")["embedded"] == 3
    assert approved.search(PARAPHRASE)[0] == QUEUE


def test_a_folder_without_a_usable_model_is_explained(approved, tmp_path):
    approved.kb("config", "embedding_model", str(tmp_path))
    assert "must hold tokenizer.json" in approved.kb("index", status=2).err
    for name in ("tokenizer.json", "model.onnx"):
        (tmp_path / name).write_text("not a model")
    assert "cannot be loaded" in approved.kb("index", status=2).err
    assert approved.search("shoppers") == [QUEUE]
