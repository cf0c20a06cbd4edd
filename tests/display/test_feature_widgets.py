import pandas as pd

from convsum_lib.conversations import complete
from convsum_lib.display.features import feature_browser
from convsum_lib.display.learning_curves import labelled_threads


def test_the_browser_follows_the_feature_and_keeps_text_as_text():
    table = pd.DataFrame({"text": ["We ship on Friday.", "<b>Good"], "speaker": ["A", "B"], "label": [1, 0]})
    controls, readout, transcript = feature_browser(complete(table)).children
    assert "SLEN runs from 0.50 to 1.00" in readout.value
    assert "auROC 1.00" in readout.value
    controls.children[0].value = "CLOC"
    assert "auROC 0.00" in readout.value
    assert "0.00 ★" in transcript.value
    assert "<b>" not in transcript.value


def test_the_slider_names_the_best_method_at_its_size():
    points = pd.DataFrame({"features": "f", "method": list("abab"), "labelled": ["0", "0", "all", "all"]})
    for column in ("auroc", "low", "high"):
        points[column] = points[f"{column}_unquoted"] = [0.7, 0.6, 0.8, 0.9]
    controls, readout, _ = labelled_threads(points, rule=0.75).children
    assert "b (f): auROC 0.900" in readout.value
    controls.children[0].value = "0"
    assert "a (f): auROC 0.700" in readout.value
