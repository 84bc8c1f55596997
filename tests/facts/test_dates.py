import calendar
import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgplugin.facts import Date, parse_date

DATES = {
    "Mar. 4, 1741": Date(1741, 3, 4),
    "4th of MARCH, A. D. 1741": Date(1741, 3, 4),
    "den 4den Maart 1741": Date(1741, 3, 4),
    "1er août 1741": Date(1741, 8, 1),
    "1º de março de 2020": Date(2020, 3, 1),
    "12 7bre 1741": Date(1741, 9, 12),
    "am 3ten März 1741": Date(1741, 3, 3),
    "vor 1741": Date(1741, qualifier="before"),
    "die 4ta Maii anno 1741": Date(1741, 5, 4),
    "die secunda 8bris 1741": Date(1741, 10, 2),
    "1741, May 2": Date(1741, 5, 2),
    "1741-03-04": Date(1741, 3, 4),
    "July 1795": Date(1795, 7),
    "Feb. --, 1844": Date(1844, 2),
    "1772": Date(1772),
    # Qualifiers and ranges
    "abt. 1745": Date(1745, qualifier="about"),
    "c1745": Date(1745, qualifier="about"),
    "omstreeks\n1802": Date(1802, qualifier="about"),
    "bef. 2 June 1745": Date(1745, 6, 2, "before"),
    "après 1745": Date(1745, qualifier="after"),
    "1745?": Date(1745, qualifier="probably"),
    "between 1740 and 1745": Date(1740, qualifier="between", until=1745),
    "1729-30": Date(1729, qualifier="between", until=1730),
    "1799-00": Date(1799, qualifier="between", until=1800),
    "1810-11": Date(1810, qualifier="between", until=1811),
    "1812 or 13": Date(1812, qualifier="between", until=1813),
    "1830 (or 31)": Date(1830, qualifier="between", until=1831),
    "3 Feb. 1720 oder 21": Date(1720, qualifier="between", until=1721),
    # Months named by a numeral
    "4 VIIIbris 1741": Date(1741, 10, 4),
    "4 IXbre 1741": Date(1741, 11, 4),
    "4 7-br. 1741": Date(1741, 9, 4),
    "X.ber 1741": Date(1741, 12),
    "4. II. 1841": Date(1841, 2, 4),
    # Old Style
    "11 Feb. 1743/4": Date(1744, 2, 11, dual=True),
    "Jan. 5, 1729-30": Date(1730, 1, 5, dual=True),
    "1743/4": Date(1744, dual=True),
    "Mar. 1, 1699/1700": Date(1700, 3, 1, dual=True),
    "June 5, 1743/4": Date(1743, qualifier="between", until=1744),
    # Quakers
    "12th of 3d mo. 1745": Date(1745, 5, 12),
    "3d mo. 12, 1845": Date(1845, 3, 12),
    "Third month 12th, 1845": Date(1845, 3, 12),
    "2, 11mo, 1720": Date(1721, 1, 2, dual=True),
    "2, 11 mo., 1720/1": Date(1721, 1, 2, dual=True),
    "4 (12) 1650": Date(1651, 2, 4, dual=True),
    "4 12mo 1751": Date(1752, 2, 4, dual=True),
    "4 1mo 1752": Date(1752, 1, 4),
    # Only what is certain
    "6 iv 1725": Date(1725),
    "2⁴ November 1827¹²": Date(1827, 11, 2),
    "not before 1745": Date(1745, qualifier="after"),
    "<1745": Date(1745, qualifier="before"),
    "1740's": None,
    "twenty-first of June 1852": Date(1852, 6, 21),
    "1st Sunday in May 1801": Date(1801, 5),
    "Sunday 3 May 1801": Date(1801, 5, 3),
    "May 1801, aged 21": Date(1801, 5),
    "May 2-, 1801": Date(1801, 5),
    "3/4/1850": Date(1850),
    "13/4/1850": Date(1850, 4, 13),
    "4/13/1850": Date(1850, 4, 13),
    "31 Nov., 1682": Date(1682, 11),
    "3 or 4 May 1800": Date(1800, 5),
    "Jan. or Feb. 1800": Date(1800),
    "5 Jum 1800": Date(1800),
    # OCR
    "Dec, 5, 181 1": Date(1811, 12, 5),
    "i8o2": Date(1802),
    "I June, 1855": Date(1855, 6, 1),
    "27 Sept, 18-44": Date(1844, 9, 27),
    "Now. 13, 1852": Date(1852, 11, 13),
    "12 Ocwber 1907": Date(1907, 10, 12),
    "Jan12, 1843": Date(1843, 1, 12),
    "1) Jan, 1843": Date(1843, 1),
    "30 June, 171": None,
    "June 18 44": None,
    "May 5": None,
    "7 May, 9812": None,
    "young": None,
}


@pytest.mark.parametrize("printed", DATES)
def test_a_printed_date(printed):
    assert parse_date(printed) == DATES[printed]


def test_a_shape_may_say_that_the_day_comes_first():
    assert parse_date("03/04/2020", day_first=True) == Date(2020, 4, 3)


@given(st.dates(datetime.date(1500, 1, 1), datetime.date(2050, 1, 1)), st.sampled_from(["{m} {d}, {y}", "{d} {m} {y}"]))
def test_every_day_is_read_back(day, style):
    printed = style.format(d=day.day, m=calendar.month_abbr[day.month], y=day.year)
    assert parse_date(printed).iso() == day.isoformat()


@given(st.lists(st.sampled_from(["1743", "/", "4", "-", " ", "31", "Feb", "mo", "0", "13", "i", "²", "٣", "or", "."])))
def test_whatever_is_read_is_a_real_date(pieces):
    if date := parse_date("".join(pieces)):
        assert datetime.date(date.year, date.month or 1, date.day or 1).isoformat().startswith(date.iso())
