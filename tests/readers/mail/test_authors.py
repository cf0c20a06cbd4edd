"""Words stay in the right mouth: after cut quotations, in forwards, and in lists' archives."""

import textwrap

import pytest

from convsum_lib import read
from convsum_lib.readers.mail.people import read_person

ANN, WROTE = "Ann Lee <ann@example.org>", "On Tue, 2 Apr 2024 at 09:00, Ann Lee <ann@example.org> wrote:"
ASKED, ANSWER = "Can we ship on Friday?", "No, the parts are late."
EXCHANGE = [("Ann Lee", ASKED), ("Bob Ray", ANSWER)]


@pytest.mark.parametrize(
    "gap", ["[...]", "\n<snip>\n", "...", "(…)", "[long log snipped]", "--8<--", "> [...]", "[..]\n[SNIP]"]
)
@pytest.mark.parametrize("above", ["", "Hi,\n\n"])
def test_an_answer_after_an_elided_quotation(gap, above, said):
    expected = [EXCHANGE[0], ("Bob Ray", "Hi, | " * bool(above) + ANSWER)]
    assert said(f"{above}{WROTE}\n{gap}\n> {ASKED}\n\n{ANSWER}") == expected


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (f"{WROTE}\n[...]\n\n{ANSWER}", EXCHANGE[1:]),
        (f"{WROTE}\nHi Ann,\n> {ASKED}\n{ANSWER}", [EXCHANGE[0], ("Bob Ray", f"Hi Ann, | {ANSWER}")]),
        (f"{WROTE}\n\n{ANSWER}", [("", ANSWER)]),
        (f"> {WROTE}\n> [...]\n> {ASKED}\n\n{ANSWER}", EXCHANGE),
        (
            f"{WROTE}\n> Cy Fox wrote:\n[...]\n>> Ready?\n> {ASKED}\n\n{ANSWER}",
            [("Cy Fox", "Ready?"), *EXCHANGE],
        ),
    ],
    ids=["nothing quoted", "a greeting between", "in doubt", "Apple Mail", "nested"],
)
def test_an_attribution_without_its_quotation_below(body, expected, said):
    assert said(body) == expected


@pytest.mark.parametrize(
    "header",
    [
        f"  ----- Forwarded Message ----- From: {ANN}To: Bob <bob@example.org>"
        "Sent: 2 April 2024, 09:00Subject: Ship",
        f"--- Przekazana wiadomość --- Od: {ANN}Do: Bob <b@example.org>Dw Cy "
        "Wysłano: 2.04.2024, 09:00 CETTemat: X",
        f"----- Mensagem reencaminhada ----- De: {ANN}Para: Bob "
        "Enviado: 2 de abril de 2024, 09:00 CETAssunto X",
        f"----- Message transmis ----- De : {ANN}À : Bob Ray"
        "Envoyé : mardi 2 avril 2024, 09:00 UTC+1Objet : X",
        f"From: {ANN} Sent: Tuesday, April 2, 2024 9:00 AM To: Bob Ray Subject: Ship",
        f"-------- Words Unknown / Here --------\nSubject: \tX\nDate: \t2 Apr 2024 09:00\n"
        f"From: \t{ANN}\nTo: \tBob\n",
        f"Začiatok preposlanej správy:\n\nOd: {ANN}\nPredmet: X\nDátum: 2. apríla 2024 o 9:00\nPre: Bob\n",
        "2/4/2024 9:00 používateľ Ann Lee (<ann@example.org>) napísal:\n",
        'Den 2024-04-02 09:00 skrev "Ann Lee" <ann@example.org> följande:\n',
        f"{'_' * 32}\nFrom: {ANN}\n",
        "Le 02/04/2024 ? 09:00, Ann Lee a ?crit?:",
        "On Tue, Apr 2, 2024 at 9:00?AM Ann Lee <ann using example.org> wrote:",
    ],
)
@pytest.mark.parametrize("mark", ["", "> "])
def test_forwards_and_attributions_as_clients_and_archives_leave_them(header, mark, said):
    forward = textwrap.indent(f"{header}\n{ASKED}", mark, lambda _: True)
    assert said(f"{ANSWER}\n\n{forward}") == EXCHANGE


def test_names_in_an_archive_that_keeps_only_ascii(said):
    quoted = "? Tue, 2 Apr 2024 09:00:00 +0200\nZo? van der Berg <zoe at example.org> ?????:\n> Ready?"
    assert said(f"{quoted}\n\nYes.", To="Zoë van der Berg <z@example.net>")[0] == (
        "Zoë van der Berg",
        "Ready?",
    )


def test_a_forward_with_no_comment_keeps_its_author(said):
    assert said(f"{WROTE}\n\n{ASKED}", Subject="Fwd: Ship") == EXCHANGE[:1]


@pytest.mark.parametrize(
    "sender",
    [
        "@nn@|ee @end|ng |rom ex@mp|e@org (Ann Lee)",
        "ann @ending from ex@mple@org (Lee, Ann)",
        "lee m@iii@g oii ex@mpie@org (Ann Lee)",
        "ann at example.org (Lee, Ann (Acme) [E])",
        "ann at localhost (Ann Lee)",
        "ann@example.... (Ann Lee)",
        "ann@example.org (Ann Lee, Head of Sales)",
        "Ann Lee <ann using example.org>",
    ],
)
def test_the_name_beside_a_disguised_address(sender):
    assert read_person(sender).name == "Ann Lee"


def test_a_scrambled_archive_keeps_authors_and_threads(tmp_path, turns):
    post = "From {0}  Tue Apr  2 09:00:00 2024\nFrom: {0} ({1})\nSubject: [dev] Ship\n{2}\n\n{3}\n\n".format
    nameless = "cy m@iii@g oii ex@mpie@org"
    (tmp_path / "2024q2.txt").write_text(
        post("@nn @end|ng |rom ex@mp|e@org", "Ann Lee", "Message-ID: <1>", ASKED)
        + post("bob @end|ng |rom ex@mp|e@org", "Bob Ray", "In-Reply-To: <1>", f"{WROTE}\n> {ASKED}\n{ANSWER}")
        + post(nameless, nameless, "In-Reply-To: <1>", "Pity."),
        "utf-8",
    )
    assert turns(read(tmp_path / "2024q2.txt")) == [*EXCHANGE, ("cy@ex@mpie@org", "Pity.")]


@pytest.mark.parametrize(
    "signature", ["Best,\nBob", "Bob Ray\n+1 555 010 0199", "-- \nBob Ray", "--", "Thanks!"]
)
@pytest.mark.parametrize(
    "tail",
    [
        "[1] https://example.org/plan",
        "[1]: https://example.org/plan\n[2]: https://example.org/costs",
        "(1) https://example.org/plan",
        "*https://example.org/plan",
        "Slides: https://example.org/plan",
        "Name:\nPhone:\nEmail:",
        "Name ________\nPhone ________\nEmail ________",
        "Name: Cy Fox\nTitle: Sales Manager\nPhone: 555 010 0100",
        "[ ] I will come\n[ ] I cannot come",
        "2024-04-02 09:00:01 ERROR disk 4012 full",
    ],
)
def test_a_footnote_a_form_or_a_log_under_the_signature_stays(signature, tail, said):
    [(_, sentences)] = said(f"{ANSWER}\n\n{signature}\n\n{tail}\n")
    assert sentences.replace("| ", "").replace("Thanks! ", "").split() == f"{ANSWER} {tail}".split()


def test_lines_without_full_stops_are_not_one_sentence(said):
    lines = [
        f"we still have to move shelf {n} to the new room before the painters come in" for n in range(25)
    ]
    assert said("\n".join(lines)) == [("Bob Ray", " | ".join(lines))]


FIELDS = f"From: {ANN}\nTo: bob@example.org\nDate: Tue, 2 Apr 2024 09:00:00 +0000\nSubject: Launch"
GRID = [field.split(": ") for field in FIELDS.split("\n")]
OTHER_CLIENTS = {
    "zoho": f"====== Forwarded message ======\n{FIELDS}\n====== Forwarded message ======\n\n{ASKED}",
    "the bat": f"This is a forwarded message\n{FIELDS}\n\n===8<=====Original message text=====\n{ASKED}\n"
    "===8<=====End of original message text=====",
    "netease": "---- Replied Message ----\n" + "".join(f"| {k} | {v} |\n" for k, v in GRID) + ASKED,
    "netease as html": "---- Replied Message ----\n" + "".join(f"{k}\t{v}\n" for k, v in GRID) + ASKED,
    "qq": f"------&nbsp;原始邮件&nbsp;------\n{FIELDS.replace('>', '&gt;')}\n\n{ASKED}",
    "yandex": f"----- Пересылаемое сообщение -----\n02.04.2024, 09:00, {ANN}:\n\n{ASKED}\n"
    "----- Конец пересылаемого сообщения -----",
    "wrapped subject": f"----- Forwarded message -----\nFrom: {ANN}\n"
    f"Subject: {'Launch plans, ' * 4}and what is\nleft to do.\nTo: bob@example.org\n\n{ASKED}",
    "wrapped subject first": f"---- Forwarded Message ----\nSubject: {'Launch plans, ' * 3}and what\n"
    f"Remains to do\nDate: 2 Apr 2024 09:00\nFrom: {ANN}\n\n{ASKED}",
    "folded subject last": f"{FIELDS} plans{', plans' * 7}\n  And all that is left to do before it.\n\n"
    + ASKED,
    "only from and to": f"From: {ANN}\nTo: Bob <bob@example.org>\n\n{ASKED}",
    "only a name": f'----- Mail transféré -----\nDe: "Ann Lee"\n\n{ASKED}',
    "wrapped banner": f"----- Forwarded message from Ann Lee\n<ann@example.org> -----\n\n{ASKED}",
    "pegasus": f"--- Forwarded message follows ---\nFrom: {ANN}\nBCC to: Cy\nSubject: X\n\n{ASKED}",
    "gnus": f"--- Start of forwarded message ---\nResent-To: cy@example.org\n{FIELDS}\nList-Id: a\n\n{ASKED}",
    "samsung": f"--- Original Message ---\nSender : {ANN} Lead\nDate : 2024-04-02\nTitle : X\n\n{ASKED}",
    "orange": f"> Message du 02/04/24 09:00\n> De : {ANN}\n> A : Bob\n> Objet : X\n>\n> {ASKED}",
    "unlisted labels": f"From: {ANN}\nPosted: 2024-04-02 09:00\nTo: Bob\nFlag: red\nSubject: X\n\n{ASKED}",
    "delegate in swedish": "Fran: a@example.org\n[mailto:a@example.org]För Ann Lee\n"
    f"Skickat: den 2 april 2024 09:00\nTill: Bob\n?mne: X\n\n{ASKED}",
    "delegate in japanese": f"差出人: List <a@example.org> が {ANN} の代理で送信\n件名: X\n\n{ASKED}",
    "an archive in ascii": "De?: Ann Lee [ann at example.org]\nEnvoy??: 2 avril 2024 09:00\n??: Bob\n"
    f"Objet?: X\n\n{ASKED}",
    "lotus with a wrapped date": f"\tFrom:  {ANN}\n04/02/2024 09:00\n\nTo: Bob\ncc:\nSubject: X\n\n{ASKED}",
    "delegate": "发件人: List [mailto:a@example.org] 代表 Ann Lee\n"
    f"发送日期: 2024-04-02 09:00\n主题: X\n\n{ASKED}",
}


@pytest.mark.parametrize("client", OTHER_CLIENTS)
def test_other_clients_forwards_leave_no_header_text(client, said):
    assert said(f"{ANSWER}\n\n{OTHER_CLIENTS[client]}") == EXCHANGE


def test_a_forward_without_fields_is_nobodys(said):
    assert said(f"{ANSWER}\n\n--- Forwarded message follows ---\n{ASKED}") == [("", ASKED), EXCHANGE[1]]


@pytest.mark.parametrize(
    "lines",
    [
        "--- Looking forward ---",
        "--- Forwarded mail gets lost\n\nIt is an old fault --",
        "From: noreply@example.org\nTo: all@example.org",
        f"Sender: {ANN}\nTitle: Manager",
    ],
)
def test_what_only_resembles_a_forward_stays_the_writers(lines, said):
    ((speaker, text),) = said(f"{ANSWER}\n\n{lines}\n\n{ASKED}")
    assert speaker == "Bob Ray" and text.endswith(ASKED)


def test_an_answer_after_a_note_that_the_quotation_was_removed(said):
    ((speaker, text),) = said(f"Hi,\n\n{WROTE}\n[quoted text removed]\n\n{ANSWER}")
    assert speaker == "Bob Ray" and text.endswith(ANSWER)
