from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from polarity.data.load import load_dataset
from polarity.errors import PolarityError
from polarity.tabular.dates import parse_dates


def dated(*days):
    return "text,label,date\n" + "".join(f'a text,pos,"{day}"\n' for day in days)


@pytest.mark.parametrize(
    "cell",
    [
        *["2015-03-24", "2015/3/24", "2015-03-24T23:30:00.123+05:00", "2015-03-24 23:30:00Z"],
        *["20150324", "24/03/2015", "3/24/15 11:30 PM", "24.03.2015", "03 24, 2015", "42087"],
        *["March 24th, 2015", "24-Mar-15", "Tue Mar 24 03:17:40 +0000 2015", "1427200000"],
        *["1427200000000", "martes, 24 de marzo de 2015", "24 марта 2015 г."],
    ],
)
def test_spellings_of_one_day(cell):
    dates = parse_dates([cell])
    assert (dates.days.tolist(), dates.other) == ([date(2015, 3, 24)], None)


@given(
    st.lists(st.dates(date(1970, 1, 1), date(2026, 12, 31)), min_size=1),
    st.sampled_from(["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%Y-%m-%d", "%d %b %Y"]),
)
def test_the_true_days_are_always_among_the_readings(days, spelling):
    dates = parse_dates([day.strftime(spelling) for day in days])
    assert days in [each.tolist() for each in (dates.days, dates.other) if each is not None]


def test_a_year_of_two_digits_may_come_first():
    dates = parse_dates(["15.08.25", "15.07.31", "14.12.30"])
    assert (dates.days[0], dates.other) == (date(2015, 8, 25), None)
    scattered = parse_dates(["15.08.25", "15.07.02", "14.12.13"])
    assert (scattered.days[0], scattered.other[0]) == (date(2025, 8, 15), date(2015, 8, 25))
    assert parse_dates(["25.03.15", "02.04.15"]).other is None


def test_an_unsettled_order_keeps_both_readings(save):
    data = load_dataset(save(dated("03/04/2015")))
    assert (data.dates[0], data.other_dates[0]) == (date(2015, 4, 3), date(2015, 3, 4))


def test_one_date_or_the_option_settles_the_order(save):
    for data in (
        load_dataset(save(dated("03/04/2015", "03/25/2015"))),
        load_dataset(save(dated("03/04/2015")), date_order="mdy"),
    ):
        assert (data.dates[0], data.other_dates) == (date(2015, 3, 4), None)


@pytest.mark.parametrize(
    ("days", "cause"), [(["25/03/2015", "03/25/2015"], "mixes orders"), (["soon"], "not dates")]
)
def test_broken_dates_stop_only_a_run_that_names_them(save, days, cause):
    path = save(dated(*days))
    data = load_dataset(path)
    assert data.dates is None
    assert cause in " ".join(data.notes)
    with pytest.raises(PolarityError, match=cause):
        load_dataset(path, date_column="date")


def test_a_row_with_a_bad_date_is_kept_and_counted(save):
    data = load_dataset(save(dated("2015-01-02", "2015-02-31", "2016-01-02", "")))
    assert data.dates.astype(str).tolist() == ["2015-01-02", "NaT", "2016-01-02", "NaT"]
    assert "2 rows have no readable date, such as '2015-02-31'" in data.notes


def test_two_date_columns_that_differ_are_not_guessed_between(save):
    data = load_dataset(save("text,label,arrived,left\na text,pos,2014-12-30,2015-01-20\n"))
    assert data.dates is None
    assert "--date-column" in " ".join(data.notes)


@pytest.mark.parametrize(
    "cell",
    [
        "2025/11/23 9:05:10 PM GMT+5:30",
        "2025/11/23 9:05:10 am GMT+1",
        "2025/11/23 9:05:10\u202fPM GMT-10",
        "2025/11/23 9:05:10 p.\xa0m. GMT−3",
        "2025/11/23 9:05:10 nachm. MEZ",
        "2025/11/23 9:05:10 午後 GMT+9",
        "2025/11/23 下午9:05:10",
        "23/11/2025 21:05 UTC+2",
        "Sun Nov 23 2025 21:05:10 GMT+0530 (India Standard Time)",
    ],
)
def test_times_as_forms_write_them(cell):
    assert parse_dates([cell]).days.astype(str).tolist() == ["2025-11-23"]
