"""Single-use codes that a person scans or types."""

import secrets

import segno

# Crockford's base 32, which leaves out the letters that are misread.
_ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
_MISREAD = str.maketrans("OIL", "011", "- ")


def new_code() -> str:
    """Return 50 random bits as `XXXXX-XXXXX`."""
    return tidy_code("".join(secrets.choice(_ALPHABET) for _ in range(10)))


def tidy_code(typed: str) -> str:
    """Return a typed code as it was issued."""
    bare = typed.strip().upper().translate(_MISREAD)
    return f"{bare[:5]}-{bare[5:]}"


def qr_picture(text: str) -> str:
    """Return a QR code that holds the text itself, as a data URI. This blocks."""
    code = segno.make_qr(text, error="L", encoding="utf-8")
    return code.svg_data_uri(light="#fff", omitsize=True)
