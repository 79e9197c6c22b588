import gzip
from email.message import EmailMessage

import pytest

from blackgram.etl.readers import limits
from support.sources import notes, other_columns, read, refusal, save

OWN = "Dear Bob,\n\nAt 9:30 Hume wrote:\nthanks, café.\n\nBest,\nAnn"
SEPARATOR = b"From ann@a.org Mon May  3 10:00:00 2004\n"


def message(text=OWN, sender="Zoë Ann <Ann@A.org>", **content):
    mail = EmailMessage()
    mail["From"], mail["Subject"] = sender, "Café"
    mail.set_content(text, **content)
    return mail


def text_of(tmp_path, mail, **settings):
    return read(save(tmp_path / "a.eml", bytes(mail)), **settings)[0][2]


@pytest.mark.parametrize(
    "text",
    [
        "{}\n\nOn Mon, 3 May 2004 at 10:00, Bob <\nb@b.org> wrote:\n\n> NO\n>> NO",
        "Bob writes:\n> NO\n\n{}",
        "{}\n\nAm 03.05.2004 um 10:00 schrieb Bob:\nNO",
        "{}\n--  \nSIGNATURE",
        "{}\n-- \nYou get this mail because you are on our list.",
        "{}\n--\nAnn Lee, Ph.D.\nHead of Boats\n\nAll that floats is not a boat.",
        "{}\n\n--\n\nAnn Lee\n+44 1632 960000\n--\nhttps://a.example\n\nBo wrote:\n> It is so.",
        "{}\n\n--",
        "{}\n--\nYou received this message because you are subscribed to Boats.",
        "{}\n\nFrom: Bo\nSent: Monday\nTo: All\nSubject: The map",
        "{}\n\nFrom: bo@b.org\nTo: all@b.org\nSubject: The map\n\nNO",
        "{}\n\nSent from my iPhone",
        "{}\n\n -----Original Message-----\nNO",
        "{}\n\n________________________________\nFrom: Bob\nSent: Monday\n\nNO",
        "{}\n\n---------- Forwarded message ---------\nNO",
        "{}\n\nVan: Bo\nVerzonden: maandag 3 juni 2019 09:00\nAan: Ann\n\nNO",
        "{}\n\nDa: Bo <bo@b.it>\nInviato: lunedì\n\nNO",
        "{}\n\nDe: Bo\nEnviada em: segunda-feira, 3 de junho de 2019 09:00\n\nNO",
        "{}\n\nFrom: Bo\nTo: Ann\nDate: 3 June 2019 09:00\n\nNO",
        "{}\n\n-----Oprindelig meddelelse-----\nFra: Bo\nSendt: 3. juni 2019 09:00\n\nNO",
        "{}\n\nОт: Бо\nОтправлено: \u200e3 июня \u200e2019 г. 9\u200e:\u200e00\n\nNO",
        "{}\n\n发件人：Bo\n发送时间：2019年6月3日 9:00\n\nNO",
        "{}\n\nAm Di., 4. Juni 2019 um 08:00 Uhr schrieb Bo Ek <\nbo@b.de>:\n\n> NO",
        "{}\n\n4 июня 2019 г., 8:00 пользователь Бо <bo@b.ru> написал:\n\n> NO",
        "{}\n\nDe\xa0: Bo\nEnvoyé\xa0: lundi 3 juin 2019 09:00\nÀ\xa0: Ann\n\nNO",
        "{}\n\nAm 03.06.19 um 09:00 schrieb Bo Ek:\nNO",
        "{}\n\nW dniu 03.06.2019 o 09:00, Bo Ek pisze:\n> NO",
        "{}\n\n\u202b3 ביוני 2019 ב-9:00 מאת Bo <bo@b.il>:\u202c\n\n> NO",
        "{}\n\n>>> Bo Ek <bo@b.org> 06/03/19 9:00 AM >>>\nNO",
        "{}\n\n‐‐‐‐‐‐‐ Original Message ‐‐‐‐‐‐‐\n> NO",
        "{}\n\n______________________________\nBoats mailing list -- l@l.org\nNO",
        "{}<https://a.example/>\n\n[cid:image001.png@01D5]\nVon meinem iPhone gesendet",
        "{}\n\nBo Ek@HQ\n06/04/2001 08:00 AM\nTo: Ann/HQ@HQ\ncc:\nSubject: Hi\n\nNO",
        '{}\n\n"Bo" <bo@b.org> on 06/04/2001 08:00:00 AM\nTo: Ann\ncc:\n\nNO',
    ],
)
def test_quotes_and_signatures_are_left_out(tmp_path, text):
    assert text_of(tmp_path, message(text.format(OWN))) == OWN


def test_answers_between_quotes_stay(tmp_path):
    mail = message("On Monday at 9:00 I left.\n\nBob wrote:\n> A?\nYes.\n\n> B?\nNo.")
    assert text_of(tmp_path, mail) == "On Monday at 9:00 I left.\n\nYes.\n\nNo."


def test_attachments_are_left_out(tmp_path):
    mail = message(charset="latin-1", cte="base64")
    mail.add_alternative("<p>HTML", subtype="html")
    mail.add_attachment("ATTACHED", filename="a.txt")
    mail.add_attachment(message("FORWARDED"))
    assert text_of(tmp_path, mail) == OWN


def test_mail_in_html_and_in_flowed_lines(tmp_path):
    page = "<div>Yes.</div><div class=gmail_signature>NO</div><blockquote>NO</blockquote>"
    assert text_of(tmp_path, message(page, subtype="html")) == "Yes."
    flowed = message("One \nline.\n-- \nNO", params={"format": "flowed"})
    assert text_of(tmp_path, flowed) == "One line."


def test_a_space_after_a_header_does_not_hide_the_packing(tmp_path):
    mail = bytes(message(cte="base64")).replace(b"base64", b"base64 ")
    assert text_of(tmp_path, mail) == OWN


def test_the_sender_is_the_author_unless_a_folder_names_one(tmp_path):
    path = save(tmp_path / "ann/Re_ lunch.eml", bytes(message()))
    assert read(path) == [("Re_ lunch.eml", "ann@a.org", OWN)]
    assert read(tmp_path)[0][1] == "ann"
    assert other_columns(path) == {"sender": ["ann@a.org"], "date": [None], "subject": ["Café"]}


@pytest.mark.parametrize(
    ("name", "pack"),
    [("a.mbox", lambda whole: whole.replace(b"\n", b"\r")), ("a.mbox.gz", gzip.compress)],
)
def test_a_mailbox_gives_each_message(tmp_path, name, pack):
    second = b"From: bob at b.org (Bob)\n\n>From here.\nFrom there.\n"
    path = save(tmp_path / name, pack(SEPARATOR + bytes(message()) + b"\n" + SEPARATOR + second))
    assert read(path) == [
        ("a.mbox-1", "ann@a.org", OWN),
        ("a.mbox-2", "bob@b.org", "From here.\nFrom there."),
    ]


def test_a_bad_message_is_named_and_left_out(tmp_path, monkeypatch):
    def mailbox(second):
        return save(tmp_path / "a.mbox", SEPARATOR + bytes(message()) + SEPARATOR + second)

    path = mailbox(b"From: b@b.org\n\nCaf\xe9")
    assert f"Message 2 of {path} is not UTF-8" in notes(path)
    assert read(path) == [("a.mbox-1", "ann@a.org", OWN)]
    assert [text for *_, text in read(path, encoding="cp1252")] == [OWN, "Café"]
    endless = b"Date: 3 May " + b"9" * 30 + b" 10:00:00 +0200\n\nHi."
    assert "not readable mail" in notes(mailbox(endless))
    assert "is encrypted" in notes(mailbox(bytes(message("-----BEGIN PGP MESSAGE-----"))))
    assert "not readable mail" in notes(mailbox(b"Just a text."))
    assert "not readable mail" in refusal(save(tmp_path / "b.mbox", SEPARATOR + b"Just a text."))
    assert "not readable mail" in refusal(save(tmp_path / "mail/a.eml", "Just a text."))
    assert "unreadable: 1." in notes(save(tmp_path / "mail/b.eml", bytes(message())).parent)
    monkeypatch.setattr(limits, "RECORD_CHARS", 1_000)
    assert "limit of 1,000 bytes" in refusal(mailbox(bytes(message("long\n" * 300))))


@pytest.mark.parametrize(
    "text",
    [
        "The trip:\n\nFrom: Leeds\nTo: York\n\nBring lunch.",
        "The trip:\n\nFrom: Leeds\nTo: York\nDate: 3 June 2019 09:00\n\nBring lunch.",
        "Die Fahrt:\n\nVon: Ulm\nAn: Bonn\nAbfahrt: 3. Juni 2019 09:00\n\nBis dann.",
        "Set the filter so:\n\nFrom: shop@b.org\nTo: bo@b.org\n\nThen save it.",
        "Look for this:\n\nFrom: shop@b.org\nTo: bo@b.org\nSubject: Your order",
        "To: All\nFrom: Zoë Ann\nDate: 3 June 2019 09:00\nSubject: Keys\n\nHand them in.",
        "So much for that.\n\n--\n\nNow for the boat.\n\nAnn",
        "So much for that.\n--\nThe boat that we saw in May is still\nfor sale.\n--\nBring lunch.",
        "To buy\n\n--\n\nRope\nTar\n\nSee you at noon.",
        "When: 3 June 2019 09:00\nWhere: the hall\nWho: all\n\nBring lunch.",
        "On 3 June 2019 at 9:00 Bo wrote this down:\n\nno more meetings.",
        "Bo (bo@b.org) writes well, so ask him for these:\n\nmaps and keys.",
        "In 1748 (see p. 3.14) Hume wrote:\n\nNothing.",
        "Send it to Bo <bo@b.org>:\n\nthe map and the key.",
        "We met on 3 June 2019 at 9:00, and agreed:\n\nno more meetings.",
    ],
)
def test_own_words_that_look_like_a_header_stay(tmp_path, text):
    assert text_of(tmp_path, message(text)) == text


def test_a_break_stays_above_a_signature_and_an_earlier_mail(tmp_path):
    own = "One.\n\n--\n\nFrom: a@b.org\nTo: c@b.org\n\nThat is the filter."
    mail = message(f"{own}\n--\nAnn Lee\n\nFrom: Bo\nSent: Monday\n\nIt is not so.")
    assert text_of(tmp_path, mail) == own


def test_a_reply_to_ones_own_mail_does_not_repeat_it(tmp_path):
    mail = message("Yes.\n\nFrom: ann@a.org\nTo: Bo\nDate: 3 June 2019 09:00\nSubject: Hi\n\nNO")
    mail.replace_header("Subject", "Re: Hi")
    assert text_of(tmp_path, mail) == "Yes."


def test_hotmails_earlier_mail_is_left_out(tmp_path):
    earlier = (
        "Date: Tue, 4 Jun 2019 08:00<br>Subject: Hi<br>From: bo@b.org<br>To: a@a.org<br><br>NO"
    )
    page = f"<div>Yes.<br><br><div><hr id=stopSpelling>{earlier}</div></div>"
    assert text_of(tmp_path, message(page, subtype="html")) == "Yes."


@pytest.mark.parametrize("subtype", ["plain", "html"])
def test_a_body_goes_on_after_a_picture(tmp_path, subtype):
    mail = message("Before.", subtype=subtype)
    mail.add_attachment(b"PNG", "image", "png", disposition="inline", filename="a.png")
    mail.add_attachment("After.", subtype=subtype, disposition="inline")
    mail.add_attachment("THE LIST'S FOOTER", disposition="inline")
    assert text_of(tmp_path, mail) == "Before.\n\nAfter."


@pytest.mark.parametrize(
    ("headers", "author"),
    [
        ("From: Zoe via Boats <l@l.org>\nReply-To: Zoe <z@z.org>", "z@z.org"),
        (
            "From: Zoe via Boats <l@l.org>\nReply-To: l@l.org\nCc: Bo <b@b.org>, Zoe <z@z.org>",
            "z@z.org",
        ),
        ("From: \"'Zoe' via Boats\" <l@l.org>\nX-Original-Sender: z@z.org", "z@z.org"),
        (
            "From: Zoe über Boote <l@l.org>\nList-Post: <mailto:l@l.org>\nCc: Zoe <z@z.org>",
            "z@z.org",
        ),
        ("From: =?utf-8?q?Zo=C3=AB_via_Boats?= <l@l.org>\nCc: Bo <b@b.org>", "Zoë"),
        ("From: Lee, Zoe <z@z.org>", "z@z.org"),
        ("From: Zoe [Work] <z@z.org>", "z@z.org"),
        ("From: l at l.org (Zoe via Boats)", "Zoe"),
        (
            "From: Zoe <z@z.org>\nReply-To: Zoe <other@z.org>\nList-Post: <mailto:l@l.org>",
            "z@z.org",
        ),
    ],
)
def test_a_list_that_rewrites_the_sender_is_no_author(tmp_path, headers, author):
    assert read(save(tmp_path / "a.eml", f"{headers}\n\nHi."))[0][1] == author


@pytest.mark.parametrize(
    "name",
    ["lee-a/inbox/{}.", "inbox/{}", "cur/170000000{}.M1.host,S", ".Sent/cur/170000000{}.M1.host"],
)
def test_a_mail_folder_is_read_by_its_senders(tmp_path, name):
    for number, sender in enumerate(["ann@a.org", "bob@b.org"]):
        save(tmp_path / name.format(number), bytes(message(sender=sender)))
    assert [row[1:] for row in read(tmp_path)] == [("ann@a.org", OWN), ("bob@b.org", OWN)]


@pytest.mark.parametrize("name", ["2004-May.txt", "boats.mbox"])
def test_a_lists_archive_is_read_by_its_senders(tmp_path, name):
    mail = "From {0} at a.org  Mon May  3 10:00:00 2004\nFrom: {0} at a.org (A)\n\nI am {0}.\n\n"
    save(tmp_path / "boats" / name, mail.format("ann") + mail.format("bob"))
    wanted = [("ann@a.org", "I am ann."), ("bob@a.org", "I am bob.")]
    assert [row[1:] for row in read(tmp_path)] == wanted


@pytest.mark.parametrize(
    "page",
    [
        "<div class=gmail_quote><div class=gmail_attr>NO<br></div><blockquote>NO</blockquote>"
        "<div>Yes.</div><blockquote>NO</blockquote><div>No.</div></div>",
        "Yes.<br><br>On Jun 3, 2019, at 9:00, Bo wrote:<blockquote>NO</blockquote><div>No.</div>",
        "Yes.<blockquote style='border: none'>No.</blockquote><div class=gmail_quote>"
        "<div>NO<br>NO<br>NO<br>NO</div>NO<blockquote>NO</blockquote></div>",
    ],
    ids=["gmail", "apple", "indent and forward"],
)
def test_answers_between_quotes_stay_in_html(tmp_path, page):
    assert text_of(tmp_path, message(page, subtype="html")) == "Yes.\n\nNo."


def test_sent_mail_from_two_addresses_is_its_folders(tmp_path):
    mails = (SEPARATOR + bytes(message(sender=one)) for one in ("a@home.org", "a@work.org"))
    save(tmp_path / "ann/Sent.mbox", b"".join(mails))
    assert [row[1] for row in read(tmp_path)] == ["ann", "ann"]
