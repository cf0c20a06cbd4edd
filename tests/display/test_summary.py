import json
import re

import lxml.html
import mistune
import numpy as np
import pandas as pd
import pytest

from convsum_lib import InputError
from convsum_lib.display import page
from convsum_lib.display.summary import FORMATS, render

MEETING = pd.DataFrame(
    {
        "conversation": "Launch",
        "speaker": ["Ana", "Ben", "Ben", "Ana"],
        "start": [3, 65, 3700, 3723.9],
        "text": ["We ship on Friday.", "Good.", "Who pays the printer?", "Finance pays."],
        "topic": ["Dates", None, "Money", None],
        "score": [0.9, 0.1, 0.6, 0.75],
        "selected": [True, False, True, True],
    }
)
THREAD = MEETING.drop(columns="topic").assign(start=1709547300 + 86400 * np.array([0, 1, 1, 2]))
HOSTILE = "=1+1 <script>x</script> \x1b]0;x\x07\x9b2J\u202e *a* [b](c) ![d](e) `f` &lt; \\ #"


def test_a_meeting_is_listed_under_its_own_topics():
    assert render(MEETING).splitlines() == [
        "Launch",
        "======",
        "2 speakers; 62 minutes; 3 of 4 sentences, 91% of the words",
        "",
        "Dates",
        "  [0:03] Ana: We ship on Friday.",
        "",
        "Money",
        "  [1:01:40] Ben: Who pays the printer?",
        "  [1:02:03] Ana: Finance pays.",
    ]


def test_a_thread_is_listed_by_message():
    assert render(THREAD.iloc[:3], "markdown").split("\n\n") == [
        "# Launch",
        "*2 messages; 2 authors; 2024-03-04 to 2024-03-05; 2 of 3 sentences, 89% of the words*",
        "## Ana, 2024-03-04",
        "- We ship on Friday.",
        "## Ben, 2024-03-05",
        "- Who pays the printer?\n",
    ]


@pytest.mark.parametrize("topic", [[0, 0, 1, 1], np.nan])
def test_numbered_or_missing_topics_get_key_phrases(topic):
    rows = json.loads(render(MEETING.assign(topic=topic), "json"))
    assert "printer" in rows[2]["topic_heading"].lower()
    assert [row["text"] for row in rows] == MEETING.text.tolist()


def test_interleaved_conversations_with_any_index_come_apart():
    table = MEETING.assign(conversation=["a", "b", "a", "b"], selected=True).set_axis([7, 7, 2, 0])
    said = re.findall(r": (\w+)", render(table))
    assert said == ["We", "Who", "Good", "Finance"]


def test_explanations():
    assert "score" not in render(MEETING)
    assert re.findall(r"\(score ([\d.]+)(?:: \w.*)?\)", render(MEETING, explain=True)) == [
        "0.90",
        "0.60",
        "0.75",
    ]
    assert any(row["score_reason"] for row in json.loads(render(MEETING, "json", explain=True)))


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("table", [MEETING, THREAD], ids=["meeting", "thread"])
def test_users_text_stays_text(table, format):
    hostile = table.assign(**dict.fromkeys(["conversation", "title", "speaker", "text", "topic"], HOSTILE))
    output = render(hostile, format, explain=True)
    assert not re.search("[\x1b\x07\x9b\u202e]", output)
    if format in ("markdown", "html"):
        tree = lxml.html.fromstring(mistune.html(output) if format == "markdown" else output)
        assert not tree.xpath(
            "//script[not(contains(., 'sessionStorage'))] | //img | //a[not(starts-with(@href, '#'))]"
        )
        assert r"=1+1 <script>x</script> \x1b]0;x\x07\x9b2J\u202e *a* [b](c) ![d](e) `f` &lt; \ #" in [
            element.text_content() for element in tree.iter("h1")
        ]
    if format == "json":
        assert json.loads(output)[0]["text"] == HOSTILE
    if format == "csv":
        assert '"=' not in output


def test_the_page_is_linked_paged_and_self_contained(monkeypatch):
    monkeypatch.setattr(page, "CONVERSATIONS_PER_PAGE", 2)
    monkeypatch.setattr(page, "SENTENCES_PER_PAGE", 3)
    html = render(pd.concat(MEETING.assign(conversation=name) for name in "abc"), "html")
    tree = lxml.html.fromstring(html)
    ids = tree.xpath("//@id")
    assert len(ids) == len(set(ids)) and {"p2", "c3-p2"} <= set(ids) and "p3" not in ids
    assert {link.removeprefix("#") for link in tree.xpath("//@href")} <= set(ids)
    assert not re.search(r"src=|url\(|@import|<link", html)
    for link in tree.xpath("//section//a"):
        assert tree.get_element_by_id(link.get("href")[1:]).findtext(".//mark") == link.text
    first = tree.get_element_by_id("c1")
    assert [summary.text_content() for summary in first.xpath(".//div/details/summary")] == list(MEETING.text)
    assert first.xpath(".//p[@class='why']/b/text()") == [f"Score {score:.2f}" for score in MEETING.score]


def test_refusals():
    with pytest.raises(InputError, match="not 'pdf'"):
        render(MEETING, "pdf")
    with pytest.raises(InputError, match="summarize"):
        render(MEETING[["text"]])
