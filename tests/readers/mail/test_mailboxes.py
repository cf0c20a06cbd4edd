"""Many messages become threads, with each passage once and each person under one name."""

import mailbox
import pickle
import textwrap

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from convsum_lib.errors import InputError
from convsum_lib.readers import read
from convsum_lib.readers.mail import (
    mail_batches,
    mailboxes,
    parse_batch,
    read_pasted,
    split_message,
)
from convsum_lib.readers.mail.people import Directory, read_person
from convsum_lib.readers.parts import find_parts, narrowing

ANN, BOB, CY = "Ann Lee <ann@example.org>", "Bob Ray <bob@example.org>", "Cy Fox <cy@example.org>"
OUTLOOK = "\n\nFrom: Lee, Ann\nSent: Monday, April 1, 2024 9:00 AM\nSubject: Launch\n\n"
PLAN = "We have three offers for the move. Who will read them? The cheapest one ends in May."


@pytest.fixture
def mail(message):
    """Makes message number ``n``, sent ``day`` days into April, that answers message ``to``."""

    def make(n, body, sender=ANN, subject="Launch", day=0, to=None):
        date = pd.Timestamp("2024-04-01 09:00", tz="UTC") + pd.Timedelta(days=day, minutes=n)
        ids = {
            "Message_ID": f"<{n}@example.org>",
            "In_Reply_To": None if to is None else f"<{to}@example.org>",
        }
        return message(body, sender, Subject=subject, Date=date.to_pydatetime(), **ids)

    return make


@pytest.fixture
def mbox(tmp_path):
    def write(*messages):
        path = tmp_path / "inbox.mbox"
        path.unlink(missing_ok=True)
        box = mailbox.mbox(path)
        for one in messages:
            box.add(one)
        box.close()
        return path

    return write


def texts(table):
    return table.groupby("conversation", sort=False).text.agg(" ".join).to_dict()


def test_threads_follow_references_and_else_the_subject(mail, mbox):
    path = mbox(
        mail(2, "Two.", subject="New name", to=1),
        mail(1, "One."),
        mail(3, "Three.", subject="Launch", day=1),
        mail(4, "Four.", subject="AW: [dev] RE:  launch", day=30),
        mail(5, "Five.", subject="Re: Launch", day=400),
        mail(6, "Six.", subject="Re: Lost", to=99),
        mail(7, "Seven.", subject="Re: Found", to=99),
        mail(8, "Eight.", subject=""),
        mail(9, "Nine.", subject=""),
        mail(10, "Ten.", subject="Weekly"),
        mail(11, "Eleven.", subject="Weekly", day=1),
        mail(12, "Twelve.", subject="Weekly", day=7),
    )
    assert texts(read(path)) == {
        "Launch (2024-04-01)": "One. Two.",
        "Lost (2024-04-01)": "Six. Seven.",
        "No subject (2024-04-01)": "Eight.",
        "No subject (2024-04-01 09:09)": "Nine.",
        "Weekly (2024-04-01)": "Ten. Eleven.",
        "Launch (2024-04-02 09:03)": "Three. Four.",
        "Weekly (2024-04-08 09:12)": "Twelve.",
        "Launch (2025-05-06 09:05)": "Five.",
    }


@pytest.mark.parametrize(
    ("letters", "expected"),
    [
        ("ann>shop bob>shop", ["0", "1"]),
        ("ann> bob>", ["0", "1"]),
        ("ann>shop ann>shop", ["0 1"]),
        ("ann>bob bob>ann", ["0 1"]),
        ("ann>shop Re:bob>shop", ["0", "1"]),
        ("ann>shop Re:shop>bob", ["0", "1"]),
        ("ann>team Re:bob>ann", ["0 1"]),
        ("Re:ann>shop Re:bob>shop", ["0", "1"]),
        ("ann>shop bob>shop Re:shop>ann Re:shop>bob", ["0 2", "1 3"]),
        ("shop>ann shop>bob shop>cy Re:bob>shop Re:ann>shop", ["0 4", "1 3", "2"]),
    ],
)
def test_a_subject_joins_only_people_who_write_to_each_other(letters, expected, mail, mbox):
    messages = []
    for n, letter in enumerate(letters.split()):
        sender, to = letter.removeprefix("Re:").split(">")
        messages.append(mail(n, str(n), f"{sender}@example.org", "Re: " * (":" in letter) + "Question"))
        messages[-1]["To"] = to and f"{to}@example.org"
    assert list(texts(read(mbox(*messages))).values()) == expected


def test_a_newcomers_reply_to_a_list_joins_its_thread(mail, mbox):
    messages = mail(0, "One.", ANN, "[dev] Bug"), mail(1, "Two.", BOB, "Re: [dev] Bug")
    for one in messages:
        one["To"] = "dev@example.org"
    assert list(texts(read(mbox(*messages))).values()) == ["One. Two."]


def test_a_reused_id_joins_no_messages_and_replies_find_the_right_one(mail, mbox):
    lease, boiler = mail(0, "Lease.", subject="Lease"), mail(0, "Boiler.", subject="Boiler", day=1)
    replies = [mail(1, "Signed.", BOB, "Re: Lease", 2, to=0), mail(2, "Booked.", BOB, "Re: Boiler", 2, to=0)]
    table = read(mbox(*replies, lease, boiler, lease, mail(0, "Again.", subject="Boiler", day=30)))
    assert list(texts(table).values()) == ["Lease. Signed.", "Boiler. Booked.", "Again."]


def test_a_reply_follows_its_parent_whatever_its_clock_says(mail, mbox):
    path = mbox(
        mail(2, "Two.", day=-1, to=1), mail(1, "One."), mail(3, "Loop.", day=1, to=3, subject="Other")
    )
    assert read(path).text.tolist() == ["One.", "Two.", "Loop."]


def test_a_thread_keeps_its_name_as_it_grows(mail, mbox):
    first, reply = mail(0, PLAN), mail(1, f"I will.{OUTLOOK}{PLAN}", BOB, "RE: Launch", day=2, to=0)
    later = mail(2, "Again.", day=40)
    for messages in [first], [reply], [first, reply], [later, reply, first]:
        assert read(mbox(*messages)).conversation[0] == "Launch (2024-04-01)"


@pytest.mark.parametrize(
    "quotation",
    [
        OUTLOOK + PLAN,
        "\n\nAnn wrote:\n" + textwrap.indent(textwrap.fill(PLAN, 30), "> "),
        "\n\n> Who will read them?\n> [...]\n> one ends in",
        f"{OUTLOOK}{PLAN}\n\n___________\nDev mailing list\nhttps://example.org/listinfo/dev",
        OUTLOOK + PLAN.replace("offers", "*offers*<https://example.org/offers>"),
    ],
    ids=["whole", "rewrapped", "cut", "with a footer", "with markup"],
)
def test_a_quotation_of_a_message_in_the_thread_is_not_repeated(quotation, mail, mbox, turns):
    table = read(mbox(mail(0, PLAN), mail(1, f"I will.{quotation}", BOB, to=0), mail(0, PLAN)))
    assert turns(table) == [
        ("Ann Lee", PLAN.replace(". ", ". | ").replace("? ", "? | ")),
        ("Bob Ray", "I will."),
    ]


@pytest.mark.parametrize("marker", [OUTLOOK, "\n\nAnn wrote:\n> "])
def test_answers_typed_into_the_quoted_message_belong_to_the_reply(marker, mail, mbox, turns):
    answered = PLAN.replace("them?", "them? Cy has time this week.")
    table = read(mbox(mail(0, PLAN), mail(1, f"See below.{marker}{answered}", BOB, to=0)))
    assert turns(table)[1:] == [("Bob Ray", "See below. | Cy has time this week.")]


def test_a_missing_message_is_recovered_once_from_those_that_quote_it(mail, mbox, turns):
    quoted = "\n\nOn Apr 2, 2024 9:00 AM, bob@example.org wrote:\n> Yes.\n>\n> Ann Lee wrote:\n>> Ready?"
    messages = [
        mail(0, "Ready?"),
        mail(2, "Yes." + quoted, CY, day=2, to=0),
        mail(3, "Go." + quoted, day=3, to=0),
    ]
    messages[0]["To"] = BOB
    expected = [("Ann Lee", "Ready?"), ("Bob Ray", "Yes."), ("Cy Fox", "Yes."), ("Ann Lee", "Go.")]
    assert turns(read(mbox(*messages))) == expected


@pytest.mark.parametrize(
    "written",
    [
        "ann@example.org",
        "ann at example.org (A. Lee)",
        '"Lee, Ann M." <alee@example.com>',
        "ANN LEE",
        "Ann",
        "Annie <ANN@example.org>",
        "ann.lee@example.com",
        "Ann Lee/Sales/Acme@Acme",
        "'Ann Lee' via Dev <dev@example.org>",
    ],
)
def test_a_name_and_its_address_are_one_person(written):
    directory = Directory(map(read_person, [ANN, written, BOB]))
    assert directory.speaker(read_person(written)) == directory.speaker(read_person(ANN)) == "Ann Lee"


def test_people_who_share_an_address_or_a_first_name_stay_apart():
    senders = [
        "Ann Lee <noreply@example.org>",
        "Bob Ray <noreply@example.org>",
        "Al <a@x.org>",
        "Al <b@x.org>",
    ]
    people = [read_person(sender) for sender in senders]
    assert list(map(Directory(people).speaker, people)) == ["Ann Lee", "Bob Ray", "Al", "Al (b@x.org)"]


def test_from_lines_in_a_body_do_not_start_a_message(tmp_path, turns):
    path = tmp_path / "2024-April.txt"
    path.write_bytes(
        b"From ann at example.org  Mon Apr  1 09:00:00 2024\nFrom: ann at example.org (Ann Lee)\n"
        b"Subject: Hours\n\n"
        b">From now on we open early.\n\nFrom 8:00 we serve coffee.\nNote: it is free.\n\n"
        b"From bob at example.org  Mon Apr  1 10:00:00 2024\nFrom: bob at example.org (Bob Ray)\n"
        b"Subject: Re: Hours\n\nGood."
    )
    own = "From now on we open early. | From 8:00 we serve coffee. | Note: it is free."
    assert turns(read(path)) == [("Ann Lee", own), ("Bob Ray", "Good.")]


def test_a_maildir_with_its_subfolders(mail, tmp_path):
    box = mailbox.Maildir(tmp_path / "mail")
    box.add(mail(1, "One."))
    box.add_folder("Sent").add(mail(2, "Two.", to=1))
    (tmp_path / "mail" / "tmp" / "half.eml").write_bytes(bytes(mail(3, "Three.")))
    (tmp_path / "mail" / "dovecot-uidlist").write_bytes(b"3 V1 N2\n")
    assert texts(read(tmp_path / "mail")) == {"Launch (2024-04-01)": "One. Two."}


def test_bad_files_and_messages_are_listed_and_the_rest_is_read(mail, mbox, tmp_path):
    sealed, deep = mail(2, "AAAA", to=1), mail(3, "<blockquote>" * 501, to=1)
    sealed.set_type("application/pkcs7-mime")
    deep.set_type("text/html")
    path = mbox(mail(1, "One."), sealed, deep, mail(4, "Four.", to=1))
    (tmp_path / "empty.eml").touch()
    problems = []
    (part,) = find_parts([tmp_path], None, narrowing(None, None, None), problems.append)
    table, unread = part.parse()
    problems += unread
    assert table.text.tolist() == ["One.", "Four."]
    named = [str(tmp_path / "empty.eml"), f"{path}, message 2", f"{path}, message 3"]
    assert [problem.rsplit(": ", 1)[0] for problem in problems] == named


def test_narrowing_keeps_threads_whole_and_their_names(mail, mbox):
    path = mbox(
        mail(1, "One."),
        mail(2, "Two.", day=9, to=1),
        mail(3, "Three.", day=20),
        mail(4, "Four.", subject="Pay"),
    )
    april = ["2024-04-05", "2024-04-15"]
    assert texts(read(path, since=april[0], until=april[1])) == {"Launch (2024-04-01)": "One. Two."}
    assert texts(read(path, since=april[1])) == {"Launch (2024-04-21 09:03)": "Three."}
    assert read(path, subject="PAY").text.tolist() == ["Four."]
    assert read(path, subject="Re: Pay").text.tolist() == ["Four."]
    with pytest.raises(InputError, match="no thread has that date and subject"):
        read(path, subject="holidays")


def test_batches_hold_whole_threads_and_need_neither_the_file_nor_attachments(mail, mbox, monkeypatch):
    messages = [mail(n, f"Point {n}.", subject=f"Topic {n % 5}", to=n % 5) for n in range(20)]
    messages[0].add_attachment(bytes(100_000), "image", "png")
    path = mbox(*messages)
    whole = read(path)
    monkeypatch.setattr(mailboxes, "BATCH_BYTES", 1)
    sent = [pickle.dumps(batch) for batch in mail_batches([path], None, None, None, pytest.fail)]
    path.unlink()
    assert len(sent) == 5 and max(map(len, sent)) < 5000
    tables = [parse_batch(pickle.loads(batch))[0] for batch in sent]
    pd.testing.assert_frame_equal(pd.concat(tables, ignore_index=True), whole)


STYLES = [
    lambda who, text: (
        f"On Tue, Apr 2, 2024 at 6:26 PM {who} wrote:\n" + textwrap.indent(text, "> ", lambda _: True)
    ),
    lambda who, text: textwrap.indent(
        f"Am 02.04.2024 um 18:26 schrieb {who}:\n\n{text}", ">", lambda _: True
    ),
    lambda who, text: (
        f"-----Original Message-----\nFrom: {who}\nSent: 2 April 2024 18:26\nSubject: Launch\n\n{text}"
    ),
    lambda who, text: f"De : {who}\nEnvoyé : mardi 2 avril 2024 18:26\nObjet : Launch\n\n{text}",
]
WORDS = st.sampled_from(
    ["we", "on", "from", "to", "wrote", "thanks", "best", "sent", "subject", "mail", "plan"]
)
SENTENCES = st.lists(st.lists(WORDS, min_size=2, max_size=25).map(" ".join), min_size=1, max_size=3)
REPLIES = st.tuples(
    st.sampled_from([ANN, BOB, CY]),
    SENTENCES,
    st.sampled_from(["", "\n\nBest,\n{}", "\n-- \n{}\nAcme", "\n\nSent from my iPhone"]),
    st.sampled_from(STYLES),
    st.booleans(),
)


@given(st.lists(REPLIES, min_size=1, max_size=6))
def test_each_sentence_is_read_once_under_its_author_whichever_messages_were_kept(
    message, tmp_path_factory, replies
):
    folder, history, expected = tmp_path_factory.mktemp("thread"), "", []
    for n, (sender, drawn, signature, style, kept) in enumerate(replies):
        name = read_person(sender).name
        sentences = [f"Item{n}x{k} {words} here{n}x{k}." for k, words in enumerate(drawn)]
        expected += [[name, sentence] for sentence in sentences]
        body = f"{textwrap.fill(' '.join(sentences), 72)}{signature.format(name)}\n\n{history}"
        history = style(sender, body)
        if kept or n == len(replies) - 1:
            (folder / f"{n}.eml").write_bytes(bytes(message(body, sender, Date=f"3 Apr 2024 09:0{n} +0000")))
    assert read(folder)[["speaker", "text"]].values.tolist() == expected


PIECES = [
    "\n",
    "\n\n",
    " ",
    ">",
    ">>",
    "--",
    "-- \n",
    "---",
    ":",
    "<",
    "@",
    "Best,",
    "Bob",
    ANN,
    "2024",
    "9:00",
]
PIECES += [
    "To",
    "cc",
    "Subject",
    "From:",
    "To:",
    "cc:",
    "Sent:",
    "Subject:",
    "On ",
    " wrote:",
    "to me",
    "    ",
]
PIECES += ["-----Original Message-----\n", "--- End forwarded message ---\n", "--- Forwarded by ", " | "]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=60).map("".join))
def test_no_text_crashes_the_reader(text):
    assert read_pasted(text, "pasted").text.str.strip().ne("").all()


@given(st.binary(max_size=30), st.integers(0, 700), st.integers(0, 30))
def test_a_damaged_message_is_read_or_refused(message, noise, start, length):
    mail = message(f"Ça va.{OUTLOOK}{PLAN}", Subject="Été")
    mail.add_alternative("<p>Ça va.</p>", subtype="html")
    mail.set_boundary("part")
    raw = bytes(mail)
    try:
        assert split_message(raw[:start] + noise + raw[start + length :], "thread").text.ne("").all()
    except InputError as error:
        assert "\n" not in str(error)
