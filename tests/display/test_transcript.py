import pandas as pd

from convsum_lib.display.transcript import transcript_html


def test_a_transcript_is_shaded_by_value_and_escaped():
    rows = pd.DataFrame({"speaker": "<i>A", "turn": [0, 0, 1], "text": ["<script>", "$1 or $2", "x"]})
    page = transcript_html(rows, [1, 3, float("nan")], ["<b>", "", ""])
    assert not any(markup in page for markup in ("<script>", "<i>", "<b>", "$1"))
    assert page.count("&lt;i&gt;A") == 2
    assert [cell[7:9] for cell in page.split("background:")[1:]] == ["00", "96", "00"]
