import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from convsum_lib import InputError, corpora, explain, summarize
from convsum_lib.evaluation.ranking import auroc
from convsum_lib.summarizer import scoring, select
from convsum_lib.text import word_counts

WORDS = [
    "we",
    "ship",
    "Friday",
    "the",
    "budget",
    "YEAH",
    "решили",
    "会议",
    "٣",
    ">",
    "...",
    "?",
    "a@b.org",
    "\n",
]
texts = st.one_of(
    st.lists(st.sampled_from(WORDS), max_size=14).map(" ".join), st.text(max_size=20), st.none()
)
rows = st.fixed_dictionaries(
    {
        "conversation": st.sampled_from("abc"),
        "text": texts,
        "speaker": st.sampled_from(["", "Ana", "Ben"]),
        "start": st.one_of(st.just(np.nan), st.floats(0, 5000)),
        "end": st.one_of(st.just(np.nan), st.floats(0, 5000)),
        "title": st.sampled_from([None, "", "The budget"]),
    }
)
budgets = st.one_of(
    st.just({}),
    st.fixed_dictionaries({"ratio": st.floats(0.01, 1)}),
    st.fixed_dictionaries({"words": st.integers(1, 40)}),
    st.fixed_dictionaries({"sentences": st.integers(1, 5)}),
)


@st.composite
def tables(draw):
    table = pd.DataFrame(draw(st.lists(rows, min_size=1, max_size=25)))
    table["modality"] = table["conversation"].map({"a": "email", "b": "meeting", "c": "email"})
    return table.set_axis([number % 4 for number in range(len(table))])


@given(tables(), budgets)
def test_every_conversation_gets_a_summary_within_its_budget(table, budget):
    result = summarize(table, **budget)
    assert result.index.equals(table.index)
    assert result["text"].tolist() == table["text"].fillna("").tolist()
    assert result["score"].between(0, 1).all()
    assert select(result, **budget)["selected"].tolist() == result["selected"].tolist()
    for _, part in result.groupby("conversation"):
        words, selected = word_counts(part["text"]), part["selected"].to_numpy()
        assert selected.any() == words.any()
        assert words[selected].all()
        assert selected.sum() <= budget.get("sentences", np.inf)
        assert words[selected].sum() <= budget.get("words", np.inf) or selected.sum() == 1
        assert words[selected].sum() <= budget.get("ratio", 1) * words.sum() + 1e-6 or selected.sum() == 1
        alone = selected & (part["needs"] == 0).to_numpy()  # one word can answer two questions
        alone[(np.arange(len(part)) - part["needs"].to_numpy())[selected & ~alone]] = False
        assert not part["text"][alone].duplicated().any()


@given(tables(), budgets)
def test_a_conversation_does_not_depend_on_the_others(table, budget):
    here = (table["conversation"] == table["conversation"].iloc[-1]).to_numpy()
    together, alone = summarize(table, **budget)[here], summarize(table[here], **budget)
    np.testing.assert_allclose(together["score"], alone["score"], atol=2e-6)
    assert together["selected"].tolist() == alone["selected"].tolist()


@given(tables())
def test_any_table_can_be_explained(table):
    reasons = explain(table)
    assert reasons.index.equals(table.index)
    assert (reasons[table["text"].fillna("").str.strip().eq("").to_numpy()] == "").all()


@pytest.fixture(scope="module", params=["bc3", "ami"])
def sample(request):
    return corpora.load(request.param, "sample")


def test_the_shipped_model_beats_length_on_text_it_never_saw(sample):
    own = sample[~sample["text"].str.startswith(">")]
    length = auroc(own["label"], word_counts(own["text"]))
    assert auroc(own["label"], summarize(own)["score"]) > length + 0.02
    assert auroc(own["label"], summarize(own[["conversation", "text", "modality"]])["score"]) > length


def test_labels_are_kept_and_never_read(sample):
    scrambled = sample.assign(label="spam", votes="many", annotator_1=1)
    result = summarize(scrambled)
    assert result["score"].equals(summarize(sample)["score"])
    assert (result["label"] == "spam").all()
    assert "score" not in scrambled


def test_capitals_change_nothing(sample):
    shouted = summarize(sample.assign(text=sample["text"].str.upper()))
    assert shouted[["score", "selected"]].equals(summarize(sample)[["score", "selected"]])


def test_batches_change_nothing(sample, monkeypatch):
    whole = summarize(sample)
    monkeypatch.setattr(scoring, "_BATCH_ROWS", 30)
    pd.testing.assert_frame_equal(summarize(sample), whole, atol=2e-6)


def test_modality_chooses_the_scorer(sample):
    as_mail, as_meeting = (summarize(sample, modality=kind) for kind in ("email", "meeting"))
    assert set(as_mail["modality"]) == {"email"}
    assert np.abs(as_mail["score"] - as_meeting["score"]).mean() > 0.01


def test_a_quotation_is_selected_only_if_there_is_nothing_else():
    quotes = ["> The auditors will visit the plant on the third of May.", "> Thanks."]
    assert summarize(pd.DataFrame({"text": [*quotes, "OK"]}))["selected"].tolist() == [False, False, True]
    assert summarize(pd.DataFrame({"text": quotes}))["selected"].tolist() == [True, False]


def test_another_script_gets_its_full_sentence():
    said = ["Привет всем!", "Мы решили перенести запуск продукта на первую неделю марта.", "Хорошо.", "Да."]
    assert summarize(pd.DataFrame({"text": said}))["selected"].tolist() == [False, True, False, False]


def test_an_empty_table_comes_back_empty():
    empty = pd.DataFrame({"text": []})
    assert summarize(empty)["selected"].dtype == bool
    assert explain(empty).empty


@pytest.mark.parametrize(
    ("table", "options", "cause"),
    [
        ("thread.eml", {}, "DataFrame"),
        (pd.DataFrame({"words": ["a"]}), {}, "'text'"),
        (pd.DataFrame({"text": ["a"]}), {"modality": "chat"}, "modality"),
        (pd.DataFrame({"text": ["a"]}), {"model": 3}, "model"),
    ],
)
def test_bad_input_is_refused(table, options, cause):
    with pytest.raises(InputError, match=cause):
        summarize(table, **options)


def test_summarizing_imports_no_training_library():
    code = (
        "import sys, pandas, convsum_lib as c; c.explain(c.summarize(pandas.DataFrame({'text': ['Go']})));"
        "print([name for name in ('sklearn', 'scipy', 'nltk', 'matplotlib') if name in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
