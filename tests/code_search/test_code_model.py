"""Code is found by its meaning with the default model, really downloaded and really run."""

import numpy as np

from kb.index.embedders import chosen_embedder
from kb.index.embedders.embedder import unit_length
from tests.code_search.conftest import titles


def test_a_paraphrase_finds_its_function_and_words_keep_their_order(code):
    code.kb("index")
    assert titles(code, "--lexical", "email an invoice") == []
    assert titles(code, "email an invoice")[0] == "send_receipt"
    assert titles(code, "the mating habits of penguins") == []

    # They have different numbers of tokens, and so run in different batches.
    words, embedder = ["unmarshalling", "cart", "tokenizer", "receipt"], chosen_embedder()
    together, alone = (unit_length(embed(words, patient=True)) for embed in (embedder.embed_words, embedder.embed))
    assert np.argmax(together @ alone.T, axis=1).tolist() == [0, 1, 2, 3]
