import re
from datetime import date, datetime
from zipfile import ZIP_DEFLATED, ZipFile
from zoneinfo import ZoneInfo

import pytest
from openpyxl import Workbook

from andes.adapters.files.parser import ImportFile
from andes.platform.spreadsheets import workbook
from andes.shared.errors import UserError

HEADER = ["sku", "price", "currency"]
SHEET = "xl/worksheets/sheet1.xml"


@pytest.fixture
def save(tmp_path):
    def saving(formats=None, **sheets):
        book = Workbook()
        book.remove(book.active)
        for title, rows in sheets.items():
            sheet = book.create_sheet(title)
            for row in rows:
                sheet.append(row)
            for cell, number_format in (formats or {}).items():
                sheet[cell].number_format = number_format
        book.save(tmp_path / "file.xlsx")
        return tmp_path / "file.xlsx"

    return saving


def rewritten(path, pattern, replacement):
    with ZipFile(path) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    parts[SHEET], count = re.subn(pattern, replacement, parts[SHEET])
    assert count
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return path


def prices(path, decimal=None, **options):
    return list(
        ImportFile(path, "prices", None, "utf-8", decimal, time_zone=ZoneInfo("America/Bogota"), **options).rows()
    )


@pytest.mark.parametrize("decimal", [None, ",", "."])
def test_typed_cells_give_the_csv_files_rows_whatever_the_decimal_mark(save, tmp_path, decimal):
    (tmp_path / "file.csv").write_text(
        "sku,price,currency,valid_to,correction\n"
        "0731,1.125,KWD,2027-03-04,yes\n7701234567890,0.30,USD,2027-03-04 00:00,no\nC,15000,COP,,\n"
    )
    rows = [
        ["Price list"],
        [],
        [*HEADER, "valid_to", "correction"],
        [731, 1.125, "KWD", date(2027, 3, 4), True],
        [7701234567890, 1000.3 - 1000, "USD", datetime.fromisoformat("2027-03-04"), False, None, "a note"],
        [],
        ["C", 15000, "COP"],
        ["Total", "=SUM(B4:B7)"],
    ]
    path = save({"A4": "0000", "D4": "[$-es-CO]dd/mm/yyyy"}, Prices=rows)
    assert prices(path, decimal) == prices(tmp_path / "file.csv", ".")


def test_a_bad_cell_is_named_by_the_row_that_the_spreadsheet_shows(save):
    rows = [HEADER, [], [1234567890123456789, 1, "USD"], ["B", "=1+1", "USD"], ["C", 1.5, "USD"], ["D", "1.125", "USD"]]
    with pytest.raises(UserError, match=r"(?s)row 3, .*rounded.*row 4, .*formula has no result.*row 6, .*ambiguous"):
        prices(save(Prices=rows))


def test_a_formula_gives_its_saved_result_and_a_wrong_declared_size_cuts_nothing_short(save):
    path = rewritten(save(Prices=[HEADER, ["A", 1, "USD"], ["B", "=1+1", "USD"]]), r"<v ?/>|<v></v>", "<v>2</v>")
    assert [row["price"] for row in prices(rewritten(path, 'ref="A1:C3"', 'ref="A1:C2"'))] == ["1.00", "2.00"]


def test_a_sheet_must_be_named_only_if_several_have_data(save):
    old, new = [HEADER, ["A", 1, "USD"]], [HEADER, ["A", 2, "USD"]]
    assert prices(save(Blank=[], New=new))[0]["price"] == "2.00"
    path = save(Old=old, New=new)
    assert prices(path, sheet_name="new")[0]["price"] == "2.00"
    for name, says in {None: "several sheets", "Nueva": "no sheet called 'Nueva'"}.items():
        with pytest.raises(UserError, match=f"{says}. Name one with --sheet: 'Old', 'New'"):
            prices(path, sheet_name=name)


@pytest.mark.parametrize(
    ("pattern", "replacement", "says"),
    [
        ("<sheetData>", "<sheetData>" + " " * 6_000_000, "unpacks to 6,0"),
        ('<row r="2"', '<row r="999999999"', "more than 100 rows"),
        ('r="C2"', 'r="XFD2"', "1,000 cells"),
        ("<worksheet", '<!DOCTYPE w [<!ENTITY a "aaaa">]><worksheet', "is damaged"),
        ("</sheetData>.*", "", "is damaged"),
    ],
    ids=["zip bomb", "far row", "far column", "entities", "cut short"],
)
def test_a_huge_or_damaged_workbook_is_refused(save, monkeypatch, pattern, replacement, says):
    monkeypatch.setattr(workbook, "MOST_ROWS", 100)
    monkeypatch.setattr(workbook, "MOST_CELLS", 1000)
    with pytest.raises(UserError, match=says):
        prices(rewritten(save(Prices=[HEADER, ["A", 1, "USD"]]), pattern, replacement))


@pytest.mark.parametrize(
    ("name", "says"),
    [("a.xlsx", "is not an .xlsx workbook"), ("a.ods", "Save it as .xlsx"), ("a.csv", "--sheet is for")],
)
def test_a_file_of_another_kind_says_so(tmp_path, name, says):
    (tmp_path / name).write_text("sku,price,currency\nA,1,USD\n")
    with pytest.raises(UserError, match=says):
        prices(tmp_path / name, sheet_name="Prices")
