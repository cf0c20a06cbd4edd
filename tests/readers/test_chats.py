"""Chats saved as text, and how a channel is split."""

import zipfile
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from convsum_lib import InputError, read
from convsum_lib.cli import main
from convsum_lib.readers.chats import channels, exports, posts

START = datetime(2024, 3, 14, 15, 4, tzinfo=UTC)
CHAT = [("ana", "Shall we order felt?"), ("ben", "Yes: two rolls."), ("ana", "Done")]


def log(pattern, chat=CHAT, minutes=range(10**6)):
    times = (START + timedelta(minutes=minute) for minute in minutes)
    return "".join(
        pattern.format(t=t, name=name, text=text) + "\n" for t, (name, text) in zip(times, chat, strict=False)
    )


def said(table):
    return list(zip(table.speaker, table.text, strict=True))


def groups(table):
    return [list(texts) for _, texts in table.groupby("conversation", sort=False).text]


LOGS = {
    "android uk": log("{t:%d/%m/%Y, %H:%M} - {name}: {text}"),
    "android us": log("3/14/24, {t:%I:%M}\u202fPM - {name}: {text}"),
    "android spain": log("14/3/24 {t:%I:%M} p.\xa0m. - {name}: {text}"),
    "android germany": log("{t:%d.%m.%y, %H:%M} - {name}: {text}"),
    "android finland": log("14.3.2024 klo {t:%H.%M} - {name}: {text}"),
    "android sweden": log("{t:%Y-%m-%d %H:%M} - {name}: {text}"),
    "android korea": log("2024. 3. 14. 오후 {t:%I:%M} - {name}: {text}"),
    "android taiwan": log("2024/3/14 下午{t:%I:%M} - {name}: {text}"),
    "android egypt": log("١٤\u200f/٣\u200f/٢٠٢٤، {t:%I:%M} م - {name}: {text}"),
    "android old": log("{t:%b %d, %Y, %I:%M %p} - {name}: {text}"),
    "android words": log("14/03/2024, 3:{t:%M} in the afternoon - {name}: {text}"),
    "android words germany": log("14.03.24, 3:{t:%M} nachmittags - {name}: {text}"),
    "android quebec": log("{t:%Y-%m-%d, %H h %M} - {name}: {text}"),
    "iphone old": log("{t:%d/%m/%Y, %H:%M:%S}: {name}: {text}"),
    "mirc in colour": "Session Start: Thu Mar 14 09:00:00 2024\n" + log("\x0301[{t:%H:%M}] <{name}> {text}"),
    "textual with joins": log(
        "[{t:%FT%T}+0000] <{name}> {text}\n[{t:%FT%T}+0000] bo (b@c) joined the channel"
    ),
    "w3c 2024-03-14": log("{t:%T} <bo> bo has joined #shed\n{t:%T} <{name}> {text}"),
    "pidgin with quits": "Conversation with #shed at Thu 14 Mar 2024 09:00:00 AM UTC on me@a.org (irc)\n"
    + log(
        "({t:%T}) #shed: The topic is: felt\n({t:%T}) {name}: {text}\n({t:%T}) bo left the room (quit: Bye)."
    ),
    "zoom with reactions": log("{t:%F %T} From {name} to Everyone:\n\t{text}\n\tBo Chen, Cy:👍\n"),
    "webex wide": log("{t:%B %d, %Y     %I:%M  %p}     from {name} to Everyone:\n{text}"),
    "iphone": log("[{t:%d/%m/%Y, %H:%M:%S}] ~\u202f{name}: {text}"),
    "iphone us": log("[3/14/24, {t:%I:%M:%S %p}] \u202a{name}\u202c: {text}"),
    "whatsapp web": log("[{t:%H:%M, %d/%m/%Y}] {name}: {text}"),
    "irssi": "--- Log opened Thu Mar 14 09:00:00 2024\n09:01 -!- ana [a@b] has joined #shed\n"
    + log("{t:%H:%M} < {name}> {text}"),
    "weechat": log("{t:%F %T}\t@{name}\t{text}\n{t:%F %T}\t-->\tbo (b@c) has joined #shed"),
    "hexchat": "**** BEGIN LOGGING AT Thu Mar 14 09:00:00 2024\n\n"
    + log("{t:%b %d %T} <{name}>\t{text}\n{t:%b %d %T} *\tbo has quit (Ping timeout)"),
    "mirc": "Session Start: Thu Mar 14 09:00:00 2024\n"
    + log("[{t:%H:%M}] <+{name}> \x0304{text}\x0f\n[{t:%H:%M}] * bo (b@c) has joined #shed"),
    "znc 2024-03-14": log("[{t:%T}] <{name}> {text}\n[{t:%T}] *** Quits: bo (b@c) (Bye)"),
    "year first": log("{t:%Y %b %d %T} <{name}!~u@example.org> {text}"),
    "irccloud": log("[{t:%F %T}] <{name}> {text}\n[{t:%F %T}] * Socket closed\n[{t:%F %T}] * bo → bo_away"),
    "limnoria": log("{t:%FT%T}  <{name}> {text}"),
    "textual": log("[2024-03-14T16:{t:%M}:00+0100] <{name}> {text}"),
    "the lounge": log("[{t:%FT%T}.000Z] <{name}> {text}"),
    "konversation": log("[{t:%A, %B %d, %Y}] [{t:%I:%M:%S %p} UTC] <{name}>\t{text}"),
    "pidgin": "Conversation with #shed at Thu 14 Mar 2024 09:00:00 AM UTC on me@irc.example.org (irc)\n"
    + log("({t:%I:%M:%S %p}) {name}: {text}"),
    "zoom": log("{t:%F %T} From {name} to Everyone:\n\t{text}\n"),
    "webex": log("{t:%B %d, %Y    %I:%M %p}    from {name} to everyone:    {text}"),
}


@pytest.mark.parametrize("name", LOGS)
def test_every_layout_gives_the_same_chat(table_of, name):
    table = table_of(LOGS[name].replace("\n", "\r\n").encode("utf-8-sig"), f"{name}.log")
    assert said(table) == CHAT
    assert (table.start - START.timestamp()).tolist() == [0, 60, 120]
    assert (table.turn.tolist(), set(table.modality), set(table.conversation)) == (
        [0, 1, 2],
        {"email"},
        {name},
    )


@pytest.mark.parametrize(
    "head",
    [
        "{name} - {t:%d %B %Y}",
        "{name} — {t:%m/%d/%Y %I:%M %p}",
        "[{t:%F %H:%M}] {name}",
        "{name}\n{t:%b %d, %Y at %H:%M}",
    ],
)
def test_a_name_and_a_date_above_each_message(table_of, head):
    table = table_of(log(head + "\n{text}\n", minutes=[0, 1440, 2880]), "a.txt")
    assert said(table) == CHAT
    assert (table.start // 86400 - START.timestamp() // 86400).tolist() == [0, 1, 2]


@pytest.mark.parametrize(
    ("head", "again"),
    [
        ("{name}\n  {t:%H:%M}", "15:06"),
        ("{name}\n:palm_tree:  3:{t:%M} PM", "3:06"),
        ("{name}:tea:  3:{t:%M} PM", "3:06"),
        ("{name}\xa0\xa0[3:{t:%M} PM]", "[3:06 PM]"),
        ("[3:{t:%M} PM] {name}", "[15:06] ben"),
    ],
)
def test_a_copied_window_has_times_of_day(table_of, head, again):
    table = table_of(log(head + "\n{text}\n", CHAT[:2]) + f"{again}\nDone\n", "a.txt")
    assert said(table) == [*CHAT[:2], ("ben", "Done")]
    assert (table.start / 60 - 15 * 60).tolist() == [4, 5, 6]


def test_slacks_window_leaves_only_what_was_typed(table_of):
    posts = [
        "joined #shed.",
        "When? (edited) \n:+1::skin-tone-3:\n2\n\n+2\n3 replies\nLast reply todayView thread",
    ]
    posts += ["Today\nNew", "+1\nFriday, March 15th"]
    for stamp in "10:02", "3 hours ago":
        table = table_of("".join(f"Ana Silva\n  {stamp}\n{post}\n\n\n" for post in posts), "a.txt")
        assert said(table) == [("Ana Silva", text) for text in ("When?", "Today", "+1")]


def test_a_time_beside_a_date_is_hours_and_minutes(table_of):
    assert table_of(log("{name} - {t:%d/%m/%Y %H:%M}\n{text}"), "a.txt").start[0] == 15 * 3600 + 240


def test_an_action_is_told_from_the_clients_own_lines(table_of):
    lines = ["* Set by bo on Monday", "<Ana> Felt?", "* Ana has an idea", "* Rejoined channel #shed"]
    table = table_of("".join(f"[10:00] {line}\n" for line in lines), "a.log")
    assert said(table) == [("Ana", "Felt?"), ("Ana", "Ana has an idea")]


def test_whatsapps_notices_and_attachments_are_left_out(table_of):
    android = ["Messages and calls are end-to-end encrypted.", 'Ana created group "Shed: roof"']
    android += ["Ana: <Medien ausgeschlossen>", "Ana: IMG-1.jpg (file attached)\nThe hole.", "Bo added Ben"]
    android += ["Ben: This message was deleted", "Ben: Big.\n\nNote: very. <This message was edited>"]
    iphone = [
        "Shed: \u200eAna created this group",
        "Ana: \u200eimage omitted",
        "Ana: The hole. \u200e<attached: 1.jpg>",
    ]
    iphone += ["Ben: a.pdf • \u200e3 pages \u200edocument omitted", "Ben: Big.\nNote: very."]
    for head, lines in [("14/03/2024, 15:04 - ", android), ("\u200e[14.03.24, 15:04:00] ", iphone)]:
        table = table_of("".join(f"{head}{line}\n" for line in lines), "a.txt")
        assert said(table) == [("Ana", "The hole."), ("Ben", "Big."), ("Ben", "Note: very.")]
        assert table.turn.tolist() == [0, 1, 1]


def test_parts_of_the_day(table_of):
    times = ["1:00 nachts", "7:00 morgens", "12:00 mittags", "9:00 abends", "11:00 at night"]
    table = table_of("".join(f"14.03.24, {time} - Ana: Hello.\n" for time in times), "a.txt")
    assert sorted(table.start % 86400 // 3600) == [1, 7, 12, 21, 23]


def test_a_document_sent_by_whatsapp_leaves_no_name(table_of):
    lines = [
        "DOC-20240314-WA0001. (file attached)",
        "Roof plan.pdf (file attached)\nRoof plan.pdf",
        "Read it.",
    ]
    table = table_of("".join(f"14/03/2024, 15:04 - Ana: {line}\n" for line in lines), "a.txt")
    assert said(table) == [("Ana", "Read it.")]


def test_irc_without_times_in_front(table_of):
    table = table_of("<ana> Ready?    [10:01]\n* bo has joined #shed\n<ben> 10:30 suits me\n", "a.txt")
    assert said(table) == [("ana", "Ready?"), ("ben", "10:30 suits me")]


def test_an_order_that_the_whole_file_leaves_open_is_asked_for(table_of, tmp_path, capsys):
    def months(dates, **options):
        table = table_of("".join(f"{date}, 10:00 - Ana: Hello.\n" for date in dates), "a.txt", **options)
        return [datetime.fromtimestamp(start, UTC).month for start in table.start]

    assert months(["01/02/24", "01/13/24"], day_first=True) == [1, 1]
    assert months(["11/01/24", "02/02/24"]) == [1, 2]  # the other order runs backwards
    assert (months(["01/02/24"], day_first=True), months(["01/02/24"], day_first=False)) == ([2], [1])
    with pytest.raises(InputError, match="a.txt: .*'01/02/24'.*--day-first or --month-first"):
        months(["01/02/24", "03/04/24"])
    (tmp_path / "b.csv").write_bytes(b"start,text\n05/06/2024,Hello.\n")
    assert main(["summarize", str(tmp_path), "--day-first"]) == 0
    out = capsys.readouterr().out
    assert "2024-02-01" in out and "2024-06-05" in out


@pytest.mark.parametrize("head", ["00:01:0{n}\t{name}:\t", "00:01:0{n} From {name} to Everyone:\n\t"])
def test_zooms_chat_has_no_reactions_and_no_quoted_openings(table_of, head):
    chat = [
        ("Ana | Shed", "Felt?"),
        ("ben", 'Reacted to "Felt?" with 👍'),
        ("bo", 'Reacted to Felt? with "👍"'),
    ]
    chat += [("bo", 'Removed a 👍 reaction from "Felt?"'), ("bo", 'Heeft gereageerd op "Two\nlines" met 👍')]
    chat += [("ben", 'Replying to "Felt?"\n\nYes.'), ("ben", "Reacted to the news badly")]
    table = table_of(
        "".join(head.format(n=n, name=name) + f"{text}\n" for n, (name, text) in enumerate(chat)), "a.txt"
    )
    assert said(table) == [("Ana | Shed", "Felt?"), ("ben", "Yes."), ("ben", "Reacted to the news badly")]
    assert (table.start.tolist(), table.turn.tolist()) == ([60, 65, 66], [0, 1, 2])


def test_irc_runs_past_midnight_and_keeps_actions(table_of):
    lines = "[23:59] <ana> still up?\n[00:01] * ben nods\n"
    assert table_of(lines, "a.log", since="2030-01-01").start.tolist() == [86340, 86460]
    table = table_of(lines, "#shed_20241231.log")
    assert said(table) == [("ana", "still up?"), ("ben", "ben nods")]
    assert table.start[1] == datetime(2025, 1, 1, 0, 1, tzinfo=UTC).timestamp()


def test_a_pasted_log_keeps_its_preface_and_wrapped_lines(table_of):
    lines = (
        "Shed\nWe met on IRC.\n"
        + "10:00 -!- bo has quit\n" * 30
        + "10:01 <\x1b[1mana\x1b[0m> felt is\n  cheap\n"
    )
    assert said(table_of(lines, "a.txt")) == [("", "We met on IRC."), ("ana", "felt is"), ("ana", "cheap")]


@pytest.mark.parametrize(
    "lines",
    ["[0:03] Ana: Hi.\n[0:05] <laughs> Yes.\n[0:09] Ben: Good.\n", "(0:03) Ana: Hi.\n(0:09) Ben: Good.\n"],
)
def test_a_transcript_that_resembles_a_log_stays_a_meeting(table_of, lines):
    assert table_of(lines, "a.txt").iloc[-1][["speaker", "start", "modality"]].tolist() == [
        "Ben",
        9,
        "meeting",
    ]


def test_a_channel_is_cut_at_silences_but_not_before_an_answer(table_of):
    texts = ["a", "b", "c", "d", "e", "f?", "g", "h", "i", "j"]
    chat = [(["ana", "ben"][n % 2], text) for n, text in enumerate(texts)]
    table = table_of(
        log("{t:%F %T} <{name}> {text}", chat, [0, 1, 2, 90, 91, 92, 900, 2000, 2001, 2002]), "shed.log"
    )
    assert groups(table) == [texts[:3], texts[3:7], texts[7:]]
    assert table.conversation[0] == "shed: a (2024-03-14)"


def test_conversations_that_run_at_once_are_parted(table_of):
    chat = [("ana", "roof?"), ("cy", "tap?"), ("ben", "ana: felt"), ("di", "cy, washer"), ("ed", "hello")]
    chat += [("ana", "ben: thanks"), ("cy", "di: size?"), ("di", "small")]
    assert groups(table_of(log("[{t:%T}] <{name}> {text}", chat), "a.log")) == [
        ["roof?", "ana: felt", "ben: thanks"],
        ["tap?", "cy, washer", "di: size?", "small"],
        ["hello"],
    ]


def test_a_channel_that_never_pauses_is_cut_and_loses_nothing(table_of):
    chat = [("ana", f"line {n}") for n in range(1000)]
    table = table_of(log("{t:%F %T} <{name}> {text}", chat), "a.log")
    assert said(table) == chat
    assert table.conversation.value_counts().between(100, channels.MOST).all()


def test_a_folder_gives_zipped_chats_and_irc_logs_but_no_other_zip_or_log(tmp_path):
    for name, member in [("shed.zip", "_chat.txt"), ("other.zip", "notes.txt")]:
        with zipfile.ZipFile(tmp_path / name, "w") as archive:
            archive.writestr(member, LOGS["iphone"])
            archive.writestr("1.jpg", b"\xff\xd8")
    (tmp_path / "irc.log").write_bytes(LOGS["irssi"].encode())
    (tmp_path / "build.log").write_bytes(
        b"2024-03-14 10:00:00 - INFO: started\n2024-03-14 10:00:01 - ERROR: lost\n"
    )
    assert read(tmp_path).conversation.unique().tolist() == ["irc", "shed"]
    assert said(read(tmp_path / "shed.zip")) == CHAT


@pytest.mark.parametrize(
    ("module", "limit", "cause"),
    [
        (exports, "MAX_BYTES", "for a chat or channel"),
        (exports, "MAX_EXPORT_BYTES", "unpacks"),
        (posts, "MAX_POSTS", "messages"),
    ],
)
def test_limits(tmp_path, monkeypatch, module, limit, cause):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("WhatsApp Chat with Ana.txt", LOGS["android uk"])
    monkeypatch.setattr(module, limit, 2)
    with pytest.raises(InputError, match=f"a.zip: .*{cause}"):
        read(tmp_path / "a.zip")


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=200)
@given(
    st.sampled_from(sorted(LOGS)),
    st.integers(0, 150),
    st.integers(0, 20),
    st.text(":-/.\n\t<>[] 0139ap\u200e"),
)
def test_a_damaged_log_is_read_or_refused_in_one_line(table_of, name, start, length, noise):
    try:
        table = table_of(LOGS[name][:start] + noise + LOGS[name][start + length :], "a.txt")
    except InputError as error:
        assert "a.txt" in str(error) and "\n" not in str(error)
    else:
        assert table.text.str.strip().ne("").all()
