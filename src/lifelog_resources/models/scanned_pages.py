"""The text of a PDF's scanned pages, read by Tesseract on this machine."""

import contextlib
import threading
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import pypdfium2

from lifelog_core.errors import LifelogError
from lifelog_core.event_payloads import list_in
from lifelog_core.records import Event, Failure
from lifelog_core.sources.documents import PAGE_BREAK
from lifelog_resources.home import Home
from lifelog_resources.models.image_text import ocr_languages, recognised_text
from lifelog_resources.storage.memo import memo_key

_SCALE = 300 / 72
_LONGEST_SIDE = 4000
_PDFIUM = threading.RLock()  # It is not safe in two threads at once.


@contextlib.contextmanager
def opened_pdf(path: Path) -> Iterator[pypdfium2.PdfDocument]:
    try:
        with _PDFIUM, contextlib.closing(pypdfium2.PdfDocument(path)) as pdf:
            pdf.init_forms()
            yield pdf
    except pypdfium2.PdfiumError as error:
        if error.err_code == pypdfium2.raw.FPDF_ERR_PASSWORD:
            raise LifelogError("the PDF has a password: save a copy without one") from None
        raise LifelogError("the PDF is damaged or cut off") from None


def with_scanned_text(home: Home, document: Event, failures: list[Failure]) -> Event:
    """The document, with the text of each scanned page in its place. What fails is added to `failures`."""
    pages, sha256 = document.text("text").split(PAGE_BREAK), document.text("sha256")
    scanned = list_in(document.payload, "scanned_pages")
    causes = []
    for number in (number for number in range(1, len(pages)) if number in scanned):
        try:
            languages = "+".join(ocr_languages(home))
            read = partial(_read_page, home.raw.path(sha256), number, languages)
            text = home.memo.remember("ocr:" + memo_key(sha256, number, languages), [document.id], read)
        except LifelogError as error:
            causes.append(Failure(document.id, str(error)))
            continue
        own = pages[number - 1].strip()  # It is exact, where OCR may misread.
        pages[number - 1] = text if " ".join(own.split()) in " ".join(text.split()) else f"{text}\n\n{own}"
    failures += causes[:1]
    return replace(document, payload=document.payload | {"text": PAGE_BREAK.join(pages)})


def _read_page(path: Path, number: int, languages: str) -> str:
    if not path.is_file():
        raise LifelogError("the scan's file is missing: `lifelog check` names it")
    with opened_pdf(path) as pdf:
        page = pdf[number - 1]
        scale = min(_SCALE, _LONGEST_SIDE / max(*page.get_size(), 1))
        picture = page.render(scale=scale, grayscale=True).to_pil().copy()
    return recognised_text(picture, languages)
