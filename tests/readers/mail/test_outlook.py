"""Outlook's .msg files, and mail that is encrypted or attached."""

import struct

import pandas as pd
import pytest

from convsum_lib import read
from convsum_lib.errors import InputError

SENT = pd.Timestamp("2024-04-03 09:00", tz="UTC")
CLASS, SUBJECT, DATE, NAME, ADDRESS, FLAGS, BODY, RTF = 0x1A, 0x37, 0x39, 0xC1A, 0xC1F, 0xE07, 0x1000, 0x1009
HTML, FILE, FILE_NAME, INTERNET_PAGE, PAGE = 0x1013, 0x3701, 0x3707, 0x3FDE, 0x3FFD
ATTACHMENT, EMBEDDED = "__attach_version1.0_#00000000", "__substg1.0_3701000D"
REPLY = {SUBJECT: "RE: Launch", DATE: SENT, NAME: "Ray, Bob", ADDRESS: "/O=ACME/CN=BRAY", BODY: "Yes, café."}
ARMOUR = "-----BEGIN PGP MESSAGE-----\n\nhQEMAwAAAAAAAAAA\n=abcd\n-----END PGP MESSAGE-----\n"


def storage(properties, skip):
    """Streams by name. Each is long enough to need no mini stream."""
    table, streams = bytes(skip), {}
    for key, value in properties.items():
        if isinstance(value, dict):
            streams[key] = storage(value, 24 if key == EMBEDDED else 8)
        elif isinstance(value, int):
            table += struct.pack("<HHIQ", 3, key, 6, value)
        elif isinstance(value, pd.Timestamp):
            table += struct.pack("<HHIQ", 0x40, key, 6, int(value.timestamp() + 11_644_473_600) * 10**7)
        elif value is not None:
            kind = 0x1F if isinstance(value, str) else 0x102 if key in (RTF, HTML, FILE) else 0x1E
            table += struct.pack("<HHIQ", kind, key, 6, 4096)
            streams[f"__substg1.0_{key:04X}{kind:04X}"] = value.encode("utf-16-le") if kind == 0x1F else value
    return streams | {"__properties_version1.0": table}


def outlook_file(properties):
    entries, chain, contents = [], [-3, 2, 3, 4, 5, -2], []

    def add(name, value):
        entry = [f"{name}\0".encode("utf-16-le"), 1 if entries else 5, -1, -1, -2, 0]
        entries.append(entry)
        if isinstance(value, bytes):
            entry[1], entry[4], entry[5] = 2, len(chain), 4096
            chain.extend([*range(len(chain) + 1, len(chain) + 8), -2])
            contents.append(value.ljust(4096, b"\0"))
            return
        for child in value.items():
            place = len(entries)
            add(*child)
            entries[place][2], entry[3] = entry[3], place

    add("Root Entry", storage(properties, 32))
    directory = b"".join(
        struct.pack("<64sHBB3i36xiQ", name, len(name), kind, 1, -1, *rest) for name, kind, *rest in entries
    )
    header = bytes.fromhex("d0cf11e0a1b11ae1") + struct.pack(
        "<16x5H6x10i", 0x3E, 3, 0xFFFE, 9, 6, 0, 1, 1, 0, 4096, -2, 0, -2, 0, 0
    )
    sectors = struct.pack(f"<{len(chain)}i", *chain).ljust(512, b"\xff") + directory.ljust(2560, b"\0")
    return header.ljust(512, b"\xff") + sectors + b"".join(contents)


@pytest.fixture
def saved(tmp_path):
    def save(content):
        path = tmp_path / ("a.msg" if isinstance(content, dict) else "a.eml")
        path.write_bytes(outlook_file(content) if isinstance(content, dict) else bytes(content))
        return path

    return save


def test_a_message_and_its_history(saved, turns):
    path = saved(REPLY | {BODY: "Yes.\r\n\r\nAnn Lee wrote:\r\n> Friday?"})
    table = read(path)
    assert turns(table) == [("Ann Lee", "Friday?"), ("Bob Ray", "Yes.")]
    assert (table.title.iloc[-1], table.start.iloc[-1]) == ("Launch", SENT.timestamp())

    path.write_bytes(path.read_bytes()[:1000])
    with pytest.raises(InputError, match="a.msg: not an Outlook message, or a damaged one"):
        read(path)


@pytest.mark.parametrize(
    ("pages", "encoding", "text"),
    [
        ({PAGE: 1251, INTERNET_PAGE: 65001}, "cp1251", "Встреча в четверг."),
        ({INTERNET_PAGE: 20866}, "cp1251", "Встреча в четверг."),
        ({INTERNET_PAGE: 50220}, "cp932", "会議は①です。"),
        ({PAGE: 950}, "cp950", "會議改到星期四。"),
        ({INTERNET_PAGE: 28597}, "cp1253", "Άλλαξε η ώρα."),
        ({INTERNET_PAGE: 20127}, "cp1252", "La réunion est déplacée."),
        ({INTERNET_PAGE: 65001}, "cp1252", "La réunion est déplacée."),
        ({PAGE: 12345}, "cp1250", "Proszę o przesłanie umowy."),
    ],
)
def test_text_in_a_code_page(pages, encoding, text, saved):
    table = read(saved(REPLY | pages | dict.fromkeys([SUBJECT, BODY], text.encode(encoding))))
    assert table[["title", "text"]].values.tolist() == [[text, text]]


def test_html_has_its_own_code_page(saved):
    html = {BODY: "", HTML: "<p>Да.</p>".encode("koi8-r"), INTERNET_PAGE: 20866, PAGE: 1251}
    assert read(saved(REPLY | html)).text.tolist() == ["Да."]


def test_attached_messages_are_turns(saved, message, turns):
    asked, expected = {NAME: "Ann Lee", BODY: "Friday?"}, [("Ann Lee", "Friday?"), ("Bob Ray", "Yes, café.")]
    eml = bytes(message("Friday?", "Ann Lee <ann@example.org>")) + b"\n-- \n"
    assert turns(read(saved(REPLY | {ATTACHMENT: {EMBEDDED: asked}}))) == expected
    assert turns(read(saved(REPLY | {ATTACHMENT: {FILE_NAME: "Asked.eml", FILE: eml}}))) == expected
    for name, data in ("asked.msg", outlook_file(asked)), ("asked.eml", eml + b" " * 30_000):
        mail = message("Yes, café.")
        mail.add_attachment(data, "application", "octet-stream", filename=name)
        assert turns(read(saved(mail))) == expected


@pytest.mark.parametrize(
    ("properties", "cause"),
    [
        ({CLASS: "IPM.Note.SMIME", BODY: ""}, "the message is encrypted"),
        ({BODY: "", ATTACHMENT: {FILE_NAME: "smime.p7m"}}, "the message is encrypted"),
        ({ATTACHMENT: {FILE_NAME: "message_v2.rpmsg"}}, "the message is encrypted"),
        ({BODY: ARMOUR}, "the message is encrypted"),
        ({BODY: None, RTF: b"compressed"}, "its text is stored only as RTF"),
    ],
)
def test_a_message_whose_text_is_out_of_reach_is_refused(properties, cause, saved):
    with pytest.raises(InputError, match=f"a.msg: {cause}"):
        read(saved(REPLY | properties))


def test_a_signed_message_is_read(saved):
    signed = b"Content-Type: multipart/signed; boundary=b\n\n--b\n\nAgreed.\n--b--\n"
    properties = {CLASS: "IPM.Note.SMIME.MultipartSigned", BODY: "", ATTACHMENT: {FILE: signed}}
    assert read(saved(REPLY | properties)).text.tolist() == ["Agreed."]


@pytest.mark.parametrize("name", ["smime.p7m", "encrypted.asc", "message.rpmsg"])
def test_encryption_that_a_server_made_an_attachment_is_known(name, saved, message):
    mail = message("")
    mail.add_attachment(b"0123", "application", "octet-stream", filename=name)
    with pytest.raises(InputError, match="encrypted"):
        read(saved(mail))


def test_a_sealed_document_or_quotation_leaves_the_text_readable(saved, message):
    mail = message(f"I cannot open this.\n\n{ARMOUR}")
    mail.add_attachment(b"0123", "application", "pkcs7-mime", filename="lease.pdf.p7m")
    assert read(saved(mail)).text.tolist() == ["I cannot open this."]


def test_an_unsent_message_in_a_folder_is_left_out(saved, message):
    saved(message("Sent."))
    with pytest.warns(UserWarning, match="left out 1 draft;"):
        assert read(saved(REPLY | {FLAGS: 9}).parent).text.tolist() == ["Sent."]
