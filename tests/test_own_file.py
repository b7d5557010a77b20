import os

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from pdlib._paths import DATA
from pdlib.datasets import load_peak_demand

HEADER = "date,temp,load\n"
PLAIN = HEADER + "2013-01-11,-3.5,1200\n2013-01-12,4,900.25\n2013-01-13,7,1100\n"
TABLE = pd.DataFrame(
    {"temperature": [-3.5, 4, 7], "demand": [1200, 900.25, 1100], "workday": [True, False, False]},
    index=pd.DatetimeIndex(["2013-01-11", "2013-01-12", "2013-01-13"], name="date").as_unit("ns"),
)

no_warnings = pytest.mark.filterwarnings("error")


@pytest.fixture
def load(tmp_path):
    def load(content, **keywords):
        path = tmp_path / "mine.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_peak_demand(path, **keywords)

    return load


def dated(*dates):
    return HEADER + "".join(f'"{date}",{i},{i}\n' for i, date in enumerate(dates))


def with_column(name, *values):
    rows = zip(PLAIN.splitlines(), [name, *values], strict=True)
    return "".join(f"{row},{value}\n" for row, value in rows)


SAVED = {
    "plain": PLAIN,
    "semicolons": PLAIN.replace(",", ";"),
    "tabs": PLAIN.replace(",", "\t"),
    "padding": PLAIN.replace(",", " , "),
    "windows": "\ufeff" + PLAIN.replace("\n", "\r\n"),
    "old mac": PLAIN.replace("\n", "\r"),
    "empty rows": "\n,,\n \n" + PLAIN.replace("\n", "\n\n,,,,\n  \n"),
    "any order": HEADER + "".join(PLAIN.splitlines(keepends=True)[:0:-1]),
    "units": PLAIN.replace(HEADER, "TIME,Temp (°F),Demand_MW\n"),
    "commas in names": PLAIN.replace(",", ";").replace("temp;load", "Temp, °C;Load, MW"),
    "notes": with_column("load factor", '"a, b; c"', '"two\nlines"', ""),
    "date and time": with_column("Time", "00:00", "12:30", "24:00"),
}


@pytest.mark.parametrize("name", SAVED)
@no_warnings
def test_files_as_people_save_them(load, name):
    table = load(SAVED[name])
    assert_frame_equal(table, TABLE)
    assert "units" not in table.attrs


@pytest.mark.parametrize(
    "spelling",
    [
        *["%Y%m%d", "%Y%m%d%H%M", "%Y%m%dT%H%M%SZ", "%Y/%m/%d", "%Y-%m-%d %H:%M:%S.%f-05:00"],
        *["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y %H:%M", "%m/%d/%y %I:%M %p", "%d/%m/%y", "%y-%m-%d"],
        *["%d-%b-%y", "%B %d, %Y", "%A, %d %B %Y", "%a %b %d %H:%M:%S %Y", "%d%b%Y"],
    ],
)
@no_warnings
def test_date_spellings(load, spelling):
    times = pd.date_range("2013-04-20 23:30", periods=45, unit="ns")
    for keywords in [{}, {"date_format": spelling}]:
        assert list(load(dated(*times.strftime(spelling)), **keywords).index) == list(
            times.normalize()
        )


def test_mixed_spellings(load):
    table = load(dated("2013-01-11", "Jan 12th, 2013", "13/1/2013"))
    assert list(table.index) == list(TABLE.index)


@pytest.mark.parametrize("date_format", [None, "%Y-%m-%d", "%Y-%m-%dT%H:%M%z"])
@no_warnings
def test_offsets_never_move_the_day(load, date_format):
    times = ["2013-01-11T00:30+11:00", "2013-01-11T23:30-0500", "2013-01-12T00:00Z"]
    table = load(dated(*times), date_format=date_format)
    assert table["demand"].to_dict() == {TABLE.index[0]: 1, TABLE.index[1]: 2}


def test_date_format_settles_the_order(load):
    text = dated("01/02/2013 10:00")
    assert load(text, date_format="%d/%m/%Y").index[0] == pd.Timestamp("2013-02-01")
    assert load(text, date_format="%m/%d/%Y").index[0] == pd.Timestamp("2013-01-02")


def test_keywords_name_columns(load):
    text = with_column("temp", 0, 0, 0).replace("date,temp,load", "Tag,High (°C),MW")
    assert_frame_equal(load(text, date="tag", temperature="High (°C)", demand="MW"), TABLE)


BROKEN = [
    ("", "is empty"),
    ("\n,,\n", "is empty"),
    (HEADER, "no rows"),
    (HEADER + "2013-01-11,,3\n", "No day has both"),
    (PLAIN.encode("utf-16"), "not UTF-8"),
    (b"PK\x03\x04\x14\x00\xb5U0#\xf4", "Save it as 'CSV UTF-8'"),
    ("\nMy data\n" + PLAIN, "Line 2 has no 'date' column.*title"),
    (PLAIN.replace("load", "load factor"), "no 'demand' column"),
    (with_column("Demand", 1, 2, 3), r"\['load', 'Demand'\].*demand='load'"),
    (with_column("temp", 1, 2, 3), r"\['temp', 'temp'\]"),
    (PLAIN + "\nTotal,7.5,3200\n", "Line 6, column 'date': 'Total'.*total"),
    (PLAIN + ",7.5,3200\n", "Line 5, column 'date'.*total"),
    (PLAIN.replace("900.25", "900,25"), "Line 3 has 4 cell.*decimal comma"),
    (PLAIN.replace(",4,", ","), "Line 3 has 2 cell"),
    (PLAIN.replace("1200", '"1,200"'), "Line 2, column 'load'.*thousands"),
    (PLAIN.replace(",", ";").replace("1200", "1.200,5"), "Line 2.*decimal comma"),
    (PLAIN.replace("1100", "1100 MW"), "Line 4, column 'load': '1100 MW' is not a number"),
    (PLAIN.replace("1100", "inf"), "Line 4.*not a number"),
    (PLAIN.replace("1100", "11\x0000"), "Line 4.*not a number"),
    ("\n" + with_column("note", '"a\nb"', "", "").replace("1100", "x"), "Line 6, column 'load'"),
    (with_column("note", "", '"oops', ""), "Line 3 opens a quotation"),
    (dated("01/01/2013", "01/02/2013"), "Line 3.*ambiguous.*'%d/%m/%Y' or '%m/%d/%Y'"),
    (dated("31/01/13"), "Line 2.*ambiguous"),
    (dated("13.01.2013", "01/02/2013"), "Line 3.*ambiguous"),
    (dated("13/01/2013", "14/01/2013", "01/15/2013"), "Line 4.*not a date"),
    (dated("2013-02-28", "2013-02-30"), "Line 3.*not a date"),
    *[
        (dated(cell), "Line 2.*not a date")
        for cell in ["41275", "130111", "12:30", "Jan 11", "01/13 05", "today", "1357862400"]
    ],
]


@pytest.mark.parametrize(("content", "message"), BROKEN)
@no_warnings
def test_broken_files_name_the_cause(load, content, message):
    with pytest.raises(ValueError, match=message):
        load(content)


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"demand": "MW"}, "no 'MW' column"),
        ({"demand": "temp"}, "used twice"),
        ({"date_format": "%d/%m/%Y"}, "Line 2.*not a date like %d/%m/%Y"),
        ({"date_format": "mixed"}, "needs a year"),
    ],
)
def test_wrong_keywords(load, keywords, message):
    with pytest.raises(ValueError, match=message):
        load(PLAIN, **keywords)


def test_keywords_need_a_path():
    with pytest.raises(ValueError, match="path"):
        load_peak_demand(demand="MW")


def test_missing_values_are_counted_and_keep_the_peak(load):
    with pytest.warns(UserWarning, match=r"3 row.*line 5.*1 day") as caught:
        table = load(PLAIN + "2013-01-13,,5000\n2013-01-14,NA,1\nNA,NA,NA\n")
    assert_frame_equal(table, TABLE.assign(demand=[1200, 900.25, 5000]))
    assert caught[0].filename == __file__


def test_workday_and_holiday_columns(load):
    assert list(load(with_column("Holiday", 1, "", 0))["workday"]) == [False, False, False]
    assert list(load(with_column("workday", "", "TRUE", 0))["workday"]) == [True, True, False]
    assert_frame_equal(load(with_column("holiday", "", "", "")), TABLE)
    with pytest.warns(UserWarning, match="'holiday' is ignored: line 2"):
        assert_frame_equal(load(with_column("holiday", "Fair", "", "")), TABLE)


def test_the_bundled_table_round_trips(load):
    assert_frame_equal(load(load_peak_demand().to_csv()), load_peak_demand())


def test_half_hours_reduce_to_the_bundled_table():
    table = load_peak_demand(DATA / "victoria_half_hourly.csv.gz")
    assert_frame_equal(table.assign(demand=table["demand"] / 1000), load_peak_demand())


@pytest.mark.skipif("PDLIB_PITTSBURGH_CSV" not in os.environ, reason="needs the Pittsburgh file")
def test_pittsburgh():
    path = os.environ["PDLIB_PITTSBURGH_CSV"]
    table, raw = load_peak_demand(path), pd.read_csv(path)
    assert list(table.index.strftime("%Y%m%d").astype(int)) == list(raw["Date"])
    assert table[["temperature", "demand"]].to_numpy() == pytest.approx(
        raw[["Temp", "Load"]].values
    )
