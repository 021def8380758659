"""A price file's `valid_from` and `valid_to`."""

from zoneinfo import ZoneInfo

import pytest

from andes.adapters.files.parser import ImportFile
from andes.shared.errors import UserError
from tests.support.erp import shown
from tests.support.process import ANDES, run


@pytest.fixture
def read(tmp_path):
    def reading(*rows, zone="America/Bogota", order=None):
        lines = [f"A;{n + 1};COP;{start};{end}\n" for n, (start, end) in enumerate(rows)]
        (path := tmp_path / "prices.csv").write_text("".join(["sku;price;currency;Valid from;Valid to\n", *lines]))
        file = ImportFile(path, "prices", None, "utf-8", None, time_zone=zone and ZoneInfo(zone), date_order=order)
        return [(row.get("valid_from"), row.get("valid_to")) for row in file.rows()]

    return reading


def test_a_day_is_read_however_it_is_written_and_an_end_includes_it(read):
    days = ["2027-01-31", "2027/1/31", "20270131", "31/01/2027", "1/31/27", "31.01.2027", "31-Jan-27", "31JAN2027"]
    days += ["January 31st, 2027", "31 de enero de 2027", "31-ene.-2027"]
    for day in days:
        assert read((day, day)) == [("2027-01-31T05:00:00Z", "2027-02-01T05:00:00Z")], day


def test_a_time_is_that_moment_but_the_last_minute_of_a_day_ends_with_the_day(read):
    ends = {
        "2027-01-31T23:00:00Z": ["2027-01-31 18:00", "31/01/2027 6:00 p. m.", "Jan 31, 2027, 6:00:00 PM"],
        "2027-01-31T18:00:00Z": ["2027-01-31T18:00:00.000Z", "2027-01-31 19:00+01", "2027-01-31 18:00 UTC"],
        "2027-01-31T05:00:00Z": ["2027-01-31 00:00:00", "31/1/2027 12:00 AM", "2027-01-30 24:00"],
        "2027-02-01T05:00:00Z": ["2027-01-31 23:59", "2027-01-31 23:59:59.997", "1/31/2027 11:59 PM"],
        None: ["", "NULL", "0000-00-00", "31/12/9999", "indefinido"],
    }
    for moment, texts in ends.items():
        assert [read(("", text)) for text in texts] == [[(None, moment)]] * len(texts)


@pytest.mark.parametrize(
    ("zone", "day", "period"),
    [
        ("Europe/Madrid", "2027-03-28", ("2027-03-27T23:00:00Z", "2027-03-28T22:00:00Z")),
        ("Europe/Madrid", "2027-10-31", ("2027-10-30T22:00:00Z", "2027-10-31T23:00:00Z")),
        # This day has no midnight: it begins at 01:00.
        ("America/Santiago", "2024-09-08", ("2024-09-08T04:00:00Z", "2024-09-09T03:00:00Z")),
    ],
)
def test_a_day_on_which_the_clocks_change_is_covered_whole(read, zone, day, period):
    assert read((day, day), zone=zone) == [period]


def test_the_other_dates_or_an_option_say_whether_the_day_comes_first(read):
    assert read(("03/04/2027", ""), ("", "13/04/2027"))[0] == ("2027-04-03T05:00:00Z", None)
    assert read(("03/04/2027", "04/13/2027"))[0][0] == "2027-03-04T05:00:00Z"
    assert read(("03/04/2027", ""), order="mdy") == [("2027-03-04T05:00:00Z", None)]


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        ([("03/04/2027", "")], {}, "row 2: '03/04/2027' could have the day or the month first"),
        ([("03/04/2027", ""), ("13/04/2027", "04/14/2027")], {}, "other dates disagree"),
        ([("13/04/2027", "")], {"order": "mdy"}, "does not have the month first"),
        ([("2027-01-31", "")], {"zone": None}, "has no time zone"),
        ([("2027-02-30", "")], {}, "row 2, column Valid from: '2027-02-30' is not a date"),
        ([("", "31/12/99")], {}, "is not a date"),
        ([("", "46418")], {}, "is a number"),
        ([("2027-02-02", "2027-02-01")], {}, "column Valid to: '2027-02-01' is not after the start"),
        ([("2027-03-28 02:30", "")], {"zone": "Europe/Madrid"}, "does not exist in Europe/Madrid"),
        ([("2027-10-31 02:30", "")], {"zone": "Europe/Madrid"}, "comes twice in Europe/Madrid"),
        ([("2027-02-01", ""), ("2027-02-01T05:00Z", "2027-03-01")], {}, "row 3, column sku: it contradicts row 2"),
    ],
)
def test_a_date_that_could_be_misread_is_refused_with_the_reason(read, rows, options, message):
    with pytest.raises(UserError, match=message):
        read(*rows, **options)


async def test_a_file_schedules_one_price_and_withdraws_another_beside_the_erps(layer, tmp_path):
    await layer.sell(A=1, B=1)
    await layer.set_price("B", "60", validFrom="2020-04-03T05:00:00Z")
    (path := tmp_path / "prices.csv").write_text(
        "sku,price,currency,Desde,valid_to,withdraw\nA,80,COP,03/04/2020,03/04/2040,\nA,70,COP,03/04/2039,,\n"
        "B,,,03/04/2020,,yes\n"
    )
    options = ("--columns", "valid_from=Desde", "--time-zone", "America/Bogota", "--date-order", "dmy")
    done = await run(ANDES, "import", "prices", path, "--data", layer.folder.path, *options)
    assert done.returncode == 0, done.stderr
    assert await shown(layer) == {"A": "80", "B": "100"}
