"""Drafts, deleted mail and spam are left out and counted, unless the user names them."""

import pytest

from convsum_lib import read
from convsum_lib.cli import main


def mail(text, marks=""):
    return f"From: ann@example.org\nSubject: {text}\nMessage-ID: <{text}>\n{marks or 'Status: R'}\n\n{text}\n"


def write(path, *messages):
    path.parent.mkdir(parents=True, exist_ok=True)
    single = path.suffix == ".eml" or path.parent.name == "cur"
    path.write_text(
        "".join("From - Mon Apr  1 09:00:00 2024\n" * (not single) + one for one in messages), "utf-8"
    )
    if path.parent.name == "cur":
        (path.parent.parent / "new").mkdir(exist_ok=True)
    return path


@pytest.mark.parametrize(
    ("marks", "kind"),
    [
        ("X-Gmail-Labels: Important,Drafts", "draft"),
        ("X-Gmail-Labels: =?UTF-8?Q?Entw=C3=BCrfe?=", "draft"),
        ("X-Gmail-Labels: Opened,\n Bin", "deleted"),
        ("X-Gmail-Labels: [Imap]/Trash", "deleted"),
        ("X-Gmail-Labels: Spam,Unread", "spam"),
        ("X-Mozilla-Status: 0019", "deleted"),
        ("X-Mozilla-Status2: 00200000", "deleted"),
        ("X-Mozilla-Draft-Info: internal/draft; vcard=0", "draft"),
        ("X-Mozilla-Keys: $label1 junk", "spam"),
        ("X-Status: AD", "deleted"),
        ("X-Evolution: 0000002a-0014", "draft"),
        ("X-Unsent: 1", "draft"),
    ],
)
def test_a_clients_marks(marks, kind, tmp_path):
    kept = "X-Gmail-Labels: Sent,Legal/Drafts,Spam reports\nX-Mozilla-Status: 0013\nX-Mozilla-Keys: nonjunk"
    with pytest.warns(UserWarning, match=f"left out 1 {kind}"):
        assert read(write(tmp_path / "all.mbox", mail("Kept.", kept), mail("No.", marks))).text.tolist() == [
            "Kept."
        ]
    assert read(write(tmp_path / "one.eml", mail("Named.", marks))).text.tolist() == ["Named."]


@pytest.mark.parametrize(
    ("file", "named"),
    [
        ("Trash", "Trash"),
        ("Trash.sbd/Old", "Trash.sbd"),
        ("Deleted Messages.mbox/mbox", "Deleted Messages.mbox/mbox"),
        ("Éléments supprimés/2024/a.eml", "Éléments supprimés"),
        ("[Gmail].sbd/Спам", "[Gmail].sbd/Спам"),
        (".INBOX.Entw&APw-rfe/cur/1", ".INBOX.Entw&APw-rfe"),
        ("cur/2!2,ST", "cur/2!2,ST"),
        ("cur/2!2,D", "cur/2!2,D"),
    ],
)
def test_a_folders_name_and_a_maildirs_flags(file, named, tmp_path):
    root = tmp_path / "drafts" / "mail"
    write(root / "cur" / "1!2,RS", mail("Kept."))
    write(root / "draft.eml", mail("Too."))
    write(root / file, mail("Named."))
    with pytest.warns(UserWarning, match="left out 1 "):
        assert sorted(read(root).text) == ["Kept.", "Too."]
    assert read(root / named).text.tolist() == ["Named."]


def test_named_drafts_are_read_without_their_deleted_versions(tmp_path):
    draft = "X-Mozilla-Draft-Info: internal/draft\nX-Mozilla-Status: 000"
    with pytest.warns(UserWarning, match="left out 1 deleted message;"):
        table = read(write(tmp_path / "Drafts", mail("Old.", draft + "8"), mail("New.", draft + "0")))
    assert table.text.tolist() == ["New."]


def test_apple_mails_flags(tmp_path):
    for number, flags in enumerate([1, 65]):
        raw = mail(f"Flags{flags}.")
        plist = f"<plist><dict><key>flags</key>\n<integer>{flags}</integer></dict></plist>"
        (tmp_path / f"{number}.emlx").write_bytes(f"{len(raw)}\n{raw}{plist}".encode())
    with pytest.warns(UserWarning, match="left out 1 draft"):
        assert read(tmp_path).text.tolist() == ["Flags1."]


def test_the_command_says_how_many_and_succeeds(tmp_path, capsys):
    spam = [mail(f"Prize{n}.", "X-Gmail-Labels: Spam") for n in range(2)]
    path = write(tmp_path / "all.mbox", mail("Kept."), mail("Unsent.", "X-Unsent: 1"), *spam)
    assert main(["summarize", str(path)]) == 0
    assert capsys.readouterr().err.startswith("convsum: left out 1 draft, 2 spam messages;")
