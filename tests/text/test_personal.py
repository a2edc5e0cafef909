import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from polarity import languages
from polarity.text.personal import Usage, find_details, mask, masked

DETAIL = re.compile(r"<(\w+):(.*?)>")


def check(marked, code="en"):
    """`<kind:text>` marks each detail. Nothing else may change."""
    text = DETAIL.sub(r"\2", marked)
    assert masked(text, languages.get(code)) == DETAIL.sub(r"[\1]", marked)


@pytest.mark.parametrize(
    "marked",
    [
        "Write to <email:t.o'hara+shop@mail.example.co.uk>, please",
        "<email:ANA_77@EXAMPLE.ORG> bounced",
        "try <email:tom dot lee at example dot net> or <email:tom[at]example.net>",
        "it is <email:tom @ example.net> or <email:tom77 at gmail.com>",
        "请联系<email:wei@example.cn>谢谢",
        "<name:@tom_lee9> saw it, and so did <name:@shop.help>.",
        "See <link:https://a.org/u/7?a=1>, <link:example.org/in/tlee> or <link:annasmith.com>.",
    ],
)
def test_contacts(marked):
    check(marked)


@pytest.mark.parametrize(
    "marked",
    [
        "Ring <number:+44 (0)161 496 0321>, <number:(202) 555-0143> or <number:555-0143>.",
        "<number:06.39.98.12.34> or <number:698 765 432> or <number:+12025550143>",
        "Card <number:5105 1051 0510 5100> and <number:4000 2000 1000 3000> failed",
        "the card ending in <number:0042>, cvv <number:917>, shown as <number:**** **** 0042>",
        "IBAN <number:NL91 ABNA 0417 1643 00> and <number:fr1420041010050500013m02606> too",
        "Order <number:#7731>, order no. <number:731>, account <number:20 4417>",
        "booking ref: <number:HJQWZT>, or was it <number:K4M7TQ> or <number:RMA-60417>?",
        "sort code <number:20-45-77>, parcel <number:JD014600003828>",
        "orders <number:60417>, <number:5120> and #<number:733> came, but 250 people waited",
        "order <number:700000>, invoice <number:3000> and ticket numbers <number:812>",
        "both numbers <number:5550143> failed",
        "paid by <number:*0042>, <number:xx-0042>, <number:•• 0042> and card …<number:0042>",
        "Left at <address:27 Larch Road, Leeds LS1 4AB> and not at <address:9 old mill close>",
        "<address:Flat 3, 118B West 4th Street> is wrong",
    ],
)
def test_numbers_and_addresses(marked):
    check(marked)


@pytest.mark.parametrize(
    "marked",
    [
        "<name:Helen Okafor> was curt",
        "no help from <name:peter nguyen> today",
        "<name:DAVID PATEL> IS USELESS",
        "<name:Quetzalli> never rang back",
        "<name:Quetzalli> kindly rang back",
        "I complained to <name:Tsholofelo Rakgoale> twice",
        "my name is <name:quetzalli ixchel> and i want a refund",
        "THE DRIVER <name:TSHOLOFELO> SWORE",
        "mr <name:white> and Dr. <name:Sparrow> and Ms <name:He> agreed",
        "our waiter <name:Juniper> was quick",
        "the courier <name:mark> was late, and <name:bill> told me why",
        "<name:Will> from support and <name:Grace Long> were fine",
        "thanks for nothing <name:frank miller>",
        "Served by <name:Anna> and <name:Hope>",
        "<name:Sean O'Keeffe>'s team, <name:Anne-Marie van der Berg> and <name:T. K. Quillfeather>",
        "Too slow.\nRegards,\n<name:Juniper>",
        "Too slow.\\nThanks,\\n<name:bill>",
        "Too slow. - <name:Fern T>.",
        "Too slow. <name:Quetzalli>",
        "Ask for <name:Quetzalli>. Really, <name:Quetzalli>!",
        "#<name:HelenOkafor> again",
        "<name:Prudence Gate> of our branch rang, and so did <name:Amber Plant>.",
        "<name:Grace Kettle> provided the forms",
        "VP <name:Kettle> came",
        "spoke to <name:mark> about it, then escalated to <name:quetzalli>",
        "thanks <name:rob> for the help",
        "<name:quetzalli> resolved my issue and <name:sue> explained why",
    ],
)
def test_names(marked):
    check(marked)


@pytest.mark.parametrize(
    ("code", "marked"),
    [
        ("es", "La camarera <name:Yuliesky> y <name:josé luis pérez>, en <address:Calle Luna 8>"),
        ("es", "El Sr. <name:Blanco> perdió el pedido nº <number:5512>"),
        ("ru", "Оператор <name:Жанболат> нагрубил, спасибо <name:наталье ивановне>"),
        ("ru", "Привезли на <address:ул. Садовая, д. 7, кв. 3>, заказ <number:5512>"),
        ("de", "Herr <name:Vogel> und <name:uwe schmidt>, <address:Lindenweg 4>"),
        ("fr", "Mme <name:Petit> et le colis d'<name:Amélie>, <address:8 rue des Lilas>"),
        ("pt", "O atendente <name:Valdecir dos Anjos> e a <name:joana>"),
        ("it", "Mi chiamo <name:Gioele Conti>, abito in <address:via Verdi 3>"),
        ("es", "hablé con <name:yuliesky> ayer"),
        ("ru", "мой номер <number:5550143>"),
        ("nl", "Het personeel was traag, vooral <name:Jeroen Bakker>: <email:j@example.nl>"),
    ],
)
def test_other_languages(code, marked):
    check(marked, code)


@pytest.mark.parametrize(
    ("code", "orders", "joint", "card"),
    [
        ("en", "orders", "and", "card ending with"),
        ("es", "pedidos", "y", "tarjeta que termina en"),
        ("ru", "заказы", "и", "карта заканчивается на"),
        ("de", "Bestellungen", "und", "Karte mit der Endung"),
        ("fr", "commandes", "et", "carte finissant par"),
        ("pt", "encomendas", "e", "cartão terminado em"),
        ("it", "ordini", "e", "carta che termina con"),
    ],
)
def test_lists_of_orders_and_card_endings(code, orders, joint, card):
    check(f"{orders} <number:60417>, <number:700000> {joint} <number:5120>", code)
    check(f"{card} <number:0042>, <number:*7310>", code)


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("en", "The bill was £1,250.40, so I will mark it 3/10 in May."),
        ("en", "Will not return. May be fine. Mark my words. Hope you fix it."),
        ("en", "Booked on 2025-03-14 for 14/04/2025, 09:30-11:00, as in 2021-2022"),
        ("en", "Lufthansa lost my Samsung S21 256GB on flight LH452 to San Diego. Thanks Amazon!"),
        ("en", "10 minutes down the road, a 20 minute drive, sizes 6 8 10 12, 150000 miles"),
        ("en", "My order 2 weeks ago was $40-60, and the order ARRIVED in olive green"),
        ("en", "I`m at John Lewis, not on booking.com. Meet @ 6 or @7pm. The agent will call."),
        ("en", "Hahaha. Sooo good. Definately back, it led to 2 nice pubs close by"),
        ("en", "I order 5000 units, the account 2000 dollars, a card 3000 points, a 5*2019 hotel"),
        ("en", "Sunny Room Near Beach. Will Return. Hope Street is nice, thanks to sunny weather."),
        ("ru", "счет 5000 рублей"),
        ("en", "Legroom was poor. Cashback never came."),
        ("es", "Ella dijo que había mucha luz y paz, tan bonito, por 1.250,50 €"),
        ("de", "Der Koch war gut, das Zimmer klein und meine Frau war zufrieden."),
        ("fr", "Certes, le serveur est toujours trop long, 20 min de pierre en pierre"),
        ("ru", "Надежда умерла, вера тоже: Сбербанк взял 25000 рублей."),
    ],
)
def test_ordinary_text_is_kept(code, text):
    check(text, code)


@pytest.mark.parametrize(
    ("texts", "word", "is_name"),
    [
        (["lunch with Helen Kettle today", "no word from Kettle yet"], "kettle", True),
        (["lunch with @CFO Kettle today", "no word from Kettle yet"], "kettle", True),
        (["so Kettle said no", "then Kettle left"], "kettle", True),
        (["avoid Booth if you can", "worse than Booth"], "booth", True),
        (["so Kettle said no", "then Kettle left", "a kettle", "my kettle"], "kettle", False),
        (["the Senate said no", "and the Senate left"], "senate", False),
        (["we saw Central Park today", "a walk in Hyde Park"], "park", False),
        (["@ann @bo Maybe so", "@cy @di Maybe not"], "maybe", False),
        (["so Amazon said no", "then Amazon left"], "amazon", False),
    ],
)
def test_a_file_shows_which_words_are_names(texts, word, is_name):
    assert Usage(texts, languages.english()).is_name(word) == is_name


def test_a_name_of_the_file_is_masked_unless_it_is_a_plain_word():
    usage = Usage(["so Kettle said no", "then Kettle left"], languages.english())
    quote = "Kettle's kettle, #KETTLE, [name] and Kettles"
    assert usage.mask(quote) == "[name]'s kettle, #[name], [name] and Kettles"


def test_german_capitals_show_no_names():
    texts = ["und Herr Koch kam", "aber Herr Koch ging"]
    assert not Usage(texts, languages.get("de")).is_name("Koch")


def test_a_garbled_name_is_mended_and_masked():
    assert masked("Ask JosÃ© GarcÃ\xada", languages.english()) == "Ask [name]"


def test_a_part_of_a_text_masks_the_details_that_reach_into_it():
    text = "Ring 0161 496 0321 today"
    details = find_details(text, languages.english())
    assert mask(text, details, 0, 8) == "Ring [number]"
    assert mask(text, details, 11) == "[number] today"


@pytest.mark.parametrize(
    "piece",
    [
        "1 ",
        "a.",
        "a@",
        "A-",
        "x",
        "Anna ",
        "order ",
        "1,",
        "de ",
        "-",
        "*",
        "order 123,",
        "123 and ",
    ],
)
@pytest.mark.timeout(60)
def test_long_repeats_do_not_stall_the_search(piece):
    text = "a@b 1 " + piece * 30_000
    assert all(detail.end <= len(text) for detail in find_details(text, languages.english()))


PIECES = [
    "Anna",
    "Mr",
    "de",
    "J",
    ".",
    " ",
    " ",
    "\n",
    "@",
    "-",
    "'",
    "0161",
    "7",
    "Road",
    "İ",
    "é",
]
PIECES += ["order", "and", "x.com", "Thanks", ",", "Zzyx", "will", "\\n", "St"]


@given(st.lists(st.sampled_from(PIECES)).map("".join), st.sampled_from(["en", "fr", "other"]))
def test_details_are_in_order_and_apart(text, code):
    details = find_details(text, languages.get(code))
    bounds = [position for detail in details for position in detail[:2]]
    assert bounds == sorted(bounds)
    assert all(text[start:end].strip() for start, end, _ in details)


@given(st.from_regex(r"[1-9][0-9]{3}([ -]?)[0-9]{4}\1[0-9]{4}\1[0-9]{4}", fullmatch=True))
def test_no_digit_of_any_card_is_left(card):
    assert masked(f"I paid with {card} today", languages.english()) == "I paid with [number] today"
