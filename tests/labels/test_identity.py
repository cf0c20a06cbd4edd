"""Ticks stay with their sentence, and different conversations stay apart, from real files to the labels."""

import pandas as pd
import pytest

from convsum_lib import read
from convsum_lib.labels import read_labels, reopen, save_labels

REQUEST = (
    "We need forty oak chairs for the reading room, delivered to the side door before the end of May. "
    "Please send us your price with tax and delivery. Tell us also how long the guarantee runs."
)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "labels.csv"


@pytest.fixture
def mailbox(tmp_path):
    def threads(*messages):
        """Read messages, each of them (id, id of its parent, author, day and time, text)."""
        text = ""
        for own, parent, author, sent, body in messages:
            day, time = sent.split()
            text += f"From x Mon Mar  4 09:00:00 2024\nFrom: {author} <{author.lower()}@example.org>\n"
            text += f"Date: {day} Mar 2024 {time} +0000\nMessage-ID: <{own}@example.org>\n"
            text += f"In-Reply-To: <{parent}@example.org>\nSubject: Re: " if parent else "Subject: "
            text += f"Chairs\n\n{body}\n\n"
        (tmp_path / "mail.mbox").write_text(text, encoding="utf-8")
        return [rows for _, rows in read(tmp_path / "mail.mbox").groupby("conversation", sort=False)]

    return threads


def talk(*lines, name="standup"):
    speakers, texts = zip(*(line.split(": ") for line in lines), strict=True)
    return pd.DataFrame({"conversation": name, "speaker": speakers, "text": texts, "label": 0})


def ticked(path, table):
    rows = reopen(path, table)
    return (rows["speaker"] + ": " + rows["text"])[rows["label"] == 1].tolist()


@pytest.mark.parametrize(
    "times", [["09:00:00"] * 3, ["09:00:00", "10:00:00", "11:00:00"], ["09:00:11", "09:01:40", "09:02:05"]]
)
@pytest.mark.parametrize("one_file", [True, False])
def test_one_request_to_three_suppliers_makes_three_conversations(path, mailbox, times, one_file):
    answers = {"Bo": "We can do it for 900.", "Cy": "We cannot do it.", "Di": "We cannot do it."}
    exchanges = [
        [(to, "", "Ann", f"4 {time}", REQUEST), (f"re{to}", to, to, "5 09:00:00", answer)]
        for (to, answer), time in zip(answers.items(), times, strict=True)
    ]
    threads = mailbox(*sum(exchanges, [])) if one_file else [mailbox(*some)[0] for some in exchanges]
    assert len(threads) == 3
    for number, thread in enumerate(threads):
        opened = reopen(path, thread)
        assert opened["text"].tolist() == thread["text"].tolist() and not opened["saved"].any()
        save_labels(path, opened.assign(label=0), {number: True}, done=True)
    assert [reopen(path, thread)["label"].argmax() for thread in threads] == [0, 1, 2]
    assert read_labels(path)["label"].sum() == 3


@pytest.mark.parametrize(("name", "later"), [("Chairs", 95), ("Chairs (the second)", 0)])
def test_an_unanswered_request_is_not_the_start_of_an_answered_one(path, name, later):
    answered = talk(f"Ann: {REQUEST}", "Bo: Yes.", name="Chairs").assign(start=[1.7e9 + 7, 1.8e9])
    save_labels(path, answered, {0: True})
    assert not ticked(path, talk(f"Ann: {REQUEST}", name=name).assign(start=1.7e9 + 7 + later))


@pytest.mark.parametrize("author", ["Bo", "Di"])
def test_a_tick_stays_with_its_message_when_an_earlier_one_says_the_same(path, mailbox, author):
    request, agreed = (1, "", "Ann", "4 09:00:00", REQUEST), (3, 1, "Di", "4 11:00:00", "Yes, I agree.")
    save_labels(path, mailbox(request, agreed)[0].assign(label=0), {3: True})
    (grown,) = mailbox(request, (2, 1, author, "4 10:00:00", "Yes, I agree."), agreed)
    assert reopen(path, grown)["label"].tolist() == [0, 0, 0, -1, 1]


@pytest.mark.parametrize("earlier", ["Bo: +1", "Di: -1", "Di: +1"])
def test_without_times_a_tick_stays_with_its_speaker_sign_and_place(path, earlier):
    opening, vote = f"Ann: {REQUEST}", ["Ann: Shall we order?", "Di: +1"]
    save_labels(path, talk(opening, *vote), {2: True})
    assert reopen(path, talk(opening, earlier, *vote))["label"].tolist() == [0, 0, 0, 1]


@pytest.mark.parametrize(
    ("monday", "tuesday"),
    [
        ("Bo: The build is red.", "Bo: I am off today."),
        ("Bo: +1", "Bo: -1"),
        ("Bo: I am off today.", "Cy: I am off today."),
        ("Bo: I am still fixing the login page.", "Bo: I am still fixing the search page."),
    ],
)
@pytest.mark.parametrize("closing", [[], ["Ann: Thanks, all."]])
def test_two_standups_with_one_name_and_opening_stay_apart(path, monday, tuesday, closing):
    opening = ["Ann: Good morning, everybody, and welcome to the stand-up.", f"Ann: {REQUEST}"]
    save_labels(path, talk(*opening, monday, *closing), {2: True}, done=True)
    second = save_labels(path, talk(*opening, tuesday, *closing), {0: True})
    assert len(second) == 3 + len(closing) and second["label"].sum() == 1
    assert read_labels(path).query("label == 1")["text"].tolist() == [monday.split(": ")[1]]


def test_a_short_thread_that_loses_its_first_message_keeps_its_ticks(path, mailbox):
    messages = [(1, "", "Ann", "4 09:00:00", "Lunch?"), (2, 1, "Bo", "5 09:00:00", "At noon.")]
    save_labels(path, mailbox(*messages)[0].assign(label=0), {1: True}, done=True)
    assert ticked(path, mailbox(messages[1])[0]) == ["Bo: At noon."]
    assert ticked(path, mailbox(messages[1], (3, 2, "Ann", "6 09:00:00", REQUEST))[0]) == ["Bo: At noon."]


def test_a_message_is_recognised_in_the_reply_that_quotes_it_in_local_time(path, mailbox):
    save_labels(path, mailbox((1, "", "Ann", "4 09:00:23", "Lunch?"))[0], {0: True})
    reply = "At noon.\n\nOn Mon, 4 Mar 2024 at 10:00, Ann <ann@example.org> wrote:\n> Lunch?"
    assert ticked(path, mailbox((2, 1, "Bo", "5 09:00:00", reply))[0]) == ["Ann: Lunch?"]


@pytest.mark.parametrize(
    "ending",
    [
        ["Bo: I will ring the joiner about the price tomorrow.", "Ann: Good."],
        ["Bo: I will ring the joiner.", "Bo: About the price."],
        ["Bo: I will ring the joinery about the price"],
    ],
)
def test_a_transcript_that_was_continued_split_anew_or_corrected_keeps_its_ticks(path, ending):
    opening = [f"Ann: {number}. {REQUEST}" for number in range(5)]
    save_labels(path, talk(*opening, "Bo: I will ring the joiner about the price"), {1: True})
    assert ticked(path, talk(*opening, *ending)) == [opening[1]]
