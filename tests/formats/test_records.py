import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from strategies import RULE_NAMES, random_game, random_position, seeds
from support import DATA

from halma import HalmaError, Position, Record, load_records, read_records
from halma.formats.record import Line, Ply

CLEAN = '[Rules "halma8"]\n[A "Zo\u00eb"]\n\n1. c1-c3 f8-f6 {caf\u00e9}\n2. a1-c1 (2. d1-e2) h8-f8\n'
texts = st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\r\ufeff"))


def test_the_first_format_opens_whole():
    (record,) = load_records(DATA / "record-v1.halma")
    assert record.tags == {"A": 'Name with "quotes" and a \\', "Weather": "fine", "Result": "*"}
    assert record.line.plies[1].comments == ["a comment with a } in it"]
    assert str(record.line.plies[2].variations[0].plies[1].variations[0].plies[0].move) == "h5-g4"
    assert str(record) == (DATA / "record-v1.halma").read_text()


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("utf-16-be"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.replace("\n", " ").encode(),
        CLEAN.replace("c1-c3", "C1-C3").replace("f8-f6", "F8F6").encode(),
        CLEAN.replace("-", "\u2013").encode("cp1252"),
        CLEAN.replace("-", " - ").encode(),
        CLEAN.replace("c3 ", "c3, ").encode(),
        CLEAN.replace("1. ", "").replace("2. ", "").encode(),
        CLEAN.replace(". ", ".").encode(),
        CLEAN.replace(" ", "\u00a0").encode(),
        CLEAN.replace('"halma8"', "\u201chalma8\u201d").replace("Rules", "rules").encode(),
        (CLEAN + " *\n\n").encode(),
    ],
)
def test_a_record_as_people_save_it(saved, tmp_path):
    (tmp_path / "game").write_bytes(saved)
    assert load_records(tmp_path / "game") == read_records(CLEAN)


def test_titles_and_several_games():
    records = read_records(f"Club night, game 1 (rapid)\n{CLEAN}\nThe return match\n\n{CLEAN}{CLEAN}")
    assert [record.title for record in records] == ["Club night, game 1 (rapid)", "The return match", ""]
    assert all(record.line == records[0].line for record in records)
    assert read_records("\n".join(map(str, records))) == records


def test_a_forced_pass_may_be_left_out_and_is_written():
    head = '[Rules "halma8"]\n[Position "ABB5/BB6/B1B5/8/8/8/8/8 A 20"]\n'
    (record,) = read_records(head + "c3-d4")
    assert str(record).endswith("20. pass c3-d4\n")


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("", "no game"),
        ("1. c1-e3 n16-l1x", "line 1, column 10: 'n16-l1x' is not a move"),
        ("1. c1-e3\nn16 2. e3-f4", "line 2, column 1: 'n16' is not a move"),
        ("1. c1-e3 oops", "'oops' is not a move"),
        ("1. c1-z3", "'z3' is not a cell"),
        ('1. c1-e\n[Rules "halma"]', "'c1-e' is not a move"),
        ('1. c1-e3\n\nnl6-l14\n[Rules "halma"]', "line 3.*not a move"),
        ("1. c1-e3 n16-l14\n2. c1-e3", "line 2, column 4: c1-e3 is illegal"),
        ("1. c1-e3 (1. a1-a9)", "column 14: a1-a9 is illegal"),
        ("1. c1-e3 {open", "column 10: this comment is never closed"),
        ("1. c1-e3 (1. e1-f1", "column 10: this variation is never closed"),
        ("1. c1-e3 )", "closes no variation"),
        ("(" * 200_000, "column 1: a variation must follow"),
        ("c1-e3 (" * 200_000, "nest more than 64"),
        ("[" * 200_000, "tag is malformed"),
        ("{" * 200_000, "never closed"),
        ('[A "x"]\n[Rules "halma,size=3"]', "line 2, column 1: rules"),
        ('[Result "C"]', "result must be one of A, B, draw"),
        ('[HalmaFormat "2"]', "this release reads 1"),
        ('[A "x"]\n[A "y"]', "given twice"),
        ('[Rules "halma,size=4,yard=2222,dirs=4,classic"] a1-a2', "no seat has a move"),
    ],
    ids=lambda value: value[:24],
)
def test_a_bad_record_names_the_cause_and_the_place(text, why):
    with pytest.raises(HalmaError, match=why):
        read_records(text)


@settings(max_examples=60)
@given(rules=st.sampled_from(RULE_NAMES), chance=seeds, comment=texts, name=texts)
def test_records_and_positions_round_trip(rules, chance, comment, name):
    start = random_position(rules, chance)
    assert Position.parse(str(start), rules) == start
    game = random_game(start, chance, 6)
    record = Record.from_game(game, {"Event": name.replace("\n", " ")})
    for ply, position in zip(record.line.plies, game.positions, strict=False):
        ply.comments.append(comment)
        ply.variations.append(Line([Ply(move) for move in random_game(position, chance, 2).moves], [comment]))
    assert read_records(f"{record}\n{record}") == [record, record]
    assert record.game().position == game.position
