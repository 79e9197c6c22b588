"""The words that tell what a full stop means, by language. Stored corpora depend on every one.

Abbreviations are listed without their last full stop. spaCy knows more, and keeps theirs inside
the token: those count as titles unless they are listed here.
"""

from dataclasses import dataclass, fields


@dataclass(frozen=True)
class Words:
    leading: str = ""  # something always follows: cf. The Times
    titles: str = ""  # a name follows, unless an opener does: Capt. Reyes
    references: str = ""  # abbreviations only before a number: Fig. 4
    trailing: str = ""  # they end a sentence if a capital follows: etc.
    openers: str = ""  # with a capital, they are hardly ever part of a name
    before_ordinals: str = ""  # where nouns have capitals: am 3. Tag
    after_ordinals: str = ""


_ANY = Words(
    leading="cf viz vs e.g i.e P.S p.s P.P.S N.B Mr Mrs Dr Prof Mme Mlle",
    references="fig figs vol vols no nos nr pp art cap tab ca op tel",
    trailing="etc &c al ibid cit",
)
_OWN = {
    "en": Words(
        leading="Ms Messrs mr mrs dr eg ie v a.k.a",
        titles="Adm Amb Asst Assoc Atty Brig Capt Cdr Cllr Cmdr Col Comdr Cpl Det Drs Ens Fr Ft "
        "Gen Gov Govs Hon Insp Lieut Lt Maj Mgr Mmes Mons Msgr Mt Mx Pfc Pres Profs Pvt Rep Reps "
        "Rev Revd Rt Sec Secy Sen Sens Sgt Spc Sr St Ste Supt Treas Wm Chas Geo Thos Jas Dept Univ",
        references="app apt ch chap chaps chs col cols eq eqn eqs ex ext ll para paras pg pgs pl "
        "pt pts ref refs res rm rs rte sec secs sect ser st stat suppl supp tbl thm ver vv est "
        "jan feb apr aug sep sept oct nov dec hwy",
        trailing="approx appt assn ave avg blvd dept eds esp esq excl ft govt hr hrs "
        "incl intl lb lbs mfg min mins misc mph natl oz pkg qt rd resp seq sq tbsp tsp yd yds "
        "yr yrs Tue Tues Thu Thur Thurs Fri Mon Wed trans repr",
        openers="A After Also Although An And Anyway As At Because Before Both But By Each Even "
        "Every Everyone For He Her Here His How However I If In Instead It Its Later Let "
        "Many Maybe Meanwhile Most My No Nobody Not Nothing Now Oh On Once Only Our "
        "Perhaps Please She Since So Some Still Such That The Their Then There These They "
        "This Those Though Thus Today We Well What When Where Which While Who Why With "
        "Yes Yet You Your",
    ),
    "de": Words(
        leading="bzw vgl z.B d.h sog bspw inkl ggf Hr Hrn Frl geb",
        titles="Dipl Ing Mag Pfr Hl Gen Verf",
        references="abb anm aufl bd kap rn ziff",
        trailing="usw usf uvm u.v.m u.s.w ff Jh Jhd ebd",
        openers="Aber Alle Als Also Am Auch Auf Aus Bei Bis Da Dabei Daher Damals Damit Danach "
        "Dann Das Dem Den Denn Der Deshalb Die Dies Diese Dieser Dieses Doch Dort Du Ein Eine Er "
        "Es Für Heute Hier Ich Ihr Ihre Im In Jetzt Man Mein Meine Mit Nach Nicht Niemand Noch Nun "
        "Nur Sein Seine Seit Sie So Später Trotzdem Um Und Vor Warum Was Wenn Wer Wie Wir Wo Zu",
        before_ordinals="ab als am ans beim bis das dem den der des die dieser diesem diesen ein "
        "eine einem einen einer eines ihr ihre ihrem ihren ihrer ihres im ins jede jedem jeden "
        "jeder jedes mein meine meinem meinen meiner oder sein seine seinem seinen seiner seines "
        "und unser unsere unserem unseren unserer vom zum zur",
        after_ordinals="Januar Jänner Februar März April Mai Juni Juli August September Oktober "
        "November Dezember Jan Feb Mär Apr Jun Jul Aug Sep Sept Okt Nov Dez Aufl Auflage Band "
        "Bundesliga Etage FC Geburtstag Jahrestag Jahrhundert Jahrhunderts Jh Kapitel Klasse Liga "
        "Mal Minute Platz Preis Quartal Runde Semester Spieltag Stock Teil Weltkrieg",
    ),
    "fr": Words(
        leading="MM Mgr Mmes Mlles Pr",
        titles="Cap Cdt Col Gal Lt",
        references="chap éd env réf",
        trailing="bd boul éd env ex hab min sq suiv",
        openers="Alors Après Au Ce Cela Ces Cette Dans Elle Elles En Et Il Ils Je Les Mais Nous On "
        "Pour Puis Quand Si Tu Un Une Vous C' C’ J' J’",
    ),
    "es": Words(
        leading="Sr Sra Srta Sres Dra Dña Lic Ing Excmo Ilmo ej",
        titles="Av Avda Cap Cnel Gral Sta Sto Tte",
        references="núm pág págs",
        trailing="aprox Cía dpto Ud Uds Vd Vds",
        openers="Después El Ella Ellos En Entonces Es Esta Este Esto Las Los No Pero Por Se Un Una "
        "Yo",
    ),
    "it": Words(
        leading="Sig sig Sigg Dott dott prof Avv avv Ing ing Geom Rag On Mons cfr es",
        references="pag pagg",
        trailing="ecc",
        openers="Allora Dopo Era Gli Il In Io Lei Lui Ma Non Per Poi Questa Questo Si Un Una",
    ),
    "pt": Words(
        leading="Sr Sra Srta Dra Profa Eng Exmo Exma ex",
        titles="Av Cap Cel Gen Sta Sto",
        references="pág págs núm",
        trailing="aprox Cia Ltda",
        openers="As Depois Ela Ele Eles Em Então Esta Este Eu Isso Mas Não Os Por Um Uma",
    ),
    "nl": Words(
        leading="dhr mevr mr dr drs prof ir bijv bv o.a d.w.z",
        references="blz",
        trailing="enz",
        openers="Daarna Dat Deze Die Dit Een En Er Het Hij Ik Maar Toen We Wij Ze Zij",
    ),
    "ru": Words(
        leading="см проф акад доц тов напр т т.е е т.к ул",
        references="гл рис стр табл ст",
        trailing="др пр т.д д т.п п гг вв руб коп тыс млн млрд",
        openers="А В Все Затем И Когда Мы На Но Он Она Они Оно После Потом Это Я",
    ),
    "uk": Words(leading="проф вул напр", references="рис стор табл", trailing="ін грн тис млн"),
    "pl": Words(
        leading="prof dr mgr inż ks św ul np tzw tj tzn m.in im gen",
        references="godz rys str",
        trailing="itd itp r w tys ok",
    ),
    "cs": Words(
        leading="prof doc Ing Mgr MUDr JUDr PhDr např tzv tj sv",
        references="č str obr",
        trailing="atd apod aj tis",
    ),
    "sv": Words(leading="t.ex bl.a dvs s.k", references="kl", trailing="osv m.m"),
    "tr": Words(leading="Doç Av Sn bkz", trailing="vb"),
    "el": Words(leading="κ π.χ δηλ βλ", references="σελ αρ", trailing="κλπ κ.λπ κτλ"),
}
# They write an ordinal as a number and a full stop.
ORDINAL_LANGUAGES = "cs da de dsb et fi fo hr hsb hu is lb lv nb nn pl sk sl sr tr"
# What ends a sentence in one language alone: the Greek question mark, and a colon for Armenian's ։.
OWN_TERMINALS = {"el": ";", "grc": ";", "hy": ":"}


def words_of(lang: str) -> dict[str, list[str]]:
    """Each list of the language, with the spellings that a heading or a sentence's start gives."""
    own = _OWN.get(lang, Words())
    lists = {
        one.name: f"{getattr(_ANY, one.name)} {getattr(own, one.name)}".split()
        for one in fields(Words)
    }
    for name, words in lists.items():
        if name != "openers":
            longer = [word for word in words if len(word) > 1]
            words += [*map(str.capitalize, longer), *map(str.upper, longer)]
    return lists
