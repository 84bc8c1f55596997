"""Pages made to order. A page is a list of (column, row, text), on a grid of characters 10 wide and rows 28 apart."""

import re
from html import escape

import pytest

WIDTH, PITCH, EDGE = 10, 28, 100


def placed(column, row, text, skew=0.0, curl=0.0):
    for word in re.finditer(r"\S+", text):
        x, y = EDGE + WIDTH * (column + word.start()), EDGE + PITCH * row
        x, y = x + skew * y + curl * (row / 40) ** 2, y - skew * x + 100 * abs(skew) * 10
        yield word[0], (round(x), round(y), round(x + WIDTH * len(word[0])), round(y + 18))


@pytest.fixture
def typed():
    """The lines of a plain text, as a page."""
    return lambda text: [(0, row, line) for row, line in enumerate(text.split("\n")) if line.strip()]


@pytest.fixture
def hocr(tmp_path):
    def write(*pages, name="book.hocr", title="", head="", **distortion):
        body = ""
        for page in pages:
            body += f"<div class='ocr_page' title='bbox 0 0 1400 2000; {title}'>"
            for line in page:
                words = [
                    f"<span class='ocrx_word' title='bbox {' '.join(map(str, box))}'>{escape(word)}</span>"
                    for word, box in placed(*line, **distortion)
                ]
                body += f"<span class='ocr_line'>{' '.join(words)}</span>\n"
            body += "</div>"
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(f'<?xml version="1.0"?>\n<html><head>{head}</head><body>{body}</body></html>', "utf-8")
        return path

    return write


@pytest.fixture
def pdf(tmp_path):
    """A PDF in 10-point Courier, whose characters are 6 points wide."""

    def write(*pages, page_keys="", trailer="", catalog="", matrix="1 0 0 1 0 0"):
        objects = [
            f"<< /Type /Catalog /Pages 2 0 R {catalog} >>",
            "",
            "<< /Type /Font /Subtype /Type1 /BaseFont /Courier >>",
        ]
        for page in pages:
            lines = (f"BT /F 10 Tf {40 + 6 * x} {740 - 14 * y} Td <{text.encode().hex()}> Tj ET" for x, y, text in page)
            content = "\n".join([f"{matrix} cm", *lines])
            objects.append(f"<< /Length {len(content)} >>\nstream\n{content}\nendstream")
            objects.append(
                f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 800 800] /Contents {len(objects)} 0 R {page_keys}"
                " /Resources << /Font << /F 3 0 R >> >> >>"
            )
        kids = " ".join(f"{number} 0 R" for number in range(5, len(objects) + 1, 2))
        objects[1] = f"<< /Type /Pages /Count {len(pages)} /Kids [{kids}] >>"
        data, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
        for number, body in enumerate(objects, 1):
            table += f"{len(data):010} 00000 n \n"
            data += f"{number} 0 obj\n{body}\nendobj\n"
        data += f"{table}trailer\n<< /Size {len(objects) + 1} /Root 1 0 R {trailer} >>\nstartxref\n{len(data)}\n%%EOF\n"
        path = tmp_path / "book.pdf"
        path.write_bytes(data.encode())
        return path

    return write


@pytest.fixture
def saved(tmp_path):
    def save(content, name="file"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save
