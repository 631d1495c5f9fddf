"""A workbook as one text of named parts, since no changed archive would pass its checksums."""

import csv
import re
from html import escape
from io import BytesIO, StringIO
from zipfile import ZIP_DEFLATED, ZipFile

_OFFICE = "http://schemas.openxmlformats.org"
_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml"
_MAIN = f'xmlns="{_OFFICE}/spreadsheetml/2006/main"'
_LINKS = f"{_OFFICE}/officeDocument/2006/relationships"
_PARTS = f"""
== [Content_Types].xml
<Types xmlns="{_OFFICE}/package/2006/content-types">
<Override PartName="/xl/workbook.xml" ContentType="{_TYPE}.sheet.main+xml"/>
<Override PartName="/xl/words.xml" ContentType="{_TYPE}.sharedStrings+xml"/>
</Types>
== xl/workbook.xml
<workbook {_MAIN} xmlns:r="{_LINKS}"><sheets>
<sheet name="One" sheetId="1" r:id="one"/>
</sheets></workbook>
== xl/_rels/workbook.xml.rels
<Relationships xmlns="{_OFFICE}/package/2006/relationships">
<Relationship Id="one" Type="{_LINKS}/worksheet" Target="one.xml"/>
</Relationships>
== xl/styles.xml
<styleSheet {_MAIN}><cellXfs>
<xf numFmtId="0"/>
<xf numFmtId="14"/>
</cellXfs></styleSheet>
== xl/words.xml
<sst {_MAIN}>
{{words}}
</sst>
== xl/one.xml
<worksheet {_MAIN}><sheetData>
{{rows}}
</sheetData></worksheet>"""


def unpacked(table: bytes) -> bytes:
    """The parts of a workbook that holds this CSV table, of up to 26 columns."""
    words: list[str] = []

    def cell(address: str, text: str) -> str:
        if text.isdigit():
            return f'<c r="{address}" s="0"><v>{text}</v></c>'
        words.append(f"<si><t>{escape(text)}</t></si>")
        return f'<c r="{address}" t="s"><v>{len(words) - 1}</v></c>'

    rows = []
    for number, row in enumerate(csv.reader(StringIO(table.decode())), 1):
        cells = (cell(f"{chr(65 + at)}{number}", text) for at, text in enumerate(row) if text)
        rows.append(f'<row r="{number}">{"".join(cells)}</row>')
    return _PARTS.format(words="\n".join(words), rows="\n".join(rows)).encode()


def packed(parts: bytes) -> bytes:
    """The xlsx file with these parts."""
    pieces, file = re.split(rb"\n== ([!-~]{1,100})\n", parts)[1:], BytesIO()
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        for name, part in dict(zip(pieces[::2], pieces[1::2], strict=True)).items():
            archive.writestr(name.decode(), part)
    return file.getvalue()
