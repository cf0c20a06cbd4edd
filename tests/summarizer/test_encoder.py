import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from convsum_lib import InputError, adapt, corpora, summarize
from convsum_lib.cli import main
from convsum_lib.conversations import complete
from convsum_lib.evaluation.ranking import auroc
from convsum_lib.model_file import load_model, save_model
from convsum_lib.summarizer import load, model, select
from convsum_lib.summarizer.held_out import TEST_SERIES, unread
from convsum_lib.summarizer.scoring import rate
from convsum_lib.summarizer.system import Trained, training_table
from convsum_lib.summarizer.windows import OPENING, WINDOW, Windows, WordPieces


@pytest.fixture(scope="module")
def threads():
    table = corpora.load("bc3", "sample")
    return table[table["conversation"].isin(table["conversation"].unique()[:4])]


@pytest.fixture(scope="module")
def pieces():
    return WordPieces(load("encoder")["email"].encoder.vocabulary)


def test_word_pieces_are_berts(pieces):
    """The numbers are those of `bert-base-uncased`."""
    assert pieces.split("Hello, WORLD! Unaffable naïve") == [7592, 1010, 2088, 999, 14477, 20961, 3468, 15743]
    assert pieces.numbers["[SEP]"] not in pieces.split("[SEP]")
    assert pieces.split("x" * 101) == [pieces.numbers["[UNK]"]]


def test_stored_encoders_get_the_input_that_they_learned_from(pieces):
    table = pd.DataFrame(
        {"text": ["Ship it?", "Yes.", "Today."], "speaker": list("ABB"), "modality": "email"}
    )
    names = list(pieces.numbers)
    said = " ".join(names[piece] for piece in Windows(complete(table), pieces).ids(range(3)))
    assert said == "[CLS] email [SEP] # ship it ? [SEP] - yes . [SEP] today ."


@pytest.mark.parametrize("seed", [None, 0, 1])
def test_windows_hold_each_sentence_once_and_stay_in_their_conversation(threads, pieces, seed):
    table = complete(threads.assign(text=threads["text"].mask(threads.index % 9 == 0, "on " * 200)))
    windows = Windows(table, pieces)
    every = list(windows.cut(None if seed is None else np.random.default_rng(seed)))
    assert [row for rows in every for row in rows] == list(range(len(table)))
    assert all(table["conversation"].iloc[rows].nunique() == 1 for rows in every)
    assert WINDOW / 2 < max(len(windows.ids(rows)) for rows in every) <= WINDOW + OPENING


def test_a_long_meeting_is_read_only_where_it_promises():
    table = complete(pd.DataFrame({"text": ["We went over the figures for the quarter once more."] * 1_000}))
    promise = np.isin(table.index, [3, 998]).astype(float)
    rows = load("encoder")["meeting"].encoder.read(table, promise).rows
    assert {3, 998} <= set(rows) and len(rows) < 0.6 * len(table)


def test_the_encoder_tells_a_task_from_idle_talk_in_like_words():
    said = [
        "Okay, so the next item is the supplier contract.",
        "I'll just pull up my slides, give me a second.",
        "The price went up by a tenth, which nobody expected.",
        "I'll chase their sales people and get us a revised quote.",
    ]
    action = rate(pd.DataFrame({"text": said, "speaker": "Ann", "modality": "meeting"}), "encoder")["action"]
    assert action[3] > 0.5 and action[1] < 0.1


def test_other_languages_are_left_to_the_first_stage(threads):
    said = [
        "Können wir den Termin für die Abnahme auf den kommenden Freitag verschieben?",
        "Der Lieferant hat leider noch keine verbindliche Zusage für die Ersatzteile gegeben.",
        "Ich schicke euch morgen früh den neuen Plan und rufe danach beim Kunden an.",
    ]
    table = pd.concat([threads, pd.DataFrame({"text": said, "conversation": "de"})], ignore_index=True)
    same = rate(table)["picked"] == rate(table, "encoder")["picked"]
    assert same.groupby(table["conversation"]).all().pipe(lambda all_: list(all_.index[all_])) == ["de"]


def test_select_repeats_the_summary_with_the_encoders_links(threads):
    summary, first_stage = summarize(threads, ratio=0.3, model="encoder"), summarize(threads)
    assert (summary["needs"] > 0).sum() > (first_stage["needs"] > 0).sum()
    assert select(summary, ratio=0.3)["selected"].equals(summary["selected"])


def test_a_saved_model_carries_its_own_encoder(threads, tmp_path, monkeypatch):
    expected = rate(threads, "encoder")
    model.save(load("encoder"), tmp_path / "own.model")
    monkeypatch.setattr(model, "_shipped_encoder", None)
    own = load(tmp_path / "own.model")
    assert rate(threads, pickle.loads(pickle.dumps(own))).equals(expected)

    stored = load_model(tmp_path / "own.model", "summarizer")
    save_model(replace(stored, graphs={}), tmp_path / "own.model")
    with pytest.raises(InputError, match="damaged"):
        load(tmp_path / "own.model")


def test_the_word_encoder_names_it_unless_a_file_has_that_name(threads, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    threads.to_csv("threads.csv", index=False)
    assert main(["summarize", "threads.csv", "--model", "encoder", "--format", "csv"]) == 0
    assert f",{rate(threads, 'encoder')['score'].max()}," in capsys.readouterr().out
    assert main(["adapt", "threads.csv", "--out", "encoder"]) == 0
    assert load("encoder")["email"].encoder is None


def test_a_taste_is_learned_on_top_of_the_encoder(threads, tmp_path):
    table = threads.assign(label=(threads["text"].str.len() < 40) * 1).query("not quoted")
    report = adapt(table.drop(columns="votes"), tmp_path / "own.model", encoder=True)
    own, shipped = rate(table, tmp_path / "own.model"), rate(table, "encoder")
    assert report.helped and own["action"].equals(shipped["action"])
    assert auroc(table["label"], own["score"]) > auroc(table["label"], shipped["score"]) + 0.2


def test_a_trained_design_runs_the_encoder_only_where_it_is_told(threads):
    first = threads["conversation"].iloc[0]
    found = Trained(encoded=[first], networks=1).fit(threads).score(threads)
    assert set(threads["conversation"][found[""] != found["-encoder"]]) == {first}


@pytest.mark.corpora
def test_every_test_set_is_kept_from_the_encoder():
    table = training_table(["bc3", "ami", "icsi", "calls"])
    read = set(table["conversation"][~unread(table)])
    tests = {f"{name}/{one}" for name in ("bc3", "ami", "icsi") for one in corpora.test_set(name)}
    tests |= {name for name in table["conversation"].unique() if name.split("/")[1] in TEST_SERIES}
    assert len(tests) == 40 + 20 + 6 + 35 and len(read) > 150 and not read & tests


def test_fine_tuning_learns_and_survives_int8(pieces, tmp_path, monkeypatch):
    transformers = pytest.importorskip("transformers")
    from convsum_lib.summarizer.fine_tuning import fine_tune

    monkeypatch.setattr("convsum_lib.summarizer.fine_tuning._RATE", 0.003)  # it starts from random weights
    size = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 64}
    transformers.BertModel(transformers.BertConfig(**size)).save_pretrained(tmp_path)
    (tmp_path / "vocab.txt").write_text("\n".join(pieces.numbers), "utf-8")
    table = training_table(["bc3"], "sample")
    reading = fine_tune(table, 40, pretrained=str(tmp_path)).read(table, np.zeros(len(table)))
    odds = pd.Series(reading.odds[:, 1], reading.rows).groupby(table["picked"]).mean()
    assert odds[1] > odds[0] + 0.3
