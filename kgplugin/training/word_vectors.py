"""What a pretrained language model knows of single words, for the network to start from."""

import numpy as np

from kgplugin.errors import InputError
from kgplugin.lists.compiled_loops import Array
from kgplugin.lists.model.network_inputs import keys_of
from kgplugin.lists.tokens.word_table import words_of

WIDTH = 128
MOST_WORDS = 30_000


def word_vectors(model: str) -> tuple[Array, Array]:
    """The keys of the whole words in a model's vocabulary, and the main components of their embeddings."""
    from transformers import AutoModel, AutoTokenizer, logging

    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        vocabulary = AutoTokenizer.from_pretrained(model).get_vocab()
        embeddings = AutoModel.from_pretrained(model).get_input_embeddings().weight.detach().float().numpy()
    except (OSError, ValueError) as error:
        raise InputError(f"{model}: cannot load this pretrained model: give a name or a folder, or ''") from error
    listed = sorted(filter(str.isalpha, vocabulary), key=vocabulary.get)[:MOST_WORDS]
    words, starts = words_of("\n".join(listed)), np.cumsum([0, *(len(word) + 1 for word in listed[:-1])])
    keys, commonest = np.unique(keys_of(words)[1 + words["start"][1:].searchsorted(starts), 0], return_index=True)
    vectors = embeddings[[vocabulary[listed[index]] for index in commonest]]
    vectors -= vectors.mean(axis=0)
    vectors = vectors @ np.linalg.eigh(vectors.T @ vectors)[1][:, -WIDTH:]
    return keys, vectors / vectors.std()
