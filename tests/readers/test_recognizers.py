"""One talk, in each recognizer's JSON."""

import pytest

WORDS = [("We", 0, 0.5, 0), ("ship.", 0.5, 2, 0), ("When,", 61.5, 62, 1), ("today?", 62, 63, 1)]
TURNS = [WORDS[:2], WORDS[2:]]


def text(words):
    return " ".join(word[0] for word in words)


def assembly(words):
    return [{"text": w, "start": s * 1000, "end": e * 1000, "speaker": "AB"[n]} for w, s, e, n in words]


def deepgram(words, labelled=True):
    words = [
        {"word": w.lower().strip(".,?"), "punctuated_word": w, "start": s, "end": e}
        | ({"speaker": n} if labelled else {})
        for w, s, e, n in words
    ]
    return {"alternatives": [{"transcript": "unused", "words": words}]}


def amazon(labelled):
    for w, s, e, n in WORDS:
        label = {"speaker_label": f"spk_{n}"} if labelled else {}
        yield {
            "start_time": str(s),
            "end_time": str(e),
            "alternatives": [{"content": w.strip(".,?")}],
        } | label
        if not w.isalpha():
            yield {"type": "punctuation", "alternatives": [{"content": w[-1]}]}


def google(words, start="startTime", end="endTime", speaker=None, time="{}s".format):
    timed = [
        {"word": w, end: time(e)} | ({start: time(s)} if s else {}) | ({speaker: n + 1} if speaker else {})
        for w, s, e, n in words
    ]
    return {"alternatives": [{"transcript": text(words), "words": timed}]}


def rev(words, start="ts", end="end_ts", time=float):
    for w, s, e, _ in words:
        yield {"type": "text", "value": w.strip(".,?"), start: time(s), end: time(e)}
        yield from ({"type": "punct", "value": mark} for mark in w[len(w.strip(".,?")) :] + " ")


def clock(seconds):
    return f"00:{int(seconds // 60):02}:{seconds % 60:06.3f}".replace(".", ",")


def protobuf(seconds):
    return {"seconds": str(int(seconds)), "nanos": seconds % 1 * 1e9}


LISTED = [{"speaker_label": f"spk_{n}", "start_time": str(t[0][1])} for n, t in enumerate(TURNS)]
UTTERANCES = [assembly(t)[0] | {"text": text(t), "words": assembly(t)} for t in TURNS]
FROM_0, FROM_1, SPK = ("Speaker 0", "Speaker 1"), ("Speaker 1", "Speaker 2"), ("spk_0", "spk_1")
FILES = {
    "assemblyai": (("Speaker A", "Speaker B"), {"text": text(WORDS), "utterances": UTTERANCES}),
    "assemblyai words": (
        ("Speaker A", "Speaker B"),
        {"audio_duration": 63, "text": text(WORDS), "utterances": None, "words": assembly(WORDS)},
    ),
    "deepgram": (FROM_0, {"results": {"channels": [deepgram(WORDS)]}}),
    "deepgram channels": (FROM_0[::-1], {"results": {"channels": [deepgram(t, False) for t in TURNS[::-1]]}}),
    "amazon": (SPK, {"results": {"transcripts": [{"transcript": ""}], "items": [*amazon(True)]}}),
    "amazon listed": (
        SPK,
        {"results": {"transcripts": [{}], "items": [*amazon(False)], "speaker_labels": {"segments": LISTED}}},
    ),
    "google 1": (FROM_1, {"results": [*map(google, TURNS), google(WORDS, speaker="speakerTag")]}),
    "google 1 growing": (FROM_1, {"results": [google(w, speaker="speakerTag") for w in (TURNS[0], WORDS)]}),
    "google 2": (FROM_1, {"results": [google(t, "startOffset", "endOffset", "speakerLabel") for t in TURNS]}),
    "google operation": (
        FROM_1,
        {"response": {"results": [google(WORDS, speaker="speakerTag", time=protobuf)]}},
    ),
    "google channels": (FROM_1, {"results": [google(t) | {"channelTag": n} for n, t in enumerate(TURNS, 1)]}),
    "rev": (FROM_0, {"monologues": [{"speaker": n, "elements": [*rev(t)]} for n, t in enumerate(TURNS)]}),
    "rev by people": (
        ("Ana", "Ben"),
        {
            "speakers": [{"id": 0, "name": "Ana"}, {"id": 1, "name": "Ben"}],
            "monologues": [
                {"speaker": n, "elements": [*rev(t, "timestamp", "end_timestamp", clock)]}
                for n, t in enumerate(TURNS)
            ],
        },
    ),
    "fireflies": (
        FROM_0,
        [
            {
                "sentence": text(t),
                "startTime": clock(t[0][1]),
                "endTime": clock(t[1][2]),
                "speaker_id": t[0][3],
            }
            for t in TURNS
        ],
    ),
    "elevenlabs": (
        SPK,
        {
            "text": text(WORDS),
            "words": [{"text": w, "start": s, "end": e, "speaker_id": SPK[n]} for w, s, e, n in WORDS],
        },
    ),
    "whisper.cpp": (
        ("", ""),
        {
            "transcription": [
                {"text": text(t), "offsets": {"from": t[0][1] * 1e3, "to": t[1][2] * 1e3}} for t in TURNS
            ]
        },
    ),
    "transformers": (
        ("", ""),
        {"chunks": [{"text": text(t), "timestamp": [t[0][1], t[1][2]]} for t in TURNS]},
    ),
}


@pytest.mark.parametrize("program", FILES)
def test_every_recognizer_gives_the_same_talk(table_of, program):
    (one, other), file = FILES[program]
    assert table_of(file, "a.json")[["speaker", "start", "end", "text"]].to_numpy().tolist() == [
        [one, 0, 2, "We ship."],
        [other, 61.5, 63, "When, today?"],
    ]


@pytest.mark.parametrize(
    "file",
    [
        {
            "results": [
                {"alternatives": [{"transcript": "We ship."}]},
                {"alternatives": [{"transcript": " Good."}]},
            ]
        },
        {"results": {"transcripts": [{"transcript": "We ship. Good."}], "items": []}},
        {"results": {"channels": [{"alternatives": [{"transcript": "We ship. Good."}]}]}},
        {"audio_url": "a.mp3", "text": "We ship. Good.", "words": []},
    ],
)
def test_without_timed_words_the_text_is_read(table_of, file):
    assert table_of(file, "a.json").text.tolist() == ["We ship.", "Good."]


def test_a_table_with_a_recognizers_keys_keeps_its_rows_and_seconds(table_of):
    rows = [{"text": "We ship. Good.", "start": 3, "confidence": 0.9, "sentence": 1}]
    for file in (rows, {"utterances": rows}):
        assert table_of(file, "a.json")[["text", "start"]].to_numpy().tolist() == [["We ship. Good.", 3]]


def spoken(**keys):
    return [
        {
            keys.get("text", "text"): text(turn),
            keys["start"]: turn[0][1] * keys.get("unit", 1),
            keys["end"]: turn[-1][2] * keys.get("unit", 1),
        }
        | keys["more"](turn, "AB"[number])
        for number, turn in enumerate(TURNS)
    ]


OTHER_EXPORTS = {
    "assemblyai's utterances": spoken(
        start="start",
        end="end",
        unit=1000,
        more=lambda t, n: {"speaker": n, "confidence": 1, "words": assembly(t)},
    ),
    "elevenlabs' editor": {
        "segments": spoken(start="start_time", end="end_time", more=lambda _, n: {"speaker": {"name": n}})
    },
    "elevenlabs' channels": {
        "transcripts": [
            {"words": [{"text": w, "start": s, "end": e, "type": "word"} for w, s, e, _ in turn]}
            for turn in TURNS
        ]
    },
    "fireflies": {
        "data": spoken(text="sentence", start="time", end="endTime", more=lambda _, n: {"speaker_name": n})
    },
    "call analytics": {
        "Transcript": spoken(
            text="Content",
            start="BeginOffsetMillis",
            end="EndOffsetMillis",
            unit=1000,
            more=lambda _, n: {"ParticipantRole": n},
        )
    },
}


@pytest.mark.parametrize("name", OTHER_EXPORTS)
def test_other_exports_keep_their_speakers_and_times(table_of, name):
    table = table_of(OTHER_EXPORTS[name], "a.json")
    assert table[["text", "start", "end"]].to_numpy().tolist() == [
        ["We ship.", 0, 2],
        ["When, today?", 61.5, 63],
    ]
    assert table.speaker.nunique() == 2 and all(table.speaker)
