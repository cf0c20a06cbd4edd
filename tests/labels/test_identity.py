"""Ticks stay with their sentence, and different conversations stay apart, from real files to the labels."""

import pandas as pd
import pytest

from convsum_lib import read
from convsum_lib.conversations import complete
from convsum_lib.labels import progress, read_labels, reopen, save_labels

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


def stays_apart(path, labelled, other):
    """Whether ``other`` opens as itself, and labelling it leaves the finished one as it was."""
    save_labels(path, labelled.assign(label=0), {0: True}, done=True)
    before, opened = read_labels(path), reopen(path, other)
    if opened["text"].tolist() != other["text"].tolist() or opened["saved"].any():
        return False
    save_labels(path, opened.assign(label=0), {1: True})
    pd.testing.assert_frame_equal(read_labels(path), before)
    assert progress(path, [complete(labelled), complete(other)]) == ["done", "begun"]
    return [reopen(path, table)["label"].argmax() for table in (labelled, other)] == [0, 1]


@pytest.mark.parametrize("time", ["09:00:00", "10:00:00", "09:01:35"])
@pytest.mark.parametrize("one_file", [True, False])
@pytest.mark.parametrize("reminded", [True, False])
def test_an_unanswered_request_is_not_the_start_of_an_answered_one(path, mailbox, time, one_file, reminded):
    def request(to, time):
        return [(to, "", "Ann", f"4 {time}", REQUEST), (f"{to}2", to, "Ann", "5 09:00:00", "Any news?")]

    answered = [*request("Bo", "09:00:00")[: 1 + reminded], (3, "Bo", "Bo", "6 09:00:00", "It costs 900.")]
    waiting = request("Cy", time)[: 1 + reminded]
    threads = mailbox(*answered, *waiting) if one_file else mailbox(*answered) + mailbox(*waiting)
    assert stays_apart(path, *threads)


@pytest.mark.parametrize("lines", [2, 3])
@pytest.mark.parametrize("change", [{}, {"speaker": ""}, {"start": lambda table: table.index * 4.0}])
def test_a_standup_that_ends_early_is_not_an_older_copy_of_a_longer_one(path, lines, change):
    monday = talk(f"Ann: {REQUEST}", "Ann: Who starts?", "Bo: Nothing from me.", "Cy: +1").assign(**change)
    assert stays_apart(path, monday, monday[:lines])


@pytest.mark.parametrize("later", [0, 3])
def test_a_short_standup_has_grown_only_if_it_is_the_same_recording(path, later):
    longer = talk("Ann: Who starts?", "Bo: Nothing from me.", "Cy: It is red.").assign(start=[1, 4, 9])
    assert stays_apart(path, longer[:2], longer.assign(start=longer["start"] + later)) == bool(later)


def test_an_older_copy_that_holds_an_answer_or_much_of_a_meeting_has_its_ticks(path, mailbox):
    messages = [(n, n - 1 or "", who, f"{n} 09:00:00", f"Point {n}.") for n, who in enumerate("ABA", 1)]
    save_labels(path, mailbox(*messages)[0].assign(label=0), {2: True})
    assert ticked(path, mailbox(*messages[:2])[0]) == ["A: Point 3."]
    meeting = talk(*(f"{'AB'[number % 2]}: Item {number}." for number in range(30)))
    save_labels(path, meeting, {29: True})
    assert ticked(path, meeting[:25]) == ["B: Item 29."]


def test_a_mail_whose_signature_was_once_read_as_text_has_its_ticks(path, mailbox):
    (mail,) = mailbox((1, "", "Ann", "4 09:00:00", REQUEST))
    save_labels(
        path, pd.concat([mail, mail[-1:].assign(text="Ann Lee, Librarian")]).assign(label=0), {0: True}
    )
    assert len(ticked(path, mail)) == 1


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
