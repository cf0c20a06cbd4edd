"""Summaries that lead with outcomes, and digests that open with an index."""

import base64
import hashlib
import re
import tracemalloc

import lxml.html
import mistune
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from convsum_lib.conversations import complete
from convsum_lib.display import digest, page
from convsum_lib.display.layout import sections
from convsum_lib.display.outline import outlines
from convsum_lib.display.summary import render, stream

READABLE = ["text", "markdown", "html"]
MARCH_4, DAY = 1709547300, 86400


def said(*rows, **columns):
    table = pd.DataFrame(rows, columns=["speaker", "text", "role", "needs"])
    return table.assign(**{"conversation": "Fair", "score": 0.5, "selected": True} | columns)


MEETING = said(
    ("Ana", "The hall holds ninety.", "point", 0),
    ("Ana", "Shall we open at ten?", "", 0),
    ("Cy", "Who insures the stalls?", "question", 0),
    ("Ben", "Yes, agreed.", "decision", 2),
    ("Ben", "I'll print the map by Friday.", "action", 0),
    ("Cy", "Please send me your receipts.", "request", 0),
    ("Cy", "Last year made a loss.", "", 0),
    start=range(0, 70, 10),
    topic=["Hall"] * 5 + ["Money"] * 2,
    owner=["", "", "", "", "Ben", "", ""],
    due=[None, None, None, None, "by Friday", None, None],
)
THREAD = said(
    ("Ana", "May I order a tent?", "request", 0),
    ("Ben", "Approved.", "decision", 1),
    ("Ana", "It comes in green.", "", 0),
    start=[MARCH_4, MARCH_4 + 30 * DAY, MARCH_4 + 31 * DAY],
)


def body(table, format="text"):
    return render(table, format).splitlines()[4:]


def as_page(table, format):
    output = render(table, format)
    return lxml.html.fromstring(mistune.html(output) if format == "markdown" else output)


def test_outcomes_lead_and_the_rest_follows_under_its_topics():
    assert body(MEETING) == [
        "Asked",
        "  [0:50] Cy: Please send me your receipts.",
        "",
        "Decided",
        "  [0:10] Ana: Shall we open at ten?",
        "    ↳ [0:30] Ben: Yes, agreed.",
        "",
        "To do",
        "  [0:40] Ben: I'll print the map by Friday.",
        "      (owner: Ben; due: by Friday)",
        "",
        "Still open",
        "  [0:20] Cy: Who insures the stalls?",
        "",
        "Also said",
        "  Hall",
        "    [0:00] Ana: The hall holds ninety.",
        "",
        "  Money",
        "    [1:00] Cy: Last year made a loss.",
    ]


@pytest.mark.parametrize("format", ["markdown", "html"])
def test_every_format_has_the_same_order(format):
    tree = as_page(MEETING, format)
    tree = tree.find(".//section") if format == "html" else tree
    headings = ["Asked", "Decided", "To do", "Still open", "Also said", "Hall", "Money"]
    assert [heading.text for heading in tree.iter("h2", "h3")] == headings
    text = tree.text_content()
    assert MEETING.text.map(text.index).argsort().tolist() == [5, 1, 3, 4, 2, 0, 6]
    assert "owner: Ben; due: by Friday" in text
    (reply,) = tree.xpath(".//li//li[contains(., '↳')] | .//div[contains(@class, 'reply')]")
    assert all(part in reply.text_content() for part in ("Ben", "0:30", "Yes, agreed."))


def test_a_short_thread_stays_light_and_an_old_line_shows_its_date():
    assert body(THREAD) == [
        "Decided",
        "  [2024-03-04] Ana: May I order a tent?",
        "    ↳ [2024-04-03] Ben: Approved.",
        "",
        "Also said",
        "  [2024-04-04] Ana: It comes in green.",
    ]
    assert as_page(THREAD, "html").xpath("//section//time/text()") == [
        "2024-03-04",
        "2024-04-03",
        "2024-04-04",
    ]


def test_an_exchange_with_several_outcomes_names_each():
    table = said(
        ("Ana", "Can we hire a band?", "request", 0),
        ("Ben", "Yes.", "decision", 1),
        ("Cy", "I'll ring one.", "action", 2),
        ("Di", "But which?", "question", 2),
    )
    assert body(table) == [
        "Decided and to do",
        "  Ana: Can we hire a band?",
        "    ↳ Ben: Yes.",
        "        (decided)",
        "      ↳ Di: But which?",
        "          (still open)",
        "    ↳ Cy: I'll ring one.",
        "        (to do)",
    ]


def test_a_refusal_stays_with_what_it_refuses():
    table = said(("Ana", "We go by train.", "decision", 0), ("Cy", "Hm.", "", 0), ("Ben", "No.", "", 2))
    assert body(table)[:3] == ["Decided", "  Ana: We go by train.", "    ↳ Ben: No."]


def test_a_reply_among_the_rest_says_which_line_it_answers():
    table = said(
        ("Ana", "Is the side door of the old hall wide enough for a piano?", "", 0),
        ("Cy", "Is parking free?", "", 0),
        ("Ben", "Yes.", "", 1),
        ("Di", "No.", "", 3),
        topic="Hall",
    )
    assert body(table)[-3:] == [
        "  Ben: Yes.",
        "  Di: No.",
        "      (in reply to “Is the side door of the old hall wide…”)",
    ]


@pytest.mark.parametrize("format", READABLE)
@pytest.mark.parametrize("role", ["", "point", "chair", None, 3])
def test_without_outcomes_there_is_no_word_of_them(role, format):
    for table in (MEETING, THREAD):
        plain = table.drop(columns=["role", "needs", "owner", "due"], errors="ignore")
        odd = plain.assign(role=role, owner="Zed", needs=["x", -1, 99, None, "", 0, 0][: len(plain)])
        assert list(stream([complete(odd)], format, False)) == list(stream([complete(plain)], format, False))


ROLES = st.sampled_from(["", "point", "request", "decision", "action", "question"])


@given(st.lists(st.tuples(ROLES, st.integers(0, 4), st.booleans()), min_size=1, max_size=12), st.booleans())
def test_each_selected_line_appears_once_and_under_the_line_it_needs(rows, is_mail):
    table = said(
        *(("Ana", "Word.", role, needs) for role, needs, _ in rows), selected=[row[2] for row in rows]
    )
    table = table.assign(turn=range(len(rows)), modality="email" if is_mail else "meeting")
    (outline,) = outlines(table, everything=False)
    chosen, seen = [sentence.number for sentence in outline.summary], []
    for _, lines, kind in sections(outline):
        numbers = [line.sentence.number for line in lines]
        assert kind == "role" or (numbers == sorted(numbers) and not any(s.role for s, *_ in lines))
        for place, line in enumerate(lines):
            if kind == "role" and line.sentence.needed in chosen:
                assert line.depth and line.sentence.needed in numbers[:place]
        seen += numbers
    assert sorted(seen) == chosen


@pytest.mark.parametrize("format", READABLE)
def test_owners_dues_code_and_the_index_stay_text(format):
    marked = "<img src=x> *a* [b](c)\x1b[2J\u202e\n# d"
    table = MEETING.assign(owner=marked, due=marked, title=marked, prose=MEETING.role != "point")
    table.loc[0, "text"] = marked
    table = pd.concat([table, table.assign(conversation="Other")])
    output, shown = render(table, format), r"<img src=x> *a* [b](c)\x1b[2J\u202e # d"
    assert not re.search("[\x1b\u202e]", output)
    if format != "text":
        tree = as_page(table, format)
        assert not tree.xpath("//img | //a[@href and not(starts-with(@href, '#'))]")
        output = tree.text_content()
    assert f"owner: {shown}; due: {shown}" in output
    assert f"{shown} (Other)" in output[: output.index("Asked")]


def test_code_keeps_its_lines_in_the_transcript():
    table = said(("Ana", "It  fails:", "", 0), ("Ana", "  if a < b:\r\n\tgo()", "", 0), prose=[True, False])
    tree = as_page(table.assign(selected=[True, False]), "html")
    assert tree.xpath("//div[contains(@class, 'verbatim')]//summary/text()") == ["  if a < b:\n        go()"]
    assert tree.xpath("//summary/mark/text()") == ["It fails:"]


DIGEST = pd.concat(
    [
        THREAD.assign(conversation="Chat", role=["request", "", "point"]),
        THREAD.assign(conversation="Tent"),
        THREAD.assign(conversation="Unchosen", selected=[False, False, True]),
        MEETING.assign(modality="meeting"),
    ]
).fillna({"modality": "email"})


def test_a_digest_opens_with_an_index_that_outcomes_lead():
    lines = render(DIGEST).splitlines()
    assert lines[:8] == [
        "4 conversations",
        "===============",
        "  2. Tent (2024-03-04 to 2024-04-04): 1 decision",
        "  4. Fair (60 seconds): 1 decision, 1 action, 1 open question",
        "  1. Chat (2024-03-04 to 2024-04-04)",
        "  3. Unchosen (2024-03-04 to 2024-04-04)",
        "",
        "1. Chat",
    ]
    assert [line for line in lines if re.match(r"\d\. ", line)][1:] == ["2. Tent", "3. Unchosen", "4. Fair"]
    assert render(DIGEST.drop(columns="role")).startswith("Chat\n====\n")


@pytest.mark.parametrize("format", ["markdown", "html"])
def test_the_index_links_to_each_conversation(format):
    tree = as_page(DIGEST, format)
    links = tree.xpath("//a[@href]")[:4]
    assert [link.text.split()[-1] for link in links] == ["Tent", "Fair", "Chat", "Unchosen"]
    for link in links:
        (title,) = tree.xpath("//*[@id=$id]//h1 | //h1[a/@id=$id]", id=link.get("href")[1:])
        assert title.text_content() == link.text


@pytest.mark.parametrize("format", READABLE)
def test_a_digests_bodies_are_not_held_in_memory(format, monkeypatch):
    monkeypatch.setattr(digest, "_PIECE", 10_000)
    monkeypatch.setattr(page, "CONVERSATIONS_PER_PAGE", 2)
    table = complete(THREAD.assign(text="é" * 10_000))
    list(stream([table], format, False))  # so that imports are not counted
    tracemalloc.start()
    try:
        size = sum(map(len, stream([table] * 60, format, False)))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert size > 60 * 30_000 and peak < size / 2


def test_the_only_script_is_the_one_that_the_policy_names():
    tree = as_page(THREAD, "html")
    (script,) = tree.xpath("//script/text()")
    pin = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{pin}'"
    assert tree.xpath("//meta[@http-equiv]/@content") == [policy]
