import random

import pytest

from blackgram.etl.text.typography import uniform


@pytest.mark.parametrize(
    ("saved", "wanted"),
    [
        ("“It’s ﬁne,” she said…", '"It\'s fine," she said...'),
        ("‘Yes,’ ‘it’s so,’ he said.", '"Yes," "it\'s so," he said.'),
        ("« Oui » ; ``no'' !", '"Oui"; "no"!'),
        ("one—two -- three – four, 1–2", "one - two - three - four, 1-2"),
        ("don&amp;#39;t, donâ€™t, don´t, don`t", "don't, don't, don't, don't"),
        ("an exam-\nple is an example, and a sam-\nple", "an example is an example, and a sample"),
        ("a well-\nknown and well-known ill-\nuse", "a well-known and well-known ill-use"),
        ("soft\u00ad\nhyphen, note².", "softhyphen, note."),
        ("said »Hallo« und, ‘Café’s open,’ he", 'said "Hallo" und, "Café\'s open," he'),
        ("In\n1984\nan ex-\n\n12\n\nample example", "In 1984 an example example"),
        ("i Ã¥r\nso groß“, SÃO", 'i år so groß", SÃO'),
        ("<p>one</p><p>t<b>w</b>o</p>", "one two"),
        ("这是\n一个，句子", "这是一个,句子"),
    ],
)
def test_a_text_becomes(saved, wanted):
    assert uniform([saved]) == [wanted]


@pytest.mark.parametrize(
    "text",
    [
        "WHY?!?! lol... ur gr8",
        "the boys' and the girls' rooms, in the '90s",
        "if a < b and b > c, see snake_case_names",
        "AT&T, R&D; Ærø, naïve, می‌خواهم, 👩‍👩‍👧",
        "a .45 pistol, the .com boom, ok :) pre- and post-war, well- maybe",
        "1984",
        "",
    ],
)
def test_what_a_writer_chose_stays(text):
    assert uniform([text]) == [text]


def test_any_text_comes_out_alike_alone_and_in_company():
    rng = random.Random(0)
    pieces = [*"ab 1\n\r\t'\"-—_*<>&;.[]\x00\ud83d\u00ad\u2028é", "&amp;", "<i>", "Ã©"]
    texts = ["".join(rng.choices(pieces, k=rng.randrange(30))) for _ in range(200)]
    assert uniform(texts) == [uniform([text])[0] for text in texts]
    assert uniform([]) == []
