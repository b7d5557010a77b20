import gzip
import os
import re
import warnings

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


def hourly(start, spelling, hours=48, zone=None):
    """Return readings whose demand counts the hours from `start`, written in UTC if in a zone."""
    times = pd.date_range(start, periods=hours, freq="h", tz=zone)
    return dated(*(times.tz_convert("UTC") if zone else times).strftime(spelling))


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
    "time of the peak": with_column("Time", "17:00", "00:00", "18:00"),
    "excel unicode text": PLAIN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "excel in europe": (
        "sep=;\r\nDate;Temp (°C);Load\r\n"
        "11.01.2013;-3,5;1.200\r\n12.01.2013;4;900,25\r\n13.01.2013;7;1.100\r\n"
    ).encode("cp1252"),
    "windows degrees": PLAIN.replace("temp", "Temp °F").encode("cp1252"),
    "other scripts": with_column("备注", "晴", "Zürich — ☀", "дождь"),
    "title": 'Load report,,\n# Exported: 2027-01-02,,\nDate,2027-01-02\n12" pipe\n\n' + PLAIN,
    "group names": ",Weather,Grid\n" + PLAIN,
    "row of units": PLAIN.replace(HEADER, HEADER + ",°C,MW\n"),
    "wrapped names": PLAIN.replace("temp,load", '"Temp\n(°C)","Peak\nload"'),
    "wide brackets": PLAIN.replace("temp", "Temp（℃）"),
    "header again": "Report\n" + PLAIN.replace("2013-01-12", f"Report\n{HEADER}2013-01-12"),
    "exports joined": 2 * ("\ufeff" + PLAIN),
    "intervals": re.sub(r"(2013-01-1\d)", r"\1 23:00 - 2013-01-14 00:00", PLAIN),
    "totals and notes": PLAIN + "\nTotal,7.5,3200\nAverage,2.5,1066\nSource: the 2013 report\n",
    "comment": PLAIN.replace("2013-01-12", "# meter changed, see log\n2013-01-12"),
    "code fence": f"```csv\n{PLAIN}```\n",
    "label like a total": "zone," + PLAIN.replace("\n2013", "\nTotal,2013"),
    "trailing commas": HEADER + PLAIN.removeprefix(HEADER).replace("\n", ",\n"),
    "empty last cells cut": with_column("note", "cold", "", "").replace(",\n", "\n"),
    "thousands commas": PLAIN.replace("1200", '"1,200"').replace("1100", '"1,100.0"'),
    "rare number, quoted comma": with_column("rain", 3, "", "").replace("1200", '"1,200"'),
    "thousands spaces": PLAIN.replace("1200", "1\xa0200").replace("1100", "1'100"),
    "quoted decimal commas": PLAIN.replace("-3.5", '"-3,5"').replace("900.25", '"900,25"'),
    "typographic minus": PLAIN.replace("-3.5", "−3.5"),
    "forecast and minimum": (
        "date,Temp (min),Temp Max,Load (forecast),Actual Load\n"
        "2013-01-11,-9,-3.5,1,1200\n2013-01-12,0,4,2,900.25\n2013-01-13,0,7,3,1100\n"
    ),
    "mean beside the high": with_column("Temp (mean)", 0, 1, 2).replace("temp", "tempmax"),
    "another maximum": with_column("max wind", 1, 2, 3),
    "five-minute load": PLAIN.replace("load", "Load (5 min)"),
    "dates at midnight utc": re.sub(r"(-1\d),", r"\1T00:00:00Z,", PLAIN),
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
        *["%Y%m%d", "%Y%m%d%H%M", "%Y%m%dT%H%M%S", "%Y/%m/%d", "%Y-%m-%d %H:%M:%S.%f-05:00"],
        *["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y %H:%M", "%m/%d/%y %I:%M %p", "%d/%m/%y", "%y-%m-%d"],
        *["%d-%b-%y", "%B %d, %Y", "%A, %d %B %Y", "%a %b %d %H:%M:%S %Y", "%d%b%Y"],
        *["%m/%d/%Y %I %p", "%Y-%m-%d %I%p", "%d.%m.%Y %H.%M", "%Y-%m-%d %H", "%H:%M %d %b %Y"],
        *["%Y-%m-%d %H:%M EST", "%a %b %d %Y %H:%M:%S GMT-0800", "%Y-%m-%d %H:%M -0800 PST"],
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
    times = ["2013-01-11T00:30+11:00", "2013-01-12T23:30-0500", "2013-01-13T00:30Z"]
    assert list(load(dated(*times), date_format=date_format).index) == list(TABLE.index)


def test_date_format_settles_the_order(load):
    text = dated("01/02/2013 10:00")
    assert load(text, date_format="%d/%m/%Y").index[0] == pd.Timestamp("2013-02-01")
    assert load(text, date_format="%m/%d/%Y").index[0] == pd.Timestamp("2013-01-02")


def test_keywords_name_columns(load):
    text = with_column("temp", 0, 0, 0).replace("date,temp,load", "Tag,High (°C),MW")
    assert_frame_equal(load(text, date="tag", temperature="High (°C)", demand="MW"), TABLE)


BROKEN = [
    ("", "no 'date' column, only \\[\\]"),
    ("\n,,\n", "no 'date' column.*row of names"),
    (HEADER, "no rows"),
    (HEADER + "2013-01-11,,3\n", "No day has both"),
    (b"PK\x03\x04\x14\x00\xb5U0#\xf4", "Save it as 'CSV UTF-8'"),
    (PLAIN.removeprefix(HEADER), "Line 1 has no 'date' column.*row of names"),
    ("My data\n" + PLAIN.replace("load", "MW"), "Line 2 has no 'demand' column"),
    (PLAIN.replace("load", "Load (forecast)"), "no 'demand' column.*demand='name'"),
    (PLAIN.replace("temp", "Temp (min)"), "no 'temperature' column"),
    (PLAIN.replace("temp", "Temp (avg)"), "no 'temperature' column"),
    *[
        (with_column(name, 1, 2, 3), rf"\['temp', '{re.escape(name)}'\].*temperature='name'")
        for name in ["tempmax", "TMAX", "maxtempC", "temp_hi", "High (°F)", "Highest temperature"]
    ],
    *[
        (with_column(name, 1, 2, 3), "could each be the demand")
        for name in ["peak_mw", "Peak Load"]
    ],
    (with_column("holiday,is_holiday", "0,1", "0,0", "0,0"), "each mark a holiday"),
    ("date;temp;load\n2013-01-30;5;45.774\n", "Line 2.*'45.774' is ambiguous.*thousands="),
    (PLAIN.replace(HEADER, HEADER + ",min,forecast\n"), "Line 2.*'min' is not a number"),
    (PLAIN + "date,load,temp\n2013-01-14,1000,5\n", "Line 5.*'load' is not a number"),
    (PLAIN + "Forecast\n2013-01-14,5,1000\n", "Line 5 has 1 cell.*note"),
    (HEADER + "2013-01-30,20,987\n2013-01-31,31.5,1.234\n", "Line 3.*'1.234' is ambiguous"),
    ("date;temp;load\n2013-01-30;20;987\n2013-01-31;31;1.234\n", "Line 3.*thousands="),
    (HEADER + '2013-01-31,31,"1,234"\n', "Line 2.*'1,234' is ambiguous"),
    (PLAIN.replace("1200", '"12,00,0"'), "Line 2.*not a number"),
    ("date;temp;load\n2013-01-30;20;999\n2013-01-31;31;1.000\n", "Line 3.*'1.000' is ambiguous"),
    (with_column("note", "", "", "").replace("1200", "1,200"), "Line 2 has 5 cell"),
    (PLAIN.replace("load", "load,note").replace("1200", "1,200"), "Line 2 has 4 cell"),
    (with_column("note", '"a', "b", '"c'), "Line 2 opens a quotation"),
    (re.sub("(.+)", r'"\1"', PLAIN), "Line 1 has no 'date' column.*commas, semicolons"),
    (PLAIN + PLAIN.replace("00", "50"), "lines 2 and 6.*keep the rows of one"),
    (PLAIN + PLAIN.replace(",4,", ",5,"), "lines 3 and 7.*keep the rows of one"),
    (PLAIN + PLAIN.removeprefix(HEADER).replace("00", "50"), "lines 2 and 5.*one_place"),
    (dated("41275"), "Line 2.*day number.*Format the column"),
    (PLAIN.replace("load", "load factor"), "no 'demand' column"),
    (with_column("Demand", 1, 2, 3), r"\['load', 'Demand'\].*demand='name'"),
    (with_column("temp", 1, 2, 3), r"\['temp', 'temp'\]"),
    (PLAIN + "\nAll,7.5,3200\n", "Line 6, column 'date': 'All'.*total"),
    (PLAIN + ",7.5,3200\n", "Line 5, column 'date'.*total"),
    (PLAIN.replace("900.25", "900,25"), "Line 3 has 4 cell.*comma in a number"),
    (PLAIN.replace(",4,", ","), "Line 3 has 2 cell"),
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
        for cell in ["130111", "12:30", "Jan 11", "01/13 05", "today", "1357862400"]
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
        ({"thousands": "."}, "Line 2.*not a number.*-12,5"),
        ({"thousands": True}, "thousands must be"),
        ({"timezone": "Pacific"}, "Unknown timezone 'Pacific'"),
        ({"timezone": "Europe/Paris"}, "Line 2.*lacks a time with a UTC offset"),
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
        table = load(PLAIN + "2013-01-13,,5000\n2013-01-14,NA,1\nNA,NA,NA\n", one_place=True)
    assert_frame_equal(table, TABLE.assign(demand=[1200, 900.25, 5000]))
    assert caught[0].filename == __file__


@pytest.mark.parametrize(
    "cell", ["-999", "9999.9", "-99", "99.9", "-9999", "#DIV/0!", "-", "M", "n/e"]
)
def test_codes_for_missing_values_are_counted(load, cell):
    with pytest.warns(UserWarning, match=r"2 row.*line 5.*1 day"):
        assert_frame_equal(load(f"{PLAIN}2013-01-13,{cell},1100\n2013-01-14,{cell},5\n"), TABLE)


def test_nines_among_their_like_are_readings(load):
    table = load(HEADER + "2013-07-01,99.9,9999\n2013-07-02,85,8000\n2013-07-03,99,999\n")
    assert table["temperature"].tolist() == [99.9, 85, 99]
    assert table["demand"].tolist() == [9999, 8000, 999]


@pytest.mark.parametrize(
    ("rows", "demand"),
    [
        (["20.5;4.123", "31;5"], [4.123, 5]),
        (["20.5;987", "31;123.456"], [987, 123.456]),
        (["20,5;4,123", "31;5,001"], [4.123, 5.001]),
        (["20.5;4,123", "31;5,001"], [4123, 5001]),
        (["20;1.234.567", "31;987.654"], [1234567, 987654]),
    ],
)
def test_three_decimals_follow_the_other_numbers(load, rows, demand):
    text = f"date;temp;load\n2013-01-30;{rows[0]}\n2013-01-31;{rows[1]}\n"
    assert load(text)["demand"].tolist() == demand


@pytest.mark.parametrize("separator", ";\t")
@pytest.mark.parametrize(
    ("cell", "decimal", "grouping"), [("45.774", ",", "."), ("45,774", ".", ",")]
)
def test_the_keyword_settles_three_decimals(load, separator, cell, decimal, grouping):
    text = f"date;temp;load\n2013-01-30;5;{cell}\n2013-01-31;7;987\n".replace(";", separator)
    with pytest.raises(ValueError, match="thousands="):
        load(text)
    assert load(text, thousands=grouping)["demand"].tolist() == [45774, 987]
    assert load(text, thousands=decimal)["demand"].tolist() == [45.774, 987]


def test_between_commas_a_point_is_a_decimal_point(load):
    assert load(HEADER + "2013-01-30,5,4.123\n")["demand"].tolist() == [4.123]


@pytest.mark.parametrize("form", ["rows left out", "empty cells", "no clock"])
@pytest.mark.parametrize("hours", [1, 3, 17, 18])
def test_a_day_with_too_few_readings_is_dropped_and_counted(load, form, hours):
    text = "date,Period,temp,load\n" if form == "no clock" else "date,hour,temp,load\n"
    for day in 11, 12, 13:
        for hour in range(24):
            read = day != 12 or hour < hours
            if read or form == "empty cells":
                text += f"2013-01-{day},{hour},5,{hour if read else ''}\n"
    with warnings.catch_warnings(record=True, action="always") as caught:
        assert load(text)["demand"].tolist() == ([23, 17, 23] if hours == 18 else [23, 23])
    said = " ".join(str(warning.message) for warning in caught)
    assert ("1 day(s) are dropped, first 2013-01-12" in said) == (hours < 18)


@no_warnings
def test_one_of_two_readings_is_no_small_share(load):
    text = dated("2026-07-01 09:00", "2026-07-01 17:00", "2026-07-04 17:00")
    assert load(text)["demand"].tolist() == [1, 2]


@no_warnings
def test_days_are_whole_when_the_readings_become_finer(load):
    times = pd.date_range("2013-01-11", periods=24, freq="h").union(
        pd.date_range("2013-01-12", periods=192, freq="15min")
    )
    assert load(dated(*times))["demand"].tolist() == [23, 119, 215]


@pytest.mark.parametrize("spelling", ["%Y-%m-%d %H:%M", "%m/%d/%Y %I %p", "%Y%m%d%H"])
@pytest.mark.parametrize("given", [False, True])
def test_no_day_is_made_of_one_midnight(load, spelling, given):
    with pytest.warns(UserWarning, match=r"1 day.*dropped.*2013-02-01"):
        table = load(hourly("2013-01-30 01:00", spelling), date_format=spelling if given else None)
    assert table["demand"].tolist() == [22, 46]


@pytest.mark.parametrize("date_format", [None, "%d/%m/%Y", "%d/%m/%Y %H:%M"])
def test_24_00_ends_the_day_that_it_names(load, date_format):
    table = load(dated("13/01/2013 23:00", "13/01/2013 24:00"), date_format=date_format)
    assert table["demand"].to_dict() == {TABLE.index[2]: 1}


@pytest.mark.parametrize(
    "spelling",
    [
        *["%Y-%m-%dT%H:%MZ", "%Y%m%dT%H%M%SZ", "%Y-%m-%d %H:%M:%S+00:00", "%Y-%m-%d %H:%M %z"],
        *["%Y-%m-%d %H:%M:%S %z UTC", "%d %b %Y %I %p GMT", "%a %b %d %H:%M:%S %z %Y"],
    ],
)
@pytest.mark.parametrize("given", [False, True])
def test_utc_needs_a_time_zone(load, spelling, given):
    zone, keywords = "America/Los_Angeles", {"date_format": spelling if given else None}
    text = hourly("2013-03-09", spelling, hours=71, zone=zone)  # the second day has 23 hours
    with pytest.raises(ValueError, match=r"Line 2.*is in UTC.*timezone="):
        load(text, **keywords)
    table = load(text, timezone=zone, **keywords)
    assert table["demand"].tolist() == [23, 46, 70]
    assert list(table.index) == list(pd.date_range("2013-03-09", periods=3))
    with pytest.warns(UserWarning, match="2 day"):
        assert load(text, timezone="UTC", **keywords)["demand"].tolist() == [39, 63]


@pytest.mark.parametrize(
    ("names", "spelling"),
    [
        ("Time (UTC),temp,load\n", "%Y-%m-%d %H:%M"),
        ("time,temp,load\nUTC,C,MW\n", "%Y-%m-%d %H:%M"),
        ("Date (UTC),Start Time,temp,load\n", '%Y-%m-%d","%H:%M'),
        ("date,Hour (UTC),temp,load\n", '%Y-%m-%d","%H'),
    ],
)
def test_utc_in_a_name(load, names, spelling):
    text = hourly("2013-01-30", spelling, zone="Asia/Tokyo").replace(HEADER, names)
    with pytest.raises(ValueError, match="is in UTC"):
        load(text)
    assert load(text, timezone="Asia/Tokyo")["demand"].tolist() == [23, 47]


def test_utc_dates_beside_a_clock_that_is_not_read(load):
    text = hourly("2013-01-30", '%Y-%m-%d","%H').replace("date", "Date (UTC),Period")
    with pytest.raises(ValueError, match="is in UTC"):
        load(text)
    with pytest.raises(ValueError, match="clock times 'time'"):
        load(text, timezone="Asia/Tokyo")
    assert load(text, timezone="UTC")["demand"].tolist() == [23, 47]


def test_timezone_converts_any_offset(load):
    text = dated("2013-01-12T05:00+05:30", "2013-01-11T19:00-0500", "2013-01-14 12 AM +01")
    assert list(load(text, timezone="Europe/London").index) == list(TABLE.index)


def test_an_interval_across_a_change_of_the_clocks(load):
    text = dated(
        "26/03/2023 00:00 - 26/03/2023 01:00", "26/03/2023 01:00 (CET) - 26/03/2023 03:00 (CEST)"
    )
    assert load(text)["demand"].to_dict() == {pd.Timestamp("2023-03-26"): 1}


def stacked(labels, clocks):
    rows = [(day, clock, label) for day in (30, 31) for clock in clocks for label in labels]
    return "date,Period,zone,humidity,temp,load\n" + "".join(
        f"2013-01-{day},{clock},{label},{i % 7},{i},{i}\n"
        for i, (day, clock, label) in enumerate(rows)
    )


@pytest.mark.parametrize("clocks", [[""], ["06:00", "18:00"], range(1, 25)])
def test_several_places_are_refused(load, clocks):
    for labels in (["North", "South"], [1, 2, 3]):
        with pytest.raises(ValueError, match=r"lines 2 and 3.*keep the rows of one"):
            load(stacked(labels, clocks))
    table = load(stacked(["North"], clocks))
    assert table["demand"].tolist() == [len(clocks) - 1, 2 * len(clocks) - 1]


def test_repeated_times_need_to_be_called_one_place(load):
    text = stacked(["North"], range(1, 25)).replace("Period", "Stunde")
    with pytest.raises(ValueError, match="one_place=True"):
        load(text)
    assert load(text, one_place=True)["demand"].tolist() == [23, 47]


def test_the_hour_that_repeats_in_autumn_is_one_place(load):
    times = pd.date_range("2013-11-03", periods=25, freq="h", tz="America/Chicago")
    rows = "".join(f"{time:%Y-%m-%d %H:%M,%Z},1,{i}\n" for i, time in enumerate(times))
    assert load("time,zone,temp,load\n" + rows)["demand"].tolist() == [24]


def test_compressed(tmp_path):
    (path := tmp_path / "MINE.CSV.GZ").write_bytes(gzip.compress(PLAIN.encode("utf-16")))
    assert_frame_equal(load_peak_demand(path), TABLE)


def test_workday_and_holiday_columns(load):
    assert list(load(with_column("Holiday", 1, "n/a", 0))["workday"]) == [False, False, False]
    assert list(load(with_column("workday", "", "TRUE", 0))["workday"]) == [True, True, False]
    assert_frame_equal(load(with_column("holiday", "", "", "")), TABLE)
    with pytest.warns(UserWarning, match="'holiday' is ignored: line 2"):
        assert_frame_equal(load(with_column("holiday", "Fair", "", "")), TABLE)


@pytest.mark.parametrize("name", ["is_holiday", "IsHoliday", "Public Holiday", "holiday_flag"])
def test_other_names_for_a_holiday(load, name):
    assert not load(with_column(name, "Y", "N", "N"))["workday"].any()


def test_a_holiday_column_that_is_not_used_is_named(load):
    with pytest.warns(UserWarning, match="'school holiday' is ignored") as caught:
        assert_frame_equal(load(with_column("school holiday", 1, 0, 0)), TABLE)
    assert caught[0].filename == __file__


@pytest.mark.parametrize(
    ("name", "workdays"), [("workday", [True, False]), ("holiday", [False, True])]
)
def test_a_midnight_with_the_flag_of_the_day_before_is_outvoted(load, name, workdays):
    times = pd.date_range("2013-01-10", periods=48, freq="h")
    rows = "".join(f"{time},9,5,{int(i <= 24)}\n" for i, time in enumerate(times))
    assert load(f"time,temp,load,{name}\n{rows}")["workday"].tolist() == workdays


def test_the_bundled_table_round_trips(load):
    assert_frame_equal(load(load_peak_demand().to_csv()), load_peak_demand())


def test_half_hours_reduce_to_the_bundled_table():
    table = load_peak_demand(DATA / "victoria_half_hourly.csv.gz")
    assert_frame_equal(table.assign(demand=table["demand"] / 1000), load_peak_demand())
    moved = load_peak_demand(DATA / "victoria_half_hourly.csv.gz", timezone="Australia/Melbourne")
    assert_frame_equal(moved, table)


@pytest.mark.skipif("PDLIB_REFERENCE_FOLDER" not in os.environ, reason="needs that folder")
def test_pittsburgh():
    path = os.environ["PDLIB_REFERENCE_FOLDER"] + "/data/pittsburgh.csv"
    table, raw = load_peak_demand(path), pd.read_csv(path)
    assert list(table.index.strftime("%Y%m%d").astype(int)) == list(raw["Date"])
    assert table[["temperature", "demand"]].to_numpy() == pytest.approx(
        raw[["Temp", "Load"]].values
    )
