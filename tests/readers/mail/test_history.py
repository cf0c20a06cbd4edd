"""A message's quoted history becomes turns, as each client and language writes it."""

import pandas as pd
import pytest

from convsum_lib.readers.mail import looks_like_mail, read_pasted, split_message

ASKED, ANSWER = "Can we ship on Friday?", "Friday works for me."
EXCHANGE = [("Ann Lee", ASKED), ("Bob Ray", ANSWER)]
ANN = "Ann Lee <ann@example.org>"
SENT = pd.Timestamp("2024-04-02 18:26", tz="UTC").timestamp()

ATTRIBUTIONS = [
    f"On Tue, Apr 2, 2024 at 6:26 PM {ANN} wrote:",
    f"On Tue, Apr 2, 2024 at 6:26\u202fPM {ANN}\nwrote:",
    "On Tue, Apr 2, 2024 at 6:26 PM, Ann Lee <\nann@example.org> wrote:",
    "On Tue, Apr 2, 2024 at 6:26 PM, Ann Lee <ann@example.org\n> wrote:",
    "On Tue, Apr 2, 2024 at 6:26 PM, Ann\nLee <ann@example.org> wrote:",
    "On Tuesday, April 2, 2024, 06:26:00 PM EDT, Ann Lee\n<ann@example.org>\nwrote:",
    f"    On 2 Apr 2024, at 18:26, {ANN} wrote:",
    "\tOn 4/2/24 6:26 PM, Ann Lee wrote:",
    "On 02/04/2024 18:26, Ann Lee wrote:",
    "On Tue, Apr 02, 2024 at 06:26:00PM +0000, Ann Lee wrote:",
    'On 4/2/24, 6:26 PM, "Lee, Ann" <ann@example.org<mailto:ann@example.org>> wrote:',
    "On Apr 2, 2024 6:26 PM, Ann Lee <ann at example.org> wrote:",
    f"ON TUE, APR 2, 2024 AT 6:26 PM {ANN} WROTE:",
    f"---- On Tue, 02 Apr 2024 18:26:00 +0000 {ANN} wrote ---",
    "At 06:26 PM 4/2/2024 +0000, Ann Lee wrote:",
    "Ann Lee wrote on 2024-04-02 18:26:",
    "Ann Lee/Sales/Acme wrote on 04/02/2024 06:26:00 PM:",
    f"* {ANN} [2024-04-02 18:26]:",
    f"2024-04-02 18:26 GMT+00:00 {ANN}:",
    f">>> {ANN} 4/2/2024 6:26 PM >>>",
    f"Am Di., 2. Apr. 2024 um 18:26 Uhr schrieb {ANN}:",
    "Am 02.04.24 um 18:26 schrieb Ann Lee:",
    f"{ANN} schrieb am Di., 2. Apr. 2024 um\n18:26 Uhr:",
    f"{ANN} hat am 02.04.2024 18:26 CEST geschrieben:",
    f"Le mar. 2 avr. 2024 à 18:26, {ANN} a écrit\u00a0:",
    f"Le mar. 2 avr. 2024 à 18:26, {ANN} a\nécrit :",
    "El mar, 2 abr 2024 a las 18:26, Ann Lee (<ann@example.org>) escribió:",
    f"Em ter., 2 de abr. de 2024 às 18:26, {ANN} escreveu:",
    f"Il giorno mar 2 apr 2024 alle ore 18:26 {ANN} ha scritto:",
    f"Op di 2 apr 2024 om 18:26 schreef {ANN}:",
    f"Op 2 apr. 2024 om 18:26 heeft {ANN} het volgende geschreven:",
    f"Den tis 2 apr. 2024 kl 18:26 skrev {ANN}:",
    f"tir. 2. apr. 2024 kl. 18.26 skrev {ANN}:",
    f"ti 2. huhtik. 2024 klo 18.26 {ANN} kirjoitti:",
    f"wt., 2 kwi 2024 o 18:26 {ANN} napisał(a):",
    "W dniu 02.04.2024 o 18:26, Ann Lee pisze:",
    f"{ANN}, 2 Nis 2024 Sal, 18:26 tarihinde şunu yazdı:",
    f"вт, 2 апр. 2024 г. в 18:26, {ANN}:",
    "02.04.2024 18:26, Ann Lee пишет:",
    f"{ANN} 于2024年4月2日周二 18:26写道：",
    f"在 2024年4月2日，下午6:26，{ANN} 写道：",
    f"2024年4月2日(火) 18:26 {ANN}:",
    f"2024/04/02 18:26、{ANN}のメール:",
    f"2024년 4월 2일 (화) 오후 6:26, {ANN}님이 작성:",
]

HEADER_BLOCKS = [
    "-----Original Message-----\nFrom: Lee, Ann\nSent: Tuesday, April 2, 2024 6:26 PM\nTo: Ray, Bob\n"
    "Subject: Launch",
    f"{'_' * 32}\nFrom: {ANN}\nSent: 02 April 2024 18:26\nTo: Bob Ray\nCc: Cy Fox\nSubject: Launch\n"
    "Importance: High",
    "From: Ann Lee [mailto:ann@example.org]\nSent: Tuesday, April 02, 2024 6:26 PM\nSubject: Launch",
    "From: Ann Lee\nSent: Tuesday, April 2, 2024 6:26 PM",
    f"*From:* {ANN}\n*Date:* Tuesday, 2 April 2024 at 18:26\n*To:* Bob\n*Subject:* Launch",
    f"From: {ANN}\n\nSent: Tuesday, April 2, 2024 6:26 PM\n\nTo: Bob Ray\n\nSubject: Launch",
    f"FROM: {ANN}\nSENT: TUESDAY, APRIL 2, 2024 6:26 PM\nSUBJECT: LAUNCH",
    f"From: {ANN} Sent: Tuesday, April 2, 2024 6:26 PM To: Bob Ray Subject: Launch",
    "From: list-bounces@example.org On Behalf Of Ann Lee\nSent: Tuesday, April 2, 2024 6:26 PM\n"
    "Subject: Launch",
    f"From: {ANN}\nSent: April 2, 2024 6:26 PM\nTo: Bob Ray <bob@example.org>; Cy Fox <cy@example.org>; Di\n"
    "Moss <di@example.org>\nSubject: Launch of the new ordering system in the northern and the\n"
    "western regions",
    f"---------- Forwarded message ---------\nFrom: {ANN}\nDate: Tue, Apr 2, 2024 at 6:26 PM\n"
    "Subject: Launch\nTo: Bob",
    "-------- Forwarded Message --------\nSubject: \tLaunch\nDate: \tTue, 2 Apr 2024 18:26:00 +0000\n"
    f"From: \t{ANN}",
    f"Begin forwarded message:\n\nFrom: {ANN}\nSubject: Launch\nDate: 2 April 2024 at 18:26:00 GMT\nTo: Bob",
    f"-------- Original message --------\nFrom: {ANN}\nDate: 4/2/24 6:26 PM (GMT+00:00)\nTo: Bob\n"
    "Subject: Launch",
    "----- Forwarded by Bob Ray/Sales/Acme on 04/03/2024\n08:00 AM -----\n\n\tAnn Lee@ACME\n"
    "\tSent by: Cy Fox\n"
    "\t04/02/2024 06:26 PM\n\t\t\n\t\t To: Bob Ray/Sales/Acme@Acme, Di\nMoss/Sales/Acme@Acme\n"
    "\t\t cc:\n\t\t Subject: Launch",
    f"{ANN} on 04/02/2024 06:26:00 PM\nPlease respond to ann@example.org\nTo: bob@example.org\ncc:\n"
    "Subject: Launch",
    "From: Ann Lee/Sales/Acme on 04/02/2024 06:26 PM\n\nTo: Bob Ray/Sales/Acme\n\ncc:\n\nSubject: Launch",
    f"{ANN}\n04/02/2024 06:26 PM\n\nTo\nBob Ray/Sales/Acme\ncc\n\nSubject\nLaunch",
    f"-----Ursprüngliche Nachricht-----\nVon: {ANN}\nGesendet: Dienstag, 2. April 2024 18:26\n"
    "An: Bob\nBetreff: Launch",
    f"De\u00a0: {ANN}\nEnvoyé\u00a0: mardi 2 avril 2024 18:26\nÀ\u00a0: Bob Ray\nObjet\u00a0: Launch",
    "De: Ann Lee\nEnviado el: martes, 2 de abril de 2024 6:26 p. m.\nPara: Bob Ray\nAsunto: Launch",
    "De: Ann Lee\nEnviada em: terça-feira, 2 de abril de 2024 18:26\nAssunto: Launch",
    "Da: Ann Lee\nInviato: martedì 2 aprile 2024 18:26\nA: Bob Ray\nOggetto: Launch",
    "Van: Ann Lee\nVerzonden: dinsdag 2 april 2024 18:26\nAan: Bob Ray\nOnderwerp: Launch",
    "Från: Ann Lee\nSkickat: den 2 april 2024 18:26\nTill: Bob Ray\nÄmne: Launch",
    "Od: Ann Lee\nWysłano: wtorek, 2 kwietnia 2024 18:26\nDo: Bob Ray\nTemat: Launch",
    "От: Ann Lee\nОтправлено: 2 апреля 2024 г. 18:26\nКому: Bob Ray\nТема: Launch",
    f"发件人：{ANN}\n发送时间：2024年4月2日 18:26\n收件人：Bob Ray\n主题：Launch",
    "差出人: Ann Lee\n送信日時: 2024年4月2日 18:26\n宛先: Bob Ray\n件名: Launch",
    "보낸 사람: Ann Lee\n보낸 날짜: 2024년 4월 2일 화요일 오후 6:26\n받는 사람: Bob Ray\n제목: Launch",
    f"Saatja: {ANN}\nSaadetud: 2. aprill 2024 18:26\nAdressaat: Bob <bob@example.org>\nTeema: Launch",
]


@pytest.mark.parametrize("mark", ["> ", ""])
@pytest.mark.parametrize("marker", ATTRIBUTIONS + HEADER_BLOCKS)
def test_the_earlier_message_comes_first_with_its_author_and_date(marker, mark, message, turns):
    table = split_message(bytes(message(f"{ANSWER}\n\n{marker}\n\n{mark}{ASKED}\n")), "thread")
    assert turns(table) == EXCHANGE
    assert table.start[0] == SENT
    assert not table.quoted.any()


@pytest.mark.parametrize("marker", [ATTRIBUTIONS[1], ATTRIBUTIONS[6], HEADER_BLOCKS[0], HEADER_BLOCKS[12]])
def test_the_marker_may_be_inside_the_quotation(marker, said):
    assert (
        said(f"{ANSWER}\n\n" + "".join(f"> {line}\n" for line in f"{marker}\n\n{ASKED}".split("\n")))
        == EXCHANGE
    )


@pytest.mark.parametrize(
    "body",
    [
        f"Ann Lee wrote:\n> {ASKED}\n{ANSWER}",
        f"{ANN} writes:\n\n> {ASKED}\n\n{ANSWER}",
        f"Quoting {ANN}:\n\n> {ASKED}\n\n{ANSWER}",
        f"On Tuesday, April 2, 2024, {ANN} wrote:\n\n>{ASKED}\n\n{ANSWER}",
        f"{ANSWER}\n\nOn 2 April 2024, Ann Lee wrote:\n{ASKED}",
        f"{ANSWER}\n\nOn 2 Apr 2024 at 18:26, Ann Lee (Team 2) <ann@example.org> wrote:\n{ASKED}",
        f"{ANSWER}\n\nFrom: Ann Lee\nDate: Tuesday, April 2, 2024 at 6:26 PM\n\n{ASKED}",
        f"{ANSWER}\n{ATTRIBUTIONS[0]}\n> {ASKED}",
        f"{ANSWER} {ATTRIBUTIONS[0]}\n> {ASKED}",
        f"{ANSWER}\n{HEADER_BLOCKS[2]}\n{ASKED}",
        f"{ANSWER}\n\nFrom: {ANN}\nSubject: Launch\n\n{ASKED}",
        f"{ANSWER}\n\nBegin forwarded message:\n\n> From: {ANN}\n> Subject: Launch\n>\n> {ASKED}",
        f"----- Forwarded message from {ANN} -----\n\n{ASKED}\n\n----- End forwarded message -----\n\n"
        f"{ANSWER}",
        f"On 4/2/24 6:26 PM, Ann Lee wrote:\n\n    {ASKED}\n\n{ANSWER}",
    ],
)
def test_other_layouts(body, said):
    assert said(body) == EXCHANGE


@pytest.mark.parametrize(
    "text",
    [
        "On Monday the auditor wrote:\nThe books are fine.",
        "On 2 April 2024 at 18:26 the backup job wrote:\nDisk full.",
        "On 2 April 2024 the Times wrote:\nPrices fell.",
        "Here is what Ann wrote:\nShip it.",
        "Ann wrote:\nShip it.",
        "From: London\nTo: Paris\nDate: 3 May 2024 10:00",
        "Date: Monday 8 April 2024, 10:00\nSubject: Budget review",
        "From: Monday 4 March 2024\nTo: Friday 8 March 2024\nSubject: Onboarding week",
        "From: the start it was hard.\nSubject: to change.\nTo: be fair.",
        "From: 9:00\nTo: 17:00",
        "To: the whole team\nSubject: a reminder",
        "From: alerts@example.org\nTo: ops@example.org",
        "From what I see, it works.\nTo be clear: it does.",
        "Contact: Ann Lee <ann@example.org>\nWhen: 3 May 2024 10:00\nWhere: Room 4\nBring: a laptop",
        "Original message\nIt was too long.",
        ">50 people came.",
    ],
)
def test_text_that_looks_like_a_marker_is_the_writers_own(text, said):
    [(speaker, sentences)] = said(f"Note this.\n\n{text}\n\nThat is all.")
    assert speaker == "Bob Ray"
    assert sentences.replace("| ", "").split() == f"Note this. {text} That is all.".split()


def test_a_sentence_that_introduces_a_quotation_is_kept(message):
    body = "I disagree with what you wrote:\n> Ship it now.\nIt is not ready."
    table = split_message(bytes(message(body)), "thread")
    assert table[["speaker", "text", "quoted"]].values.tolist() == [
        ["", "Ship it now.", False],
        ["Bob Ray", "I disagree with what you wrote:", False],
        ["Bob Ray", "It is not ready.", False],
    ]


def test_inline_answers_are_parted_from_what_they_answer(said):
    body = """Ann Lee wrote:
> Cy Fox wrote:
>> The old server is full.
> Can we move it?
Yes.
>> We also need a new switch.
> Who pays for that?
finance does
> And when do we expect the last of the customers to have been moved to the
new
> system?

In May.
"""
    assert said(body) == [
        ("Cy Fox", "The old server is full. | We also need a new switch."),
        (
            "Ann Lee",
            "Can we move it? | Who pays for that? | "
            "And when do we expect the last of the customers to have been moved to the new system?",
        ),
        ("Bob Ray", "Yes. | finance does | In May."),
    ]


def test_history_is_ordered_by_nesting_and_not_by_its_zoneless_dates(message, turns):
    body = """Agreed.

From: ann@example.org
Sent: Tuesday, April 2, 2024 9:05 AM
Subject: RE: Launch

Yes.

On Tue, Apr 2, 2024 at 5:50 PM Ray, Bob wrote:
> Is Friday too soon?
>
> On Tue, Apr 2, 2024 at 8:00 AM Ann Lee <ANN@example.org> wrote:
>> Yes.
"""
    table = split_message(bytes(message(body)), "thread")
    expected = [
        ("Ann Lee", "Yes."),
        ("Bob Ray", "Is Friday too soon?"),
        ("Ann Lee", "Yes."),
        ("Bob Ray", "Agreed."),
    ]
    assert turns(table) == expected
    assert table.start.is_monotonic_increasing


def test_a_passage_quoted_inline_and_again_below_counts_once(said):
    body = f"> {ASKED}\n\n{ANSWER}\n\n{ATTRIBUTIONS[0]}\n> The tests pass. {ASKED}"
    assert said(body) == [("Ann Lee", f"The tests pass. | {ASKED}"), ("Bob Ray", ANSWER)]


def test_a_forward_with_no_comment_is_the_forwarded_message(said):
    assert said(f"\n\n{HEADER_BLOCKS[10]}\n\n{ASKED}\n\n-- \nBob") == EXCHANGE[:1]


def test_a_history_of_two_thousand_messages_is_read(said):
    block = (
        "From: P{0} <p{0}@example.org>\nSent: April 2, 2024 6:26 PM\nSubject: Launch\n\nPoint {0} stands.\n\n"
    )
    found = said("".join(block.format(n) for n in range(2000)))
    assert found == [(f"P{n}", f"Point {n} stands.") for n in reversed(range(2000))]


@pytest.mark.parametrize(
    "text",
    [
        f"From: Bob Ray\nSent: April 3, 2024 9:00 AM\nSubject: RE: Launch\n\n{ANSWER}\n\n"
        f"{HEADER_BLOCKS[0]}\n\n{ASKED}",
        f"{HEADER_BLOCKS[2]}\n\n{ASKED}\n\nFrom: Bob Ray\nSent: April 2, 2024 7:00 PM\n"
        f"Subject: RE: Launch\n\n{ANSWER}",
        f"{ANN}\nApr 2, 2024, 6:26 PM\nto me\n\n{ASKED}\n\nBob Ray\n"
        f"Apr 3, 2024, 9:00 AM (2 days ago)\nto Ann\n\n{ANSWER}",
        f"{ANN}\tTue, Apr 2, 2024 at 6:26 PM\nTo: Bob Ray <bob@example.org>\n{ASKED}\n"
        f"Bob Ray <bob@example.org>\tWed, Apr 3, 2024 at 9:00 AM\nTo: {ANN}\n{ANSWER}\n[Quoted text hidden]",
        f"From: {ANN}\nDate: 2 April 2024 18:26\n\n{ASKED}\n\nFrom: Bob Ray <bob@example.org>\n"
        "Date: 2 April 2024 19:00\n\n"
        f"{ANSWER}\n\n> {ASKED}",
    ],
    ids=["newest first", "oldest first", "Gmail's page", "Gmail's print view", "typed"],
)
def test_a_pasted_thread(text, turns):
    assert looks_like_mail(text)
    assert turns(read_pasted(text.replace("\n", "\r\n"), "pasted")) == EXCHANGE


@pytest.mark.parametrize(
    "text",
    [
        "Ann: Shall we start?\nBob: Yes.\nAnn: Here is what Cy wrote:\nBob: Go on.",
        "Date: 2 April 2024\nSubject: Weekly meeting\n\nAnn: Shall we start?",
        "Ann Lee  0:03\nShall we start?\n\nBob Ray  0:07\nto be honest, no",
        "Dan: Ready?\nAn: Yes.\nVan: Me too.\nDo: Go.",
        ">> Shall we start?\n>> Yes.",
    ],
)
def test_a_transcript_does_not_look_like_mail(text):
    assert not looks_like_mail(text)
