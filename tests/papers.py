"""PDF files and mails as other programs write them."""

import io
from email.message import EmailMessage

from PIL import Image, ImageDraw, ImageFont


def pdf(*pages):
    """A PDF with one line of text on each page."""
    objects = ["<</Type/Catalog/Pages 2 0 R>>", "", "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>"]
    objects.append("<</CreationDate(D:20260302090000+07'00')>>")
    for text in pages:
        stream = f"BT /F 12 Tf 50 700 Td ({text}) Tj ET" if text else ""
        objects.append(f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream")
        resources = "/MediaBox[0 0 612 792]/Resources<</Font<</F 3 0 R>>>>"
        objects.append(f"<</Type/Page/Parent 2 0 R{resources}/Contents {len(objects)} 0 R>>")
    kids = " ".join(f"{number} 0 R" for number in range(6, len(objects) + 1, 2))
    objects[1] = f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"
    body, table = "%PDF-1.4\n", "0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    trailer = f"trailer\n<</Size {len(objects) + 1}/Root 1 0 R/Info 4 0 R>>\nstartxref\n{len(body)}\n%%EOF\n"
    return f"{body}xref\n0 {len(objects) + 1}\n{table}{trailer}".encode()


def scan(*pages):
    """A PDF whose pages are pictures of text."""
    pictures = [Image.new("L", (900, 200), "white") for _ in pages]
    for picture, text in zip(pictures, pages, strict=True):
        ImageDraw.Draw(picture).text((30, 60), text, "black", ImageFont.load_default(56))
    pictures[0].save(saved := io.BytesIO(), "PDF", save_all=True, append_images=pictures[1:], resolution=300)
    return saved.getvalue()


def mail(number, text, sender="Lan Nguyễn <lan@example.vn>", *, answers=(), html=False, files=(), day=2, **headers):
    message = EmailMessage()
    given = {
        "From": sender,
        "To": "Bảo Trần <bao@example.vn>",
        "Subject": "Re: Mái nhà" if answers else "Mái nhà",
        "Date": f"{day} Mar 2026 09:{number:02}:00 +0700",
        "Message-ID": f"<{number}@example.vn>",
        "In-Reply-To": f"<{answers[-1]}@example.vn>" if answers else None,
        "References": " ".join(f"<{earlier}@example.vn>" for earlier in answers),
    }
    for name, value in (given | {name.replace("_", "-"): value for name, value in headers.items()}).items():
        if value:
            message[name] = value
    message.set_content(text, subtype="html" if html else "plain")
    for name, content in files:
        message.add_attachment(content, "application", "octet-stream", filename=name)
    return message.as_bytes()


def mbox(*mails):
    separator = b"From 1790000000000000000@xxx Mon Mar 02 02:00:00 +0000 2026\n"
    return b"".join(separator + raw.replace(b"\nFrom ", b"\n>From ") + b"\n" for raw in mails)


def saved(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return path
