"""A tiny PDF writer for fixtures.

make_pdf("A paragraph on page one.", ["Two paragraphs.", "On page two."], title="Report")
make_pdf(Sheet([Text("Placed by hand", x=72, y=100, size=18, bold=True)], rotate=90), password="secret")
scanned(make_pdf("Only a picture of this text is left."))
"""

import io
import math
import textwrap
import zlib
from dataclasses import dataclass
from itertools import groupby

import pypdf


@dataclass
class Text:
    """Lines of text, split at "\\n". `x` and `y` are points from the top left of the page as shown to the baseline."""

    text: str
    x: float = 72
    y: float = 120
    size: float = 10
    bold: bool = False
    leading: float = 1.25
    turn: int = 0  # degrees, anticlockwise


@dataclass
class Sheet:
    """A page. `width` and `height` are as shown; `margin` is how much the CropBox cuts off on each side."""

    texts: list
    width: float = 595
    height: float = 842
    rotate: int = 0
    margin: float = 0
    drawing: bytes = b""  # raw content operators


def make_pdf(*pages, title=None, password=None):
    """Each page is a paragraph, a list of paragraphs or of `Text`s, or a `Sheet`. Long paragraphs wrap."""
    sheets = [page if isinstance(page, Sheet) else Sheet(_set(page)) for page in pages]
    characters = sorted({c for sheet in sheets for text in sheet.texts for c in text.text if not _is_latin(c)})
    objects = [b"<</Type/Catalog/Pages 2 0 R>>", b"", *_fonts(characters)]
    kids = []
    for sheet in sheets:
        objects.append(_stream(_content(sheet, characters)))
        objects.append(_page(sheet, len(objects)))
        kids.append(b"%d 0 R" % len(objects))
    objects[1] = b"<</Type/Pages/Count %d/Kids[%s]>>" % (len(kids), b" ".join(kids))
    objects.append(b"<</Title<feff%s>>>" % (title or "").encode("utf-16-be").hex().encode())
    data = _file(objects)
    return data if password is None else locked(data, password)


def locked(data, password, algorithm="RC4-128"):
    writer = pypdf.PdfWriter(clone_from=io.BytesIO(data))
    writer.encrypt(password, "owner's password", algorithm=algorithm)
    writer.write(out := io.BytesIO())
    return out.getvalue()


def scanned(data, *, turn=0):
    """The same pages as pictures, with no text layer."""
    import pypdfium2

    with pypdfium2.PdfDocument(data) as document:
        pictures = [page.render(scale=200 / 72, rotation=turn).to_pil().convert("L") for page in document]
    pictures[0].save(out := io.BytesIO(), "PDF", resolution=200, save_all=True, append_images=pictures[1:])
    return out.getvalue()


def _set(page):
    texts, y = [], 120
    for item in [page] if isinstance(page, str) else page:
        if isinstance(item, str):
            lines = textwrap.wrap(item, 90 if _is_latin(item[:1]) else 44, break_on_hyphens=False)
            item = Text("\n".join(lines), y=y)
            y += 12.5 * len(lines) + 14
        texts.append(item)
    return texts


def _is_latin(text):
    return text.encode("cp1252", "ignore").decode("cp1252") == text


def _fonts(characters):
    """Helvetica, its bold, and a font without glyphs whose codes stand for every other character."""
    pairs = "".join(
        f"1 beginbfchar <{n:04x}> <{c.encode('utf-16-be').hex()}> endbfchar\n" for n, c in enumerate(characters, 1)
    )
    return [
        b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>",
        b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica-Bold/Encoding/WinAnsiEncoding>>",
        b"<</Type/Font/Subtype/Type0/BaseFont/Other/Encoding/Identity-H/ToUnicode 6 0 R/DescendantFonts[<</Type/Font"
        b"/Subtype/CIDFontType2/BaseFont/Other/DW 1000"
        b"/CIDSystemInfo<</Registry(Adobe)/Ordering(Identity)/Supplement 0>>"
        b"/FontDescriptor<</FontName/Other/Flags 4/Ascent 880/Descent -120/FontBBox[0 -120 1000 880]>>>>]>>",
        _stream(f"begincmap 1 begincodespacerange <0000> <ffff> endcodespacerange\n{pairs}endcmap".encode()),
    ]


def _content(sheet, characters):
    width, height, margin = sheet.width, sheet.height, sheet.margin
    upright = {
        0: "1 0 0 1 0 0",
        90: f"0 1 -1 0 {height} 0",
        180: f"-1 0 0 -1 {width} {height}",
        270: f"0 -1 1 0 0 {width}",
    }
    operators = [f"1 0 0 1 {margin} {margin} cm {upright[sheet.rotate]} cm"]
    for text in sheet.texts:
        cos, sin = math.cos(math.radians(text.turn)), math.sin(math.radians(text.turn))
        matrix = " ".join(f"{value:.4f}" for value in (cos, sin, -sin, cos, text.x, height - text.y))
        operators.append(f"BT {matrix} Tm {text.size * text.leading:.3f} TL")
        for line in text.text.split("\n"):
            for latin, group in groupby(line, _is_latin):
                run = "".join(group)
                codes = run.encode("cp1252").hex() if latin else "".join(f"{characters.index(c) + 1:04x}" for c in run)
                operators.append(f"/F{int(text.bold) if latin else 2} {text.size:.3f} Tf <{codes}> Tj")
            operators.append("T*")
        operators.append("ET")
    return "\n".join(operators).encode() + b"\n" + sheet.drawing


def _page(sheet, content):
    width, height = (sheet.height, sheet.width) if sheet.rotate % 180 else (sheet.width, sheet.height)
    margin = sheet.margin
    return (
        f"<</Type/Page/Parent 2 0 R/Contents {content} 0 R/Rotate {sheet.rotate}"
        f"/MediaBox[0 0 {width + 2 * margin} {height + 2 * margin}]"
        f"/CropBox[{margin} {margin} {width + margin} {height + margin}]"
        "/Resources<</Font<</F0 3 0 R/F1 4 0 R/F2 5 0 R>>>>>>"
    ).encode()


def _stream(content):
    packed = zlib.compress(content)
    return b"<</Length %d/Filter/FlateDecode>>\nstream\n%s\nendstream" % (len(packed), packed)


def _file(objects):
    out, offsets = bytearray(b"%PDF-1.7\n"), []
    for number, body in enumerate(objects, 1):
        offsets.append(b"%010d 00000 n \n" % len(out))
        out += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    size = len(objects) + 1
    table = b"xref\n0 %d\n0000000000 65535 f \n%s" % (size, b"".join(offsets))
    trailer = b"trailer\n<</Size %d/Root 1 0 R/Info %d 0 R>>\nstartxref\n%d\n%%%%EOF\n" % (size, size - 1, len(out))
    return bytes(out) + table + trailer
