"""Bodies, encodings and files as clients save them."""

import base64
import codecs
import gzip

import pytest

from convsum_lib.errors import InputError
from convsum_lib.readers import read
from convsum_lib.readers.mail import is_mail, sources, split_message

EXCHANGE = [("Ann Lee", "Can we ship on Friday?"), ("Bob Ray", "Yes, café & all.")]
WROTE = (
    "On Tue, Apr 2, 2024 at 6:26 PM Ann Lee &lt;<a href='mailto:ann@example.org'>ann@example.org</a>"
    "&gt; wrote:"
)
HEAD = (
    "From: Bob Ray <bob@example.org>\nDate: Wed, 03 Apr 2024 09:00:00 +0200\nSubject: Re: Launch\n"
    "Message-ID: <b@x>\n"
)
BODY = "Yes, café & all.\n\nAnn Lee wrote:\n> Can we ship on Friday?\n"


@pytest.mark.parametrize(
    "html",
    [
        "<div>Yes, caf&eacute;\n&amp; all.<div class='gmail_signature'>Bob at Acme</div></div><br>"
        f"<div>{WROTE}<br></div>"
        "<blockquote class='gmail_quote'><div>Can we <b>ship</b> on Friday?</div></blockquote>",
        f"<body>Yes, café &amp; all.<div><br><blockquote type='cite'><div>{WROTE}</div><br><div>"
        "Can we ship on Friday?",
        "<head><title>Hi</title><style>p {margin: 0}</style></head><!--[if mso]>x<![endif]-->"
        "<p class=MsoNormal>Yes, "
        "café &amp; all.<o:p></o:p></p><p class=MsoNormal>&nbsp;</p><hr><div><b>From:</b> Ann Lee<br>"
        "<b>Sent:</b> "
        "Tuesday, April 2, 2024 6:26 PM<br><b>Subject:</b> Launch</div><div>&nbsp;</div><p>"
        "Can we ship on Friday?</p>",
        "<p>Yes, café &amp; all.</p>-------- Forwarded Message --------<table><tr><th>Subject: </th>"
        "<td>Launch</td></tr>"
        "<tr><th>From: </th><td>Ann Lee &lt;ann@example.org&gt;</td></tr></table><br><pre>"
        "Can we ship on Friday?</pre>",
        f"<span style='display:none'>Preview</span><script>alert(1)</script>{WROTE}<blockquote>"
        "Can we ship on Friday?"
        "</blockquote><blockquote style='margin:0 0 0 40px;border:none'>Yes, café &amp; all.</blockquote>",
        "<div>" * 3000 + f"Yes, café &amp; all.<br>{WROTE}<blockquote>Can we ship on Friday?",
    ],
    ids=["Gmail", "Apple Mail", "Outlook", "Thunderbird", "hidden and indented", "deep"],
)
def test_html_only(html, said):
    assert said(html, subtype="html") == EXCHANGE


def test_html_lists_and_tables_keep_their_items_apart(said):
    html = "<p>Costs:</p><ul><li><p>rent</p><li>power</ul>"
    html += "<table><tr><td>May<td>40<tr><td>June<td>50</table>a &lt; b"
    assert said(html, subtype="html") == [("Bob Ray", "Costs: | rent | power | May\t40 | June\t50 | a < b")]


@pytest.mark.parametrize(
    ("options", "body"),
    [
        ("", "Yes, \ncafé & \nall.\n\nAnn Lee wrote:\n> Can we ship on \n> Friday?\n-- \nBob"),
        ("; delsp=yes", "Yes, ca \nfé & all.\n\nAnn Lee wrote:\n> Can we ship on Fri \n> day?\n"),
    ],
)
def test_flowed(options, body, turns):
    raw = f"{HEAD}Content-Type: text/plain; charset=utf-8; format=flowed{options}\n\n{body}"
    assert turns(split_message(raw.encode(), "thread")) == EXCHANGE


@pytest.mark.parametrize("transfer", ["base64", "quoted-printable", "8bit"])
@pytest.mark.parametrize(
    ("charset", "text"),
    [("koi8-r", "Привет всем."), ("gb2312", "会议改到周五。"), ("iso-8859-15", "Ça coûte 5 €.")],
)
def test_declared_character_sets(charset, text, transfer, message):
    mail = message("", sender="Zoë Åberg <zoe@example.org>", Subject=f"Re: {text * 9}")
    mail.set_content(text, charset=charset, cte=transfer)
    table = split_message(bytes(mail), "thread")
    assert table[["title", "speaker", "text"]].values.tolist() == [[text * 9, "Zoë Åberg", text]]


@pytest.mark.parametrize("declared", ["us-ascii", "iso-8859-1", "utf-8", "unknown-8bit"])
@pytest.mark.parametrize("actual", ["utf-8", "cp1252"])
def test_a_wrong_western_character_set_does_no_harm(declared, actual, turns):
    raw = f"{HEAD}Content-Type: text/plain; charset={declared}\n\n{BODY}".encode(actual)
    assert turns(split_message(raw, "thread")) == EXCHANGE


def test_attached_messages_are_turns_and_other_attachments_are_not_read(message, turns):
    mail = message("Yes, café & all.")
    mail.add_alternative("<p>Yes, café &amp; all.</p>", subtype="html")
    mail.add_attachment(bytes(range(256)) * 400, "application", "pdf", filename="plan.pdf")
    mail.add_attachment("A log file.", filename="log.txt")
    mail.add_attachment(message("Can we ship on Friday?", sender="Ann Lee <ann@example.org>"))
    assert turns(split_message(bytes(mail), "thread")) == EXCHANGE


@pytest.mark.parametrize(
    "start", ["", "From bob at example.org  Wed Apr  3 09:00:00 2024\n"], ids=["eml", "mbox"]
)
@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode("cp1252"),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: codecs.BOM_UTF8 + text.encode(),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: b"\n\n" + text.encode(),
        lambda text: gzip.compress(text.encode()),
    ],
    ids=["Windows", "old Mac", "byte-order mark", "UTF-16", "empty lines first", "gzip"],
)
def test_files_saved_in_other_ways(start, save, tmp_path, turns):
    path = tmp_path / "saved.txt"
    path.write_bytes(save(f"{start}{HEAD}\n{BODY}"))
    assert is_mail(path)
    assert turns(read(path)) == EXCHANGE


def test_an_attached_message_in_base64(turns):
    inner = base64.encodebytes(b"From: Ann Lee <ann@example.org>\n\nCan we ship on Friday?").decode()
    raw = (
        f"{HEAD}Content-Type: multipart/mixed; boundary=b\n\n--b\n\nYes, café & all.\n--b\n"
        f"Content-Type: message/rfc822\nContent-Transfer-Encoding: base64\n\n{inner}--b--\n"
    )
    assert turns(split_message(raw.encode(), "thread")) == EXCHANGE


@pytest.mark.parametrize("plain", ["", "Your client cannot show HTML."])
def test_html_is_read_when_the_plain_part_only_points_to_it(plain, message):
    mail = message(plain)
    mail.add_alternative("<p>The real text.</p>", subtype="html")
    assert split_message(bytes(mail), "thread").text.tolist() == ["The real text."]


def test_apple_mails_own_file(tmp_path, turns):
    raw = f"{HEAD}\n{BODY}".encode()
    (tmp_path / "1.emlx").write_bytes(b"%d  \n%s<?xml version='1.0'?><plist/>" % (len(raw), raw))
    assert turns(read(tmp_path)) == EXCHANGE


def nested(depth):
    parts = "".join(f"Content-Type: multipart/mixed; boundary=b{n}\n\n--b{n}\n" for n in range(depth))
    return (HEAD + parts + "\nHello" + "".join(f"\n--b{n}--" for n in reversed(range(depth)))).encode()


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.eml", b"", "is empty"),
        ("a.mbox", bytes(range(256)), "not a mail message"),
        ("a.eml", HEAD[:50].encode(), "cut short"),
        ("a.eml", nested(1)[:-8], "cut short"),
        ("a.eml", f"{HEAD}\n".encode() + bytes(range(256)), "not text"),
        ("a.eml", nested(60), "nested over 50 deep"),
        ("a.eml", nested(2000), "nested over 50 deep"),
        (
            "a.eml",
            f"{HEAD}Content-Type: text/html\n\n{'<blockquote>' * 501}".encode(),
            "nested over 500 deep",
        ),
        ("a.eml", f"{HEAD}Content-Type: application/pkcs7-mime\n\nAAAA".encode(), "encrypted"),
        ("a.mbox", gzip.compress(HEAD.encode())[:-20], "damaged"),
        ("a.pst", b"!BDN" + bytes(600), "Drag its messages from Outlook into a folder"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_named_with_the_cause(name, content, cause, tmp_path):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=f"{name}: .*{cause}"):
        read(tmp_path / name)


@pytest.mark.parametrize("limit", ["MAX_MAILBOX_BYTES", "MAX_MESSAGE_BYTES"])
def test_a_file_past_a_limit_is_refused(limit, tmp_path, monkeypatch):
    monkeypatch.setattr(sources, limit, 100)
    (tmp_path / "a.eml").write_bytes(f"{HEAD}\n{BODY}".encode())
    with pytest.raises(InputError, match=r"a.eml: .*\d [MG]B"):
        read(tmp_path / "a.eml")
