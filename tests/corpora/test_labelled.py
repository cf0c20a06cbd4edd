import pandas as pd
import pytest

from convsum_lib import corpora
from convsum_lib.corpora import labelled
from convsum_lib.corpora.calls import find_sources
from convsum_lib.files import bundled

FILES = sorted((bundled("data") / "labels").glob("*.csv"))


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_the_labels_hold_no_text(path):
    labels = pd.read_csv(path, dtype=str, keep_default_na=False)
    assert labels["hash"].str.fullmatch("[0-9a-f]{8}").all()
    assert labels["owner"].str.fullmatch("|speaker|group|[0-9a-f]{8}").all()
    assert set(labels["role"]) <= {"", "request", "decision", "action", "question", "point"}


@pytest.mark.corpora
@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_the_picks_find_their_sentences(path):
    picks = pd.read_csv(path).query("reading == 1")["role"].count()
    assert 0.98 * picks <= labelled.model_labelled(path.stem)["picked"].sum() <= picks


def test_a_pick_follows_its_sentence_when_the_rows_have_moved(tmp_path, monkeypatch):
    texts = ["New.", "Agreed.", "Ship on Friday?", "Hm.", "Agreed!"]
    monkeypatch.setattr(corpora, "load", lambda name: pd.DataFrame({"conversation": "c", "text": texts}))
    monkeypatch.setattr(labelled, "bundled", lambda name: tmp_path)
    (tmp_path / "labels").mkdir()
    rows = ["reading,conversation,position,hash,role,essential,needs,owner"]
    rows += [
        f"1,c,1,{labelled.sentence_hash(texts[2])},,0,,",
        f"1,c,3,{labelled.sentence_hash('agreed')},decision,1,1,",
    ]
    (tmp_path / "labels" / "mine.csv").write_text("\n".join(rows), encoding="utf-8")
    table = labelled.model_labelled("mine")
    assert table["role"].tolist() == ["", "", "", "", "decision"]
    assert table["needs"].tolist() == [0, 0, 0, 0, 2]


def test_written_picks_need_sentences_of_their_own_conversation():
    table = labelled.written()
    assert table["conversation"].nunique() == 618
    assert (table["needs"] <= table.groupby("conversation").cumcount()).all()


def test_a_source_is_near_its_item_and_shares_its_rarer_stems():
    said = {
        0: "We should rename the staging cluster.",
        100: "So the plan is this.",
        110: "We will rename the staging cluster tonight.",
        120: "The cluster is slow.",
        130: "Is the plan fine?",
        200: "Yes, rename the staging cluster.",
    }
    call = pd.DataFrame({"start": list(said), "text": list(said.values())})
    items = pd.DataFrame(
        {"role": ["decision", "action"], "text": ["Renaming the staging cluster", "Buy milk"], "start": 105}
    )
    assert find_sources(call, items).tolist() == ["", "", "decision0", "", "", ""]


@pytest.mark.corpora
def test_the_new_corpora_have_their_counts_and_w3c_has_no_thread_of_bc3():
    calls, w3c, bc3 = map(corpora.load, ["calls", "w3c", "bc3"])
    assert (calls["conversation"].nunique(), calls["group"].nunique()) == (95, 15)
    assert corpora.load("committees")["label"].sum() == 3_052
    shared = w3c[w3c["text"].isin(bc3["text"][bc3["text"].str.len() > 50])]
    assert w3c["conversation"].nunique() == 507
    assert shared["conversation"].value_counts().max() <= 2  # a signature
