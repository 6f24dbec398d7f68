"""Pages to blocks."""

from greenlens.records.blocks import Block, Part, Piece


def flow(pages, *, has_tesseract):
    for page in pages:
        text, pieces = "", []
        for span in (span for paragraph in page.paragraphs for span in paragraph.spans):
            pieces.append(Piece(len(text), len(text) + len(span.text), span.box))
            text += span.text + " "
        yield Part((Block(page.number, text, page=page.number, pieces=tuple(pieces)),), pages_done=page.number)
