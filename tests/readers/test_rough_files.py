"""Mail and transcripts in less usual forms, and files that are mislabelled or cut short."""

import base64
import json

import pytest

from convsum_lib import InputError, read

HEAD = "From: Priya Nair <priya@example.org>\nDate: Tue, 5 Mar 2024 10:00:00 +0100\nSubject: Re: Boiler\n"
TOM, ASKED = "Tom Weber <tom@example.org>", "Can he come on Friday?"
EXCHANGE = [("Tom Weber", ASKED), ("Priya Nair", "Yes.")]
SEPARATOR = "From priya@example.org Tue Mar  5 10:00:00 2024\n"


@pytest.fixture
def rows(tmp_path):
    def write_and_read(content, name="a.eml"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        table = read(tmp_path / name)
        return list(zip(table.speaker, table.text, strict=True))

    return write_and_read


@pytest.mark.parametrize(
    "history",
    [
        f"On 4 March 2024 at 09:12, Tom Weber wrote:\n| {ASKED}",
        f"{TOM} writes:\n\n  TW> {ASKED}",
        f"On Monday, March 4, 2024, 09:12:01 AM GMT+1, {TOM} wrote: {ASKED}",
        f"On Mon, Mar 4, 2024 at 9:12 AM {TOM}\n\nwrote:\n\n> {ASKED}",
        f"Missatge de {TOM} del dia dl., 4 de març 2024 a les 9:12:\n> {ASKED}",
        f"في الاثنين، 4 مارس 2024 في 9:12 ص تمت كتابة ما يلي بواسطة {TOM}:\n> {ASKED}",
        f"Dana 4. 3. 2024. u 09:12, Tom Weber je napisao:\n> {ASKED}",
        f"Saatja: Tom Weber\nSaadetud: 4. märts 2024 9:12\nTeema: Boiler\n\n{ASKED}",
        f"---------- Pesan terusan ---------\nDari: {TOM}\nSubjek: Boiler\n\n{ASKED}",
        f"De : Tom Weber\nEnvoye\u0301 : lundi 4 mars 2024 09:12\nObjet : Boiler\n\n{ASKED}",
        f"From: Tom Weber\nSubject: Re: Boiler\n\n{ASKED}",
        f"-------- Original message --------From: {TOM} Date: 3/4/24 9:12 AM To: Priya Subject: {ASKED}",
    ],
)
def test_history_goes_to_its_author(history, rows):
    assert rows(f"{HEAD}\nYes.\n\n{history}\n") == EXCHANGE


@pytest.mark.parametrize(
    "body",
    [
        "Shortlist:\n\nAnna Berg\nanna@example.org\n\nJon Smith\nDirector, Bolt Inc\njon@example.org",
        "Attendees:\nAnna Berg, Jr.\nPriya Nair\n\nPlease add more.",
        "Options:\n--\nRepair\n--\nReplace",
        "Tom wrote:\n| item | cost |\n| pump | 40 |",
        "Tom said this:\n\nsql> run it\n\nIt fails.",
        "Here is the log:\n\n>>> import os\n\nWhy does that fail?",
        "Acme is registered in England with the number 01234567.",
    ],
)
def test_the_writers_own_lines_stay(body, rows):
    assert rows(f"{HEAD}\n{body}\n") == [("Priya Nair", line) for line in body.split("\n") if line.strip("-")]


@pytest.mark.parametrize(
    ("below", "kept"),
    [
        ("Acme Ltd is a company registered in England with\nnumber 01234567.", []),
        ("Any views or opinions expressed are those of the author.", []),
        ("One more thing: the valve must go.", ["One more thing: the valve must go."]),
    ],
)
@pytest.mark.parametrize("signature", ["Regards,\nPriya", "-- \nPriya"])
def test_under_a_signature_small_print_goes_and_an_afterthought_stays(signature, below, kept, rows):
    assert [text for _, text in rows(f"{HEAD}\nAgreed.\n\n{signature}\n\n{below}\n")] == ["Agreed.", *kept]


def test_a_sentence_about_registration_stays_under_a_sign_off(rows):
    assert rows(f"{HEAD}\nAgreed.\n\nRegards,\nPriya\n\nIt is registered in Leeds.\n")[1][1].endswith(
        "Leeds."
    )


@pytest.mark.parametrize(
    "page",
    [
        f"Tom Weber\nMon 04/03/2024 09:12\nTo: Priya Nair\n{ASKED}\n\n"
        "Priya Nair\nTue 05/03/2024 10:00\nTo: Tom Weber\nYes.\n",
        f"{TOM}\nMar 4, 2024, 9:12 AM (2 days ago)\nto me\n\n{ASKED}\n\n"
        "Priya Nair\n10:00 AM (3 hours ago)\nto Tom\n\nYes.\n\nReply\nForward\n",
    ],
)
def test_a_thread_copied_from_webmail(page, rows):
    assert rows(page, "a.txt") == EXCHANGE


@pytest.mark.parametrize("declared", ["iso-8859-2", "koi8-r", "gb2312", "utf-16", "nonsense"])
def test_utf8_under_a_wrong_declaration(declared, rows):
    text = "Grüße, der Kessel läuft."
    assert rows(f"{HEAD}Content-Type: text/plain; charset={declared}\n\n{text}\n") == [("Priya Nair", text)]


def test_a_mailboxs_escape_is_no_quotation(rows):
    assert rows(f"{HEAD}\n>From now on we pay.\n") == [("Priya Nair", "From now on we pay.")]


def test_a_stray_byte_spoils_only_itself(rows):
    raw = f"{HEAD}Content-Type: text/plain; charset=utf-8\n\nEr läuft “gut” ".encode() + b"\xe2\x80.\n"
    assert rows(raw) == [("Priya Nair", "Er läuft “gut” \ufffd.")]


def test_unencoded_headers_take_the_bodys_character_set_and_never_stop_a_mailbox(rows):
    first = f"{SEPARATOR}From: Аня <a@example.org>\nContent-Type: text/plain; charset=koi8-r\n\nДа.\n\n"
    second = f"{SEPARATOR}{HEAD}To: \x81\x8f\n\nYes.\n"
    found = rows(first.encode("koi8-r") + second.encode("latin-1"), "a.mbox")
    assert sorted(found) == [("Priya Nair", "Yes."), ("Аня", "Да.")]


@pytest.mark.parametrize(
    "rest",
    [
        f"Content-Transfer-Encoding: base64\n\n{base64.b64encode(ASKED.encode()).decode()[:-6]}",
        "Content-Type: text/html\n\n<html><body><p>We must not pa",
    ],
)
def test_a_message_that_is_cut_short(rest, rows):
    with pytest.raises(InputError, match="a.eml: the message is cut short"):
        rows(HEAD + rest)


@pytest.mark.parametrize("kept", [40, len(SEPARATOR) + 9, len(SEPARATOR + HEAD) - 5, -4])
def test_a_mailbox_that_is_cut_short(kept, rows):
    message = f"{SEPARATOR}{HEAD}\nWe must not pay him.\n"
    assert rows(message[:-1], "a.mbox") == [("Priya Nair", "We must not pay him.")]
    with pytest.raises(InputError, match="a.mbox, message 2: the message is cut short"):
        rows(f"{message}\n{message[:kept]}", "a.mbox")


WORDS = [{"start": 0, "end": 1, "speaker": "SPEAKER_00"}, {"start": 1, "end": 2, "speaker": "SPEAKER_01"}]


@pytest.mark.parametrize(
    "text",
    [
        "0:01 --> 0:02\n[SPEAKER_00] When?\n\n0:03 --> 0:04\n[SPEAKER_01] 10.\n",
        "SPEAKER_00:When?\nSPEAKER_01: 10.\n",
        "Weekly - March 4, 2024 10:00 AM\nSPEAKER_00: When?\nSPEAKER_01: 10.\n",
        "31 Min. 4 Sek.\nSPEAKER_00  0:03\nWhen?\nSPEAKER_01  0:09\n10.\nAna Transkription beendet\n",
        json.dumps({"segments": [{"start": 0, "end": 2, "text": "When? 10.", "words": WORDS}]}),
    ],
)
def test_speakers_in_other_layouts(text, rows):
    assert rows(text, "a.txt") == [("SPEAKER_00", "When?"), ("SPEAKER_01", "10.")]


def test_a_figure_may_touch_a_names_colon(rows):
    assert rows("Ana:When?\nBen:10:30.\n", "a.txt") == [("Ana", "When?"), ("Ben", "10:30.")]


@pytest.mark.parametrize("content", ["%PDF-1.4\n1 0 obj\n", r"{\rtf1\ansi Ana: hi\par}"])
def test_a_document_that_was_only_renamed(content, rows):
    with pytest.raises(InputError, match="a.txt: a PDF or RTF document"):
        rows(content, "a.txt")


@pytest.mark.parametrize("line", ["ana: so we go on\n", "0:01 --> 0:02\nso\n\n"])
def test_too_many_lines_or_cues_are_refused_unread(line, rows):
    with pytest.raises(InputError, match="200,000 cues or lines"):
        rows(line * 200_001, "a.txt")
