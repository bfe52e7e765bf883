"""Write rows as CSV or xlsx, so that text stays text and numbers stay numbers."""

import csv
import io
from collections.abc import Iterable, Sequence
from decimal import Decimal

Cell = str | Decimal | None

FORMULA_STARTS = ("=", "+", "-", "@")
COLUMN_WIDTH = 18


def csv_file(rows: Iterable[Sequence[Cell]]) -> bytes:
    """With a byte-order mark, without which Excel misreads `José`."""
    text = io.StringIO()
    csv.writer(text).writerows(map(_csv_cell, row) for row in rows)
    return text.getvalue().encode("utf-8-sig")


def _csv_cell(cell: Cell) -> str:
    if isinstance(cell, str):
        return f"'{cell}" if cell.lstrip().startswith(FORMULA_STARTS) else cell
    return "" if cell is None else f"{cell:f}"


def xlsx_file(rows: Iterable[Sequence[Cell]]) -> bytes:
    from openpyxl import Workbook  # late, as few processes need it
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell

    book = Workbook(write_only=True)
    sheet = book.create_sheet("Marks")
    sheet.freeze_panes = "A2"
    sheet.sheet_format.defaultColWidth = COLUMN_WIDTH

    def as_text(text: str) -> object:
        cell = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub(" ", text))
        cell.data_type = "s"  # openpyxl would take `=1+1` for a formula, and `#N/A` for an error
        return cell

    for row in rows:
        sheet.append([(as_text(cell) if cell else None) if isinstance(cell, str) else cell for cell in row])
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()
