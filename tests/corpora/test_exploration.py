import ipywidgets as widgets
import pandas as pd
import pytest

from convsum_lib import corpora
from convsum_lib.display.exploration import corpus_browser
from convsum_lib.display.transcript import transcript_html
from convsum_lib.experiments import exploration

THREADS = pd.DataFrame(
    {
        "conversation": list("pppqqq"),
        "speaker": list("AABCCC"),
        "turn": [0, 0, 1, 0, 0, 0],
        "text": ["Hi", "Ship it now", "> Ship it now today", "No", "We wait a week", "Ann"],
        "label": [0, 1, 0, 0, 1, 1],
    }
)


def test_describe():
    row = exploration.describe({"c": THREADS}).iloc[0]
    assert row.iloc[1:].tolist() == pytest.approx([2, 2, 6, 3, 1.5, 2, 0.5, 1 / 6])


def test_agreement_is_cohens_kappa():
    picks = {"annotator_1": [1, 1] + [0] * 8, "annotator_2": [1, 0, 1] + [0] * 7}
    row = exploration.agreement(pd.DataFrame(picks).assign(conversation="p")).iloc[0]
    assert (row["alike"], row["kappa"]) == pytest.approx((0.8, 0.375))


def test_pick_rates_average_over_conversations():
    rates = exploration.pick_rates(THREADS, exploration.length_band(THREADS)).set_index("band")["mean"]
    assert rates.to_dict() == {"1-2": 0.25, "3-4": 1, "5-8": 0}
    assert list(exploration.position_band(THREADS)) == ["first", "second", "fourth"] * 2


def test_rules():
    scores = exploration.rule_scores({"c": THREADS}, seed=0).set_index("rule")["mean"]
    assert scores.to_dict() == {"earlier is better": 0.25, "length": 0.625, "length, quotations last": 0.875}


def test_a_transcript_is_shaded_by_value_and_escaped():
    rows = THREADS.head(3).assign(speaker="<i>A", text=["<script>", "$1 or $2", "x"])
    page = transcript_html(rows, [1, 3, float("nan")], ["<b>", "", ""])
    assert not any(markup in page for markup in ("<script>", "<i>", "<b>", "$1"))
    assert page.count("&lt;i&gt;A") == 2
    assert [cell[7:9] for cell in page.split("background:")[1:]] == ["00", "96", "00"]


def test_the_browser_follows_its_controls():
    tables = {name: corpora.load(name, "sample") for name in ("bc3", "ami")}
    controls, readout, page = corpus_browser(tables).children
    corpus, conversation, only_picks = controls.children
    assert isinstance(corpus, widgets.Dropdown) and "●●○" in page.value
    corpus.value = "ami"
    conversation.value = "speech-lab"
    only_picks.value = True
    positives = tables["ami"].query("conversation == 'speech-lab'")["label"].sum()
    assert page.value.count("<tr") == page.value.count("●") == positives
    assert f"{positives} are positive" in readout.value
