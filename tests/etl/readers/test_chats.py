"""Exports of chats and of tweets."""

import json
import zipfile

import polars as pl
import pytest

from blackgram.etl.readers import limits
from support.sources import jsonl_text, notes, other_columns, read, refusal, save

ASKED, ANSWERED = "Shall we go at nine?\nZoë: I can drive.", "Make it ten, please <grin>"
TALK = [("Ann", ASKED), ("Bob", ANSWERED)]


def said(*sources, **settings):
    return [(author, text) for _, author, text in read(*sources, **settings)]


def android(stamp):
    entries = [
        'Ann created group "Walks: 2024"',
        f"Ann: {ASKED}",
        "Bob: <Médias omis>",
        "Bob: IMG-20240312-WA0001.jpg (Datei angehängt)",
        "Bob: This message was deleted",
        f"Bob : {ANSWERED} <This message was edited>",
        "Ann added Cy",
    ]
    return "".join(f"{stamp} - {entry}\n" for entry in entries)


def ios(stamp):
    return (
        f"[{stamp}] Walks: \u200eNachrichten und Anrufe sind verschlüsselt.\r\n"
        f"[{stamp}] ~\u202fAnn: {ASKED} \u200e<Diese Nachricht wurde bearbeitet.>\r\n"
        f"\u200e[{stamp}] Bob: \u200eBild weggelassen\r\n"
        f"\u200e[{stamp}] Bob: Map.pdf • \u200e3 pages \u200e<attached: 01-Map.pdf>\r\n"
        f"\u200e[{stamp}] \u202aBob\u202c: {ANSWERED} \u200eimage omitted\r\n"
    )


@pytest.mark.parametrize("export", [android, ios])
@pytest.mark.parametrize(
    "stamp",
    [
        "12/03/2024, 09:15",
        "3/12/24, 9:15:07\u202fPM",
        "12/3/24, 9:15 p.\xa0m.",
        "12.3.2024 klo 9.15",
        "2024-03-12 09 h 15",
        "2024. 3. 12. 오후 9:15",
        "2024/3/12 下午9:15",
        "١٢\u200f/٣\u200f/٢٠٢٤، ٩:١٥ م",
    ],
)
def test_whatsapp(tmp_path, export, stamp):
    save(tmp_path / "family/chat.txt", export(stamp))
    assert said(tmp_path) == TALK


def test_a_zipped_chat(tmp_path):
    path = tmp_path / "WhatsApp Chat - Walks.zip"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("01-list.txt", "Milk")
    assert "Unpack it" in refusal(path)
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("_chat.txt", ios("12.03.24, 09:15:00"))
    save(tmp_path / "photos.zip", "PK")
    assert said(path) == said(tmp_path) == TALK
    assert other_columns(path)["date"] == ["12.03.24, 09:15:00"] * 2
    assert "media or deleted messages: 3." in notes(path)


def test_a_diary_is_no_chat(tmp_path):
    diary = "12/03/2024, 09:15 - Rain.\n13/03/2024, 10:00 - To do: nothing.\n"
    assert said(save(tmp_path / "Ann_diary.txt", diary)) == [("Ann", diary)]


def test_telegram(tmp_path):
    pieces = ["Make it ", {"type": "bold", "text": "ten"}, ", please <grin>"]
    messages = [
        {"id": 1, "type": "service", "actor": "Ann", "text": ""},
        {"id": 2, "type": "message", "from": "Ann", "text": ASKED},
        {"id": 3, "type": "message", "from": "Ann", "forwarded_from": None, "text": "NO"},
        {"id": 4, "type": "message", "from": "Bob", "photo": "a.jpg", "text": ""},
        {"id": 5, "type": "message", "from": "Bob", "text": pieces},
    ]
    chat = {"name": "Walks", "id": 7, "messages": messages}
    assert said(save(tmp_path / "a.json", json.dumps(chat))) == TALK
    account = {"chats": {"list": [chat]}, "left_chats": {"list": [chat | {"id": 8}]}}
    path = save(tmp_path / "a.json", json.dumps(account))
    assert said(path) == TALK * 2
    assert [row[0] for row in read(path)] == ["7-2", "7-5", "8-2", "8-5"]


def test_telegrams_ids_are_the_people_and_its_quotes_go(tmp_path):
    def chat(name, *senders):
        text = [{"type": "blockquote", "text": "NO"}, "\nYes."]
        messages = [
            {"type": "message", "from": one, "from_id": key, "text": text} for one, key in senders
        ]
        save(tmp_path / name, json.dumps({"messages": messages}))

    chat("a.json", ("Alex", "user2"), ("Alex", "user1"))
    chat("b.json", ("Sasha", "user1"), ("alex", "user3"))
    authors = ["Alex (user2)", "Alex", "Alex", "alex (user3)"]
    assert said(tmp_path) == [(author, "Yes.") for author in authors]


def test_discord(tmp_path):
    messages = [
        {"type": "ChannelPinnedMessage", "content": "Pinned a message.", "author": {"name": "Ann"}},
        {"type": "Default", "content": ASKED, "author": {"name": "Ann"}},
        {"type": "Default", "content": "Rolled a 6.", "author": {"name": "Dice", "isBot": True}},
        {"type": "reply", "content": ANSWERED, "author": {"name": "Bob"}},
    ]
    export = {"guild": {}, "channel": {"name": "walks"}, "messages": messages}
    assert said(save(tmp_path / "a.json", json.dumps(export))) == TALK


def test_discords_long_quotation_runs_to_the_end(tmp_path):
    code = "Try `it`:\n```\n>>> 1 + 1\n2\n```\nSo."
    cases = {
        "He wrote:\n>>> come at noon\nbring rope\n\nAnd tar.": "He wrote:",
        f"{code}\n>>> Not\nmine.": code,
        code: code,
        "tea >>> coffee\nAlways.": "tea >>> coffee\nAlways.",
    }
    messages = [{"type": "Default", "content": one, "author": {"name": "Ann"}} for one in cases]
    path = save(tmp_path / "a.json", json.dumps({"guild": {}, "channel": {}, "messages": messages}))
    assert [text for *_, text in read(path)] == list(cases.values())
    assert [text for *_, text in read(path, drop_quotes=False)] == list(cases)


def test_discords_namesakes_are_different_people(tmp_path):
    messages = [
        {"type": "Default", "content": "Hi.", "author": {"id": str(key), "name": name}}
        for key, name in enumerate(["Alex", "Alex", "alex.", "Deleted User", "Deleted User"])
    ]
    path = save(tmp_path / "a.json", json.dumps({"guild": {}, "channel": {}, "messages": messages}))
    assert [author for author, _ in said(path)] == ["Alex", "Alex (1)", "alex. (2)", None, None]


def test_slack(tmp_path):
    def day(name, *messages):
        rows = [
            {"type": "message", "ts": f"17000000{name}.00{n}"} | one
            for n, one in enumerate(messages)
        ]
        save(tmp_path / f"walks/2024-03-{name}.json", json.dumps(rows))

    save(
        tmp_path / "users.json",
        json.dumps([{"id": "U1", "name": "ann"}, {"id": "U2", "name": "bob"}]),
    )
    save(tmp_path / "channels.json", "[]")
    day("01", {"user": "U1", "subtype": "channel_join", "text": "<@U1> has joined the channel"})
    day(
        "02",
        {"user": "U1", "text": "<@U2>, <!here>: see <https://a.example|the map> in <#C1|maps>"},
        {"user": "USLACKBOT", "text": "A reminder."},
        {"user": "U3", "bot_id": "B1", "text": "Done."},
        {"user": "U2", "text": "Fish &amp; chips &lt;3"},
    )
    assert said(tmp_path) == [
        ("ann", "@bob, @here: see the map in #maps"),
        ("bob", "Fish & chips <3"),
    ]


def test_a_chat_may_be_longer_than_a_document(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "DOCUMENT_CHARS", 100)
    assert said(save(tmp_path / "chat.txt", android("12/03/2024, 09:15") * 3)) == TALK * 3


def test_messenger(tmp_path):
    messages = [
        {"sender_name": "Zoë Lee", "content": "Café? 😀"},
        {"sender_name": "Zoë Lee", "content": "Zoë sent an attachment."},
        {"sender_name": "Bob", "content": "Bob called you.", "call_duration": 0},
        {"sender_name": "Bob", "photos": [{"uri": "a.jpg"}]},
        {"sender_name": "Bob", "content": "Bob left early (edited)"},
    ]
    export = {"participants": [{"name": "Bob"}], "messages": messages}
    garbled = json.loads(json.dumps(export, ensure_ascii=False).encode().decode("latin-1"))
    for one in (export, garbled):
        path = save(tmp_path / "message_1.json", json.dumps(one))
        assert said(path) == [("Zoë Lee", "Café? 😀"), ("Bob", "Bob left early")]


WHOLE = "The ferry was late again and the cafe had shut."
CUT = "The ferry was late again and the… https://t.co/x"


@pytest.mark.parametrize(
    "more",
    [
        {"full_text": WHOLE},
        {"extended_tweet": {"full_text": WHOLE}},
        {"extended_tweet": {"full_text": WHOLE, "entities": {}}},
        {"note_tweet": {"text": WHOLE}},
        {"note_tweet.text": WHOLE},
    ],
)
def test_a_cut_off_tweet_is_read_whole(tmp_path, more):
    user = {"user": {"name": "Ann Lee", "screen_name": "ann"}}
    rows = [user | {"text": CUT} | more, user | {"text": "Short."}]
    path = save(tmp_path / "a.jsonl", jsonl_text(rows))
    assert said(path) == [("ann", WHOLE), ("ann", "Short.")]
    assert said(path, text_column="text")[0] == ("ann", CUT)


def test_texts_that_cannot_be_made_whole_are_reported():
    paper = pl.DataFrame({"author": "a", "text": "An abstract.", "full_text": WHOLE})
    assert said(paper) == [("a", "An abstract.")]
    assert "--text-column full_text or --text-column text" in notes(paper)
    assert "truncated" in notes(pl.DataFrame({"author": "a", "text": CUT, "truncated": True}))


def test_twitters_archive(tmp_path):
    tweets = json.dumps([{"tweet": {"id": "7", "full_text": WHOLE}}], indent=1)
    path = save(tmp_path / "tweets.js", f"window.YTD.tweets.part0 = {tweets}")
    save(tmp_path / "account.js", 'window.YTD.account.part0 = [{"account": {"username" : "ann"}}]')
    assert read(path) == read(tmp_path) == [("7", "ann", WHOLE)]


def test_typed_words_that_look_like_the_apps_stay(tmp_path):
    typed = ["I bought it on example.com (very cheap)", "Use vector<unsigned int>"]
    chat = "".join(f"12/03/2024, 09:15 - Ann: {text}\n" for text in typed)
    assert said(save(tmp_path / "chat.txt", chat)) == [("Ann", text) for text in typed]


def test_an_archives_tweets_are_unescaped_once(tmp_path):
    tweet = {"author": "Ann", "full_text": "Fish &amp; chips &gt; &amp;gt;"}
    script = f"window.YTD.tweets.part0 = {json.dumps([{'tweet': tweet}])}"
    assert said(save(tmp_path / "tweets.js", script)) == [("Ann", "Fish & chips > &gt;")]


def test_a_log_that_only_resembles_slacks_is_a_table(tmp_path):
    row = {"type": "message", "ts": 1700000000.5, "user": "ann", "text": "a &amp; <b:c>"}
    assert said(save(tmp_path / "a.jsonl", jsonl_text([row]))) == [("ann", row["text"])]
