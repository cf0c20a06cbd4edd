from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.metrics import mutual_info_score
from sklearn.utils.estimator_checks import check_estimator

from convsum_lib.errors import InputError
from convsum_lib.features.lexical import PAIR_WINDOW, lexical_features, tag_words
from convsum_lib.features.selection import LexicalSelector, mutual_information


def found(lexical, row):
    counts = lexical.counts[[row]]
    names = [name.split(": ", 1)[1] for name in lexical.names(counts.indices)]
    return dict(zip(names, counts.data.tolist(), strict=True))


@pytest.mark.parametrize(
    ("family", "text", "expected"),
    [
        ("char_trigram", "> No,\t no", {">_n": 1, "_no": 2, "no,": 1, "o,_": 1, ",_n": 1}),
        ("char_trigram", "Ça 🙂", {"ça_": 1, "a_🙂": 1}),
        ("word_bigram", "We should, we should", {"we should": 2, "should we": 1}),
        ("pos_bigram", "We should agree.", {"PRP MD": 1, "MD VB": 1}),
        ("word_pair", "We should, we", {"we … should": 1, "we … we": 1, "should … we": 1}),
        ("pos_pair", "We should agree.", {"PRP … MD": 1, "PRP … VB": 1, "MD … VB": 1}),
        ("vin", "We should agree.", {"we MD": 1, "PRP should": 1, "should VB": 1, "MD agree": 1}),
    ],
)
def test_each_family_stays_inside_its_sentence(family, text, expected):
    assert found(lexical_features(["Text before", text, "", "and after."], [family]), 1) == expected


def test_punctuation_marks_can_be_words():
    lexical = lexical_features(["", "> We can\u2019t, no"], ["word_bigram"], punctuation=True)
    assert found(lexical, 1) == {"> we": 1, "we can't": 1, "can't ,": 1, ", no": 1}


def test_tags():
    words = ["i'm", "don't", "won't", "the", "42", "london", "blorfing", "blorf"]
    assert tag_words(words).tolist() == ["PRP", "VBP", "MD", "DT", "CD", "NNP", "VBG", "NN"]


@given(st.lists(st.lists(st.sampled_from(["we", "can", "go", "red"]), max_size=7), max_size=6))
def test_pairs_match_two_loops(sentences):
    lexical = lexical_features([" ".join(words) for words in sentences], ["word_pair"])
    for row, words in enumerate(sentences):
        assert found(lexical, row) == Counter(
            f"{a} … {b}" for i, a in enumerate(words) for b in words[i + 1 :]
        )


@pytest.mark.parametrize("texts", [[], [""], ["?"], ["", "a"]])
def test_too_little_text_has_no_features(texts):
    assert lexical_features(texts).counts.shape == (len(texts), 0)


def test_a_very_long_sentence_has_linearly_many_pairs():
    counts = lexical_features([" ".join(f"w{i}" for i in range(2000))], ["word_pair"]).counts
    assert counts.sum() == sum(2000 - gap for gap in range(1, PAIR_WINDOW + 1))


def test_an_unknown_family_is_refused():
    with pytest.raises(InputError, match="word_bigram"):
        lexical_features(["text"], ["bigrams"])


def test_text_outside_the_training_rows_changes_no_selection():
    rng = np.random.default_rng(0)
    words = ["we", "should", "agree", "red", "budget", "soon", "zebra", "aardvark", "quickly"]
    train = [" ".join(rng.choice(words[:6], 4)) for _ in range(30)]
    other = [" ".join(rng.choice(words, 5)) for _ in range(30)]
    labels = rng.integers(2, size=30)

    def selected(lexical):
        selector = LexicalSelector(k=40).fit(lexical.counts[-30:], labels)
        return lexical.names(selector.columns_)

    assert selected(lexical_features(train)) == selected(lexical_features(other + train, min_count=5))


def test_mutual_information_matches_scikit_learn_on_the_known_labels():
    rng = np.random.default_rng(0)
    counts, labels = rng.poisson(0.5, (60, 8)), rng.integers(-1, 2, size=60)
    expected = [mutual_info_score(column > 0, labels[labels >= 0]) for column in counts[labels >= 0].T]
    assert mutual_information(sparse.csr_array(counts), labels) == pytest.approx(expected)


def test_unlabelled_rows_count_for_the_cut_but_not_for_the_ranking():
    counts = np.array([[1, 1, 3], [1, 1, 1], [1, 0, 0], [0, 0, 0], [2, 3, 0]])
    selector = LexicalSelector().fit(counts, [1, 1, 0, 0, -1])
    assert selector.columns_.tolist() == [1, 0]
    assert selector.scores_[0] == pytest.approx(np.log(2))
    assert selector.transform(counts).toarray().tolist() == [[1, 1], [1, 1], [0, 1], [0, 0], [1, 1]]


def test_scikit_learn_accepts_the_selector():
    check_estimator(LexicalSelector(min_count=0), on_skip=None)
