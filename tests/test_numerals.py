import pytest
from hypothesis import given
from hypothesis import strategies as st

from qcore import InputError
from qcore.text.numerals import compact, exact, fixed, percent, short
from qcore.text.typed_numbers import parse_many, parse_number, parse_whole

FINITE = st.floats(allow_nan=False, allow_infinity=False)


@pytest.mark.parametrize("text", ["-0.25", "−0,25", " -.25 ", "-1/4", "–25%", "-2.5e-1", "- 0.25"])
def test_numbers_as_people_type_them(text):
    assert parse_number(text, "x") == -0.25


@pytest.mark.parametrize("text", ["", "nan", "inf", "1e999", "1/0", "1_0", "1.2.3", "one", "1,250", "2**3"])
def test_what_is_not_a_number_is_refused(text):
    with pytest.raises(InputError, match=r"^x "):
        parse_number(text, "x")


def test_thousands_are_read_where_they_cannot_be_decimals():
    assert [parse_number(text, "x") for text in ("1,250.5", "1.250,5", "1\u00a0250,5")] == [1250.5] * 3


def test_lists_and_whole_numbers():
    assert parse_many("1-3, 10;1e3 2", lambda text: parse_whole(text, "x")) == [1, 2, 3, 10, 1000]
    with pytest.raises(InputError, match="whole number"):
        parse_whole("1.000", "x")


@given(FINITE)
def test_exact_text_reads_back(value):
    assert parse_number(exact(value), "x") == value


@given(FINITE)
def test_short_forms_are_near_the_truth_and_zero_only_for_zero(value):
    def read(text):
        return float(text.replace("−", "-").replace(",", "").replace("k", "e3"))

    if abs(value) < 1e308:
        assert read(short(value)) == pytest.approx(value, rel=5.1e-4, abs=0)
        assert read(compact(value)) == pytest.approx(value, rel=0.34 if abs(value) > 1e-320 else 1, abs=0)


def test_display():
    assert [compact(v) for v in (72.9, 100, -0.04, 0.996, 6.561, 0.002, 1e-8)] == [
        "72.9",
        "100",
        "−.04",
        ".996",
        "6.56",
        ".002",
        "1e-8",
    ]
    assert (fixed(-0.04, 1), short(-0.0), short(12345.6)) == ("0.0", "0", "12,346")
    assert [percent(share) for share in (0, 1e-9, 2 / 3, 1 - 1e-9, 1)] == ["0%", "<0.1%", "66.7%", ">99.9%", "100%"]


@pytest.mark.parametrize("text", ["1,500", "10,000", "12,500", "1,000,000", "5 2,500", "0,05", "0,1; 0,2", "1,250.5"])
def test_a_list_that_could_be_one_number_is_refused(text):
    with pytest.raises(InputError, match="could be one number or a list"):
        parse_many(text, float)


@pytest.mark.parametrize("text", ["10,100", "10,50,100", "0,0.2", "1.5,2", "1, 500", "1,10,100", "16,256", "0.1,0.05"])
def test_lists_that_are_plainly_lists(text):
    assert parse_many(text, float) == list(map(float, text.split(",")))


def test_a_very_long_number_is_refused_at_once():
    """Quadratic matching would take minutes on the first of these."""
    for text in ("1" * 190_000 + "x", "1" * 2_000_000, "1" + ",000" * 40_000 + "x"):
        with pytest.raises(InputError, match="finite number"):
            parse_number(text, "x")
