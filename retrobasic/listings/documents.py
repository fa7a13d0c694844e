"""Taking the text out of the document that a listing came in: a saved mail or a web page.

The readers are imported only for a file that needs one, which keeps start-up short.
"""

import re

from retrobasic.errors import RetrobasicError
from retrobasic.files import decoded
from retrobasic.listings.pasting import markup_in

_UNREAD_DOCUMENTS = {
    "{\\rtf": "a rich text document",
    "%PDF-": "a PDF document",
    "PK\x03\x04": "a word processor's document or a ZIP archive",
}
_MAIL_HEADER = re.compile(r"From |[A-Za-z][\w-]*: ")
_TRANSFER_ENCODINGS = ("quoted-printable", "base64")
_PLAIN_EQUALS = re.compile(r"=(?![0-9A-F]{2}|[\r\n])")
_LEAST_ENCODED_EQUALS = 2  # 3D5 is also a number
_MARKUP = re.compile(
    r"<(?:!doctype|/[a-z]+>|/?(?:html|body|pre|code|br|p|div|span|td)(?:>| ?/>| \w+=))", re.I
)


def refuse_unread_document(text: str) -> None:
    for signature, kind in _UNREAD_DOCUMENTS.items():
        if text.startswith(signature):
            raise RetrobasicError(f"it is {kind}: open it, and save the listing as plain text")


def text_of_document(text: str) -> tuple[str, list[str]]:
    """The text, and the name of each thing undone."""
    undone = []
    body = _encoded_body(text) if _MAIL_HEADER.match(text) else _bare_body(text)
    if body:
        text = body
        undone.append("e-mail encoding")
    if any(markup_in(text, _MARKUP)):
        from retrobasic.listings.webpages import text_of_page

        text = text_of_page(text)
        undone.append("HTML")
    return text, undone


def _encoded_body(mail: str) -> str | None:
    """Such a body has `A=3D1` for `A=1`. Any other mail reads as a listing among prose."""
    from email import message_from_string, policy

    body = message_from_string(mail, policy=policy.default).get_body(("plain", "html"))
    if body is None or body.get("Content-Transfer-Encoding", "").lower() not in _TRANSFER_ENCODINGS:
        return None
    try:
        return str(body.get_content())
    except LookupError as error:
        raise RetrobasicError(f"the mail cannot be read: {error}") from None


def _bare_body(text: str) -> str | None:
    """A quoted-printable body that was copied without its headers."""
    if text.count("=3D") < _LEAST_ENCODED_EQUALS or _PLAIN_EQUALS.search(text):
        return None
    import quopri

    return decoded(quopri.decodestring(text.encode()))
