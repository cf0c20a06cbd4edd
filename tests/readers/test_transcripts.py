import io
import json
import zipfile

import docx
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from convsum_lib import InputError, read
from convsum_lib.readers.transcripts import speech, word

TALK = [("Ana Silva", "We ship on Friday."), ("Ben Okoye", "Is the manual ready?"), ("Ana Silva", "Yes.")]


def said(table):
    return list(zip(table.speaker, table.text, strict=True))


def vtt(*cues):
    def clock(seconds):
        return f"{int(seconds // 60):02}:{seconds % 60:06.3f}"

    return "WEBVTT\n\n" + "".join(f"{clock(start)} --> {clock(end)}\n{text}\n\n" for start, end, text in cues)


def layout(pattern):
    return "".join(
        pattern.format(n=n + 1, name=name, text=text, s=10 * n + 3, e=10 * n + 6)
        for n, (name, text) in enumerate(TALK)
    )


def word_file(*paragraphs):
    document, file = docx.Document(), io.BytesIO()
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    document.save(file)
    return file.getvalue()


TIMED = {
    "zoom.vtt": "WEBVTT\n\n" + layout("{n}\n00:00:{s:02}.000 --> 00:00:{e:02}.000\n{name}: {text}\n\n"),
    "teams.vtt": "WEBVTT\n\n"
    + layout("7f-{n}/0\n00:00:{s:02}.000 --> 00:00:{e:02}.000\n<v {name}>{text}</v>\n\n"),
    "unpadded.vtt": "WEBVTT\n\n" + layout("0:0:{s}.0 --> 0:0:{e}.0\n<v {name}>{text}\n"),
    "commas.VTT": "WEBVTT\n\n"
    + layout("00:{s:02},000 --> 00:{e:02},000 line:0\n{name}: {text}\n\nNOTE ok\n\n"),
    "whisperx.srt": layout("{n}\n00:00:{s:02},000 --> 00:00:{e:02},000\n[{name}]: <i>{text}</i>\n\n"),
    "dense.srt": layout("{n}\n00:00:{s:02},000 --> 00:00:{e:02},000\n{name}: {text}\n"),
    "spaced.srt": layout("{n}\n\n00:00:{s:02},000 --> 00:00:{e:02},000\n\n{name}: {text}\n\n\n"),
    "meet.sbv": layout("0:00:{s:02}.000,0:00:{e:02}.000\n({name})\n{text}\n\n"),
    "teams.txt": layout("0:0:{s}.0 --> 0:0:{e}.0\n{name}\n{text}\n"),
    "console.txt": layout("[00:{s:02}.000 --> 00:{e:02}.000]  {name}: {text}\n"),
    "otter.txt": layout("{name}  0:{s:02}\n{text}\n\n") + "Transcribed by https://otter.ai\n",
    "zoom.txt": layout("[{name}] 00:00:{s:02}\n{text}\n\n"),
    "webex.vtt": "WEBVTT\n\n" + layout('{n} "{name}" (4417{n})\n00:{s:02}.000 --> 00:{e:02}.000\n{text}\n\n'),
    "identifier.vtt": "WEBVTT\n\n" + layout("{name}\n00:{s:02}.000 --> 00:{e:02}.000\n{text}\n\n"),
    "dash.srt": layout("{n}\n00:00:{s:02},000 --> 00:00:{e:02},000\n-[{name}] {text}\n\n"),
    "round.srt": layout("{n}\n00:00:{s:02},000 --> 00:00:{e:02},000\n({name}) {text}\n\n"),
    "angle.srt": layout("{n}\n00:00:{s:02},000 --> 00:00:{e:02},000\n>> <{name}> {text}\n\n"),
    "pane.txt": "Transcript. Use arrow keys to navigate between transcript entries.\n\nSearch\n\n"
    + layout(
        "{name[0]}{name[4]}\n\n{name}\n0 minutes {s} seconds0:{s:02}\n{name} 0 minutes {s} seconds\n{text}\n"
    ),
    "pane.md": layout("![](https://a.org/{n})\n\n{name}\n\n0 Minuten {s} Sekunden0:{s:02}\n\n{text}\n\n"),
    "words.txt": layout("{name} 0 minutes {s} seconds\n{text}\n"),
    "webex.txt": layout('"{name}" (4417{n})\n00:00:{s:02}\n{text}\n\n'),
    "dated.txt": layout("{name} - 01/02/2024 00:00:{s:02}\n{text}\n\n"),
    "tabs.txt": layout("0:{s:02}\t0:{e:02}\t{name}\t{text}\n"),
    "tabs.tsv": layout("{name}\t0:{s:02}\t{text}\n"),
    "keywords.txt": "Launch\nSUMMARY KEYWORDS\nship, manual\nSPEAKERS\nAna Silva, Ben Okoye\n\n"
    + layout("{name}  0:{s:02}\n{text}\n\n"),
    "fireflies.txt": layout("{name}: 00:{s:02}\n {text}\n\n") + "  Transcribed by https://fireflies.ai/",
    "avatars.txt": layout("{name[0]}\n{name}\n00:{s:02}\n{text}\n"),
    "dots.txt": layout("{name[0]}\n{name}\n•\n00:{s:02}\n{text}\n"),
    "fireflies.md": layout("**{name}** *[00:{s:02}]*: {text}\n"),
    "meet.md": "# Launch \\- Transcript\n\n"
    + layout("### 00:00:{s:02} {{#00:00:{s:02}}}\n\n\xa0  \n**{name}:** {text}  \n\n")
    + "### Transcription ended after 00:00:40\n",
    "teams.md": layout("**  \n{name}** 0:{s:02}  \n{text}\n\n") + "**\\\nAna Silva** stopped transcription",
    "pages.txt": layout("{name} - 00:{s:02}\n\n{text}\n\nTranscribed by https://fireflies.ai/\n\n{n}/3\n\n"),
    "colours.srt": layout("{n}\n00:00:{s:02},000 --> 00:00:{e:02},000\n\x1b[32m({name}) {text}\x1b[0m\n\n"),
    "colours.txt": layout("\x1b[1m{name}\x1b[0m  0:{s:02} \n{text} \n")
    + "Transcribed by https://otter.ai \n",
    "headings.md": layout("### {name} (0:{s:02})\n{text}\n"),
    "table.md": "| Time | Speaker | Text |\n|---|---|---|\n" + layout("| 0:{s:02} | {name} | {text} |\n"),
    "rev.txt": layout("{name} (00:{s:02}):\n{text}\n\n"),
    "meet.txt": "Launch call\nAttendees\nAna Silva, Ben Okoye\n" + layout("00:00:{s:02}\n\n{name}: {text}\n"),
    "stamped.txt": layout("[00:{s:02}] {name}: {text}\n"),
    "after.txt": layout("{name} [0:{s:02}]: {text}\n"),
    "time-first.txt": layout("0:{s:02} {name}\n{text}\n"),
    "name-time.txt": layout("{name}\n0:{s:02}\n{text}\n"),
    "time-name.txt": layout("0:{s:02}\n{name}\n{text}\n"),
    "comma.txt": layout("{name}, 0:{s:02}\n{text}\n"),
    "bare.txt": layout("{name} 0:00:{s:02} {text}\n"),
    "no ending": layout("{name} - 0:{s:02}\n{text}\n"),
    "x.json": json.dumps(
        {"segments": [{"start": 10 * n + 3, "text": t, "speaker": s} for n, (s, t) in enumerate(TALK)]}
    ),
}


@pytest.mark.parametrize("name", TIMED)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_every_layout_gives_the_same_talk(table_of, name, encoding):
    content = TIMED[name] if encoding == "utf-8" else TIMED[name].replace("\n", "\r\n")
    table = table_of(content.encode(encoding), name)
    assert said(table) == TALK
    assert table.start.tolist() == [3, 13, 23]
    assert (table.end > table.start).all()
    assert set(table.modality) == {"meeting"}


@pytest.mark.parametrize(
    "pattern", ["{name}: {text}\n", "**{name}:** {text}\n\n", "{name}:\n{text}\n\n", "{name}\t{text}\n"]
)
@pytest.mark.parametrize("case", [str, str.upper, str.lower])
def test_names_before_text_in_any_case(table_of, pattern, case):
    table = table_of(case(layout(pattern)), "talk.txt")
    assert said(table) == [(case(name), case(text)) for name, text in TALK]
    assert "start" not in table


def test_names_above_without_capitals_or_without_times(table_of):
    for pattern in ("{name}\n{text}\n\n", "{name}\n{text}\n", "{name}\n\n{text}\n\n"):
        assert said(table_of(layout(pattern), "a.txt")) == TALK
    lower = table_of("ana 0:03\nsee you at 10:30\nben 0:09\nfine\n", "a.txt")
    assert said(lower) == [("ana", "see you at 10:30"), ("ben", "fine")]


def test_a_short_answer_is_not_the_next_speakers_initials(table_of):
    assert said(table_of("Ana  0:03\nOK\nOla Kay  0:09\nFine.\n", "a.txt"))[0] == ("Ana", "OK")


def test_whispers_text_alone_is_cut_into_sentences(table_of):
    assert table_of('{"text": " Good. We ship."}', "a.json").text.tolist() == ["Good.", "We ship."]


def test_both_word_layouts_of_teams(table_of):
    older = word_file("0:0:2.90 --> 0:0:5.300\nAna Silva\nWe ship.", "0:0:6.0 --> 0:0:7.5\nOkoye, Ben\nGood.")
    table = table_of(older, "old.docx")
    assert said(table) == [("Ana Silva", "We ship."), ("Okoye, Ben", "Good.")]
    assert table[["start", "end"]].to_numpy().tolist() == [[2.09, 5.3], [6, 7.005]]

    header = ["Launch call", "March 4, 2024, 10:00AM", "12m 3s", "Ana Silva started transcription"]
    body = ["\nAna Silva   0:03\nWe ship.\nNote: at 10:30.", "\nben (Guest)   1:02:03\nGood."]
    table = table_of(word_file(*header, *body, "Ana Silva stopped transcription"), "new.docx")
    assert said(table) == [
        ("Ana Silva", "We ship."),
        ("Ana Silva", "Note: at 10:30."),
        ("ben (Guest)", "Good."),
    ]
    assert (table.start[0], table.start[2], table.title[0]) == (3, 3723, "Launch call")


def test_teams_gives_a_time_alone_to_a_voice_that_it_does_not_know(table_of):
    text = (
        "Call\nAna Silva started transcription\n\n" + layout("{name}   0:{s:02}\n{text}\n\n") + "0:40\nBye.\n"
    )
    assert said(table_of(text, "a.txt")) == [*TALK, ("", "Bye.")]


def test_pieces_join_into_sentences_even_when_someone_speaks_over_them(table_of):
    table = table_of(
        vtt(
            (0, 2, "<v Ana>Ask Dr.</v>"),
            (2, 4, "<v Ana>Rao to send\nthe</v>"),
            (3, 3.5, "<v Ben>Mm.</v>"),
            (4, 8, "<v Ana>plan. Next.</v>"),
            (8, 9, ""),
            (9, 10, "Good."),
        )
    )
    assert said(table) == [
        ("Ana", "Ask Dr. Rao to send the plan."),
        ("Ben", "Mm."),
        ("Ana", "Next."),
        ("", "Good."),
    ]
    assert table[["start", "end"]].to_numpy().tolist() == [[0, 6], [3, 3.5], [6, 8], [9, 10]]


def test_second_voices_and_angle_brackets_are_kept(table_of):
    table = table_of(
        vtt((0, 4, "<v Ana>If a <b and c> d &amp; x --> y.</v>\n<v.loud Ben>Use <div>&copy=1.</v>"))
    )
    assert said(table) == [("Ana", "If a <b and c> d & x --> y."), ("Ben", "Use <div>&copy=1.")]


def test_a_name_given_once_lasts_until_the_next(table_of):
    table = table_of(
        vtt((0, 1, "ANA: HELLO."), (1, 2, "WE SHIP."), (2, 3, ">> BEN: WHEN?"), (3, 4, ">> SOON."))
    )
    assert said(table) == [("ANA", "HELLO."), ("ANA", "WE SHIP."), ("BEN", "WHEN?"), ("", "SOON.")]


def test_names_in_brackets_share_a_cue_and_sounds_are_no_speakers(table_of):
    cues = [
        "(Ana) When?\n(Ben) Soon.",
        "[Music] Very soon.",
        "- [Ana, softly] Good. - [man] No.",
        "(Sighs) Fine.",
    ]
    cues += ["(Ben)\nWell.\n-\n(Ana)\nBye."]
    assert said(table_of(vtt(*[(2 * n, 2 * n + 1, cue) for n, cue in enumerate(cues)]))) == [
        ("Ana", "When?"),
        ("Ben", "Soon."),
        ("Ben", "[Music] Very soon."),
        ("Ana", "Good."),
        ("man", "No."),
        ("man", "(Sighs) Fine."),
        ("Ben", "Well."),
        ("Ana", "Bye."),
    ]
    sounds = vtt(
        (0, 1, "[Applause] Thanks."), (2, 3, "(LAUGHS) Yes."), (4, 5, "[Thunder]"), (6, 7, "[Thunder]")
    )
    assert set(table_of(sounds).speaker) == {""}


def test_rolling_captions_count_once_and_real_repeats_twice(table_of):
    rolling = vtt(
        (0, 2, " \nwe<00:00.400><c> ship</c><00:00.800><c> on</c>"),
        (2, 2.01, "we ship on\n "),
        (2.01, 9, "we ship on\nfriday<00:08.000><c> any</c><00:08.300><c> questions</c>"),
        (9, 9.01, "friday any questions"),
    )
    table = table_of(rolling)
    assert (table.text.tolist(), table.start.tolist()) == (["we ship on friday", "any questions"], [0, 8])
    assert table_of(vtt((0, 1, "No."), (1, 2, "No."))).text.tolist() == ["No.", "No."]


def test_unpunctuated_speech_is_cut_at_pauses_speakers_and_length(table_of):
    cues = [(0, 1, "<v A>we ship"), (1.1, 2, "<v A>on friday"), (4, 5, "<v A>any news"), (5, 6, "<v B>none")]
    assert table_of(vtt(*cues)).text.tolist() == ["we ship on friday", "any news", "none"]
    endless = table_of(vtt(*[(n, n + 1, "so the parts come late") for n in range(100)]))
    assert endless.text.str.split().str.len().between(10, 40).all()
    assert endless.text.str.startswith("so ").all()


def test_other_scripts(table_of):
    table = table_of(
        vtt((0, 1, "王芳：我们周五"), (1, 2, "王芳：发布。好吗？"), (2, 3, "Иван: Да. Конечно."))
    )
    assert said(table) == [
        ("王芳", "我们周五发布。"),
        ("王芳", "好吗？"),
        ("Иван", "Да."),
        ("Иван", "Конечно."),
    ]


def test_whisper_words_give_exact_times(table_of):
    times = [("Pay", 1, 2), ("40.", None, None), ("Then", 6, 7), ("go.", 7, 8)]
    words = [{"word": w, "start": s, "end": e} if s else {"word": w} for w, s, e in times]
    segment = {"start": 1, "end": 8, "text": " Pay 40. Then go.", "words": words}
    table = table_of(json.dumps({"text": segment["text"], "segments": [segment]}), "a.json")
    assert table[["text", "start", "end"]].to_numpy().tolist() == [["Pay 40.", 1, 2], ["Then go.", 6, 8]]


def test_colons_and_times_in_speech_make_no_speakers(table_of):
    lines = [
        "Ana: The plan is this: we ship.",
        "Note: it may slip.",
        "See you at 10:30",
        "Ben: 10:30",
        "Ana: Yes.",
    ]
    assert said(table_of("\n".join(lines), "a.txt")) == [
        ("Ana", "The plan is this: we ship."),
        ("Ana", "Note: it may slip."),
        ("Ana", "See you at 10:30"),
        ("Ben", "10:30"),
        ("Ana", "Yes."),
    ]


def test_prose_is_unwrapped_and_its_lists_are_kept_apart(table_of):
    prose = "Budget\n\nThe council met on Monday and agreed to ask\nMaria for one thing: a plan. It needs:\n"
    prose += "- a date\n"
    assert said(table_of(prose, "notes.txt")) == [
        ("", "Budget"),
        ("", "The council met on Monday and agreed to ask Maria for one thing: a plan."),
        ("", "It needs:"),
        ("", "- a date"),
    ]
    assert table_of("ok", "a.txt").text.tolist() == ["ok"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.vtt", "", "empty"),
        ("a.vtt", "WEBVTT\n\n", "no cues"),
        ("a.srt", "Just words.", "no cues"),
        ("a.vtt", vtt((0, 1, "")), "no speech"),
        ("a.vtt", vtt((0, 1, "Hi.")) + "00:01.000 --> 00:", "cut short"),
        ("a.vtt", vtt((0, 1, "Hi.")) + "00:01.000 --> 00:0", "cut short"),
        ("a.vtt", vtt((0, 1, "Hi.")) + "00:01.0", "cut short"),
        ("a.vtt", vtt((0, 1, "<v A>Hi.</v>"), (1, 2, "<v B>We sh")).strip(), "cut short"),
        ("a.json", '{"segments": [{"start": 1}]}', "segment 1 has no 'text'"),
        ("a.json", '[{"text": "Hi."},\n]', "line 2.*a comma follows the last item"),
        ("a.docx", "", "empty"),
        ("a.docx", "words", "not a Word document"),
        ("a.docx", word_file("Ana: Hi.")[:2000], "cut short"),
        ("a.txt", bytes(range(256)) * 8, "not text"),
        ("a.txt", bytes(100), "not text"),
        ("a.xyz", "Some words.", "unknown kind"),
        ("a.xlsx", "PK", "as CSV"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_bad_files_name_the_file_and_the_cause(table_of, name, content, cause):
    with pytest.raises(InputError, match=f"{name}: .*{cause}"):
        table_of(content, name)


def test_limits(table_of, tmp_path, monkeypatch):
    with (tmp_path / "huge.vtt").open("wb") as file:
        file.truncate(200_000_001)
    with pytest.raises(InputError, match="limit of 200 MB"):
        read(tmp_path / "huge.vtt")

    bomb = io.BytesIO()
    with zipfile.ZipFile(bomb, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", " " * 2_000_000)
    monkeypatch.setattr(word, "MAX_BYTES", 1_000_000)
    with pytest.raises(InputError, match="unpacks to more than the limit of 1 MB"):
        table_of(bomb.getvalue(), "bomb.docx")

    monkeypatch.setattr(speech, "MAX_SENTENCES", 10)
    for line in ("Yes. ", "yes " * 30):
        with pytest.raises(InputError, match="limit of 200,000 sentences"):
            table_of(line * 20, "long.txt")


reuses_folder = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
phrases = st.lists(
    st.sampled_from(
        ["we", "ship.", "Dr.", "Rao,", "3.5", "why?", "SO", "«да»", "好。", "a<3", "x:y", "42", "..."]
    ),
    max_size=60,
)
turns = st.lists(
    st.tuples(st.sampled_from(["Ana", "Ben"]), phrases.map(" ".join), st.floats(0, 3)), min_size=1
)


@reuses_folder
@given(turns.filter(lambda turns: any(text for _, text, _ in turns)), st.sampled_from(["vtt", "json", "txt"]))
def test_each_speaker_keeps_all_their_text_in_order(table_of, turns, ending):
    cues, clock = [], 0
    for name, text, gap in turns:
        cues.append({"start": clock + gap, "end": clock + gap + 2, "speaker": name, "text": text})
        clock += gap + 2
    content = {
        "vtt": vtt(*[(c["start"], c["end"], f"<v {c['speaker']}>{c['text']}") for c in cues]),
        "json": json.dumps({"segments": cues}),
        "txt": "".join(f"{name}: {text}\n" for name, text, _ in turns),
    }[ending]
    table = table_of(content.encode("utf-8-sig"), f"talk.{ending}")
    for speaker in ("Ana", "Ben"):
        expected = "".join(text for name, text, _ in turns if name == speaker)
        assert "".join(table.text[table.speaker == speaker]).replace(" ", "") == expected.replace(" ", "")
    if ending != "txt":
        assert table.start.is_monotonic_increasing and (table.end >= table.start).all()


@settings(reuses_folder, max_examples=200)
@given(
    st.sampled_from(sorted(TIMED)), st.integers(0, 250), st.integers(0, 250), st.text(':->\n<v 01.[{",\x1cé')
)
def test_a_damaged_file_is_read_or_refused_in_one_line(table_of, name, start, length, noise):
    try:
        table = table_of(TIMED[name][:start] + noise + TIMED[name][start + length :], name)
    except InputError as error:
        assert name in str(error) and "\n" not in str(error)
    else:
        assert table.text.str.strip().ne("").any()
