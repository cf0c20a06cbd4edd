import pandas as pd

from convsum_lib.display.learning_curves import labelled_threads


def test_the_slider_names_the_best_method_at_its_size():
    points = pd.DataFrame({"features": "f", "method": list("abab"), "labelled": ["0", "0", "all", "all"]})
    for column in ("auroc", "low", "high"):
        points[column] = points[f"{column}_unquoted"] = [0.7, 0.6, 0.8, 0.9]
    controls, readout, _ = labelled_threads(points, rule=0.75).children
    assert "b (f): auROC 0.900" in readout.value
    controls.children[0].value = "0"
    assert "a (f): auROC 0.700" in readout.value
