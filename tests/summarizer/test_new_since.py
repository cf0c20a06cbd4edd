import json
from datetime import date

import pandas as pd
import pytest

from convsum_lib import InputError, read, summarize
from convsum_lib.cli import main

MAIL = [
    ("Ann", 1, "Forklift", "May I order a second forklift for the depot? The old one leaks oil every day."),
    ("Ben", 9, "Re: Forklift", "Approved."),
    ("Cy", 2, "Canteen", "The canteen will be closed for painting."),
]


@pytest.fixture
def mailbox(tmp_path):
    path = tmp_path / "work.mbox"
    path.write_text(
        "".join(
            f"From x Mon Jan  1 00:00:00 2024\nFrom: {name} <{name}@example.org>\nSubject: {subject}\n"
            f"Date: {day} Mar 2024 10:00:00 +0000\nMessage-ID: <{day}@example.org>\n"
            f"{'In-Reply-To: <1@example.org>' if day == 9 else 'X-New: 1'}\n\n{body}\n\n"
            for name, day, subject, body in MAIL
        )
    )
    return path


@pytest.mark.parametrize("since", ["2024-03-09", date(2024, 3, 5)])
def test_an_older_line_comes_only_where_a_new_one_needs_it(mailbox, since):
    table = read(mailbox)
    result = summarize(table, new_since=since)
    assert result["text"][result["selected"]].str[:9].tolist() == ["May I ord", "Approved."]
    assert result["score"].equals(summarize(table)["score"])


def test_the_budget_follows_the_new_part():
    texts = [" ".join(f"w{row}x{word}" for word in range(10)) for row in range(100)]
    table = pd.DataFrame({"text": texts, "start": [1.6e9] * 90 + [1.8e9] * 10})
    for budget, count in [({"ratio": 0.3}, 3), ({}, 4)]:
        selected = summarize(table, new_since="2024-01-01", **budget)["selected"]
        assert (selected[:90].sum(), selected.sum()) == (0, count)


def test_an_undated_message_before_an_old_one_is_old():
    table = pd.DataFrame({"text": ["The gate is stuck.", "The van is sold."], "start": [None, 1.6e9]})
    assert not summarize(table.assign(turn=[0, 1]), new_since="2024-01-01")["selected"].any()


def test_the_command_leaves_out_conversations_with_nothing_new(mailbox, capsys):
    assert main(["summarize", str(mailbox), "--new-since", "2024-03-05", "--format", "json"]) == 0
    assert {row["title"] for row in json.loads(capsys.readouterr().out)} == {"Forklift"}
    assert main(["summarize", str(mailbox), "--new-since", "2024-04-01", "--since", "2024-01-01"]) == 0
    assert capsys.readouterr() == ("", "convsum: nothing new since 2024-04-01\n")


def test_undated_input_and_a_bad_date_are_refused(tmp_path, mailbox, capsys):
    (tmp_path / "call.vtt").write_text("WEBVTT\n\n00:01.000 --> 00:04.000\n<v Ann>We ship on Friday.\n")
    assert main(["summarize", str(tmp_path / "call.vtt"), str(mailbox), "--new-since", "2024-03-05"]) == 2
    printed = capsys.readouterr()
    assert "call.vtt: 'call' has no dates" in printed.err and "Approved." in printed.out
    with pytest.raises(InputError, match="new_since is 'soon'"):
        summarize(read(mailbox), new_since="soon")
