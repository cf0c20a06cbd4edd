import pandas as pd

from convsum_lib import corpora
from convsum_lib.display.meeting_results import percent_table, versus
from convsum_lib.display.meeting_timeline import beside_reference, hmm_widget
from convsum_lib.parameters.meetings import MeetingSettings

RESULTS = pd.DataFrame(
    {
        "system": ["initial"] * 3 + ["random"] * 3,
        "features": "none",
        "meeting": list("abcabc"),
        "strict_recall": [0.2, 0.3, 0.4, 0.1, 0.21, 0.29],
        "rouge2": [0.2, 0.3, 0.4, 0.3, 0.1, 0.35],
    }
)
PICKS = corpora.load("icsi", "sample").assign(
    posterior=0.1, initial=False, svm=False, reference=lambda table: table.label == 1, **{"svm+hmm": False}
)


def test_a_cell_holds_the_mean_its_margin_and_the_paper_s_figure():
    cells = percent_table(RESULTS, ["strict_recall", "rouge2"]).loc["initial", "none"]
    assert [cell.split() for cell in cells] == [["30.0", "±", "24.8", "[48.2]"], ["30.0", "±", "24.8"]]


def test_a_verdict_pairs_the_meetings():
    initial, random = ("initial", "none"), ("random", "none")
    assert versus(RESULTS, "strict_recall", initial, random) == "**higher** (30.0 against 20.0)"
    assert versus(RESULTS, "strict_recall", random, initial).startswith("**lower**")
    assert versus(RESULTS, "rouge2", initial, random).startswith("**not clearly different**")


def test_a_summary_beside_its_reference_shows_only_picks_and_keeps_markup_as_text():
    page = beside_reference(PICKS.head(5).assign(text="<b>bold</b>")).to_html()
    assert page.count("&lt;b&gt;bold") == page.count("●") == 1


def test_the_widget_decodes_again_within_the_chosen_coverage():
    controls, readout, image = hmm_widget(PICKS, MeetingSettings()).children
    before = image.value
    controls.children[2].value = (0.5, 0.52)
    assert 49 < float(readout.value.split("% of the time")[0].split()[-1]) <= 52
    assert image.value != before
