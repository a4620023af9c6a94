"""Names for exported files."""

import re
import unicodedata


def file_stem(name: str) -> str:
    """A name that is safe in any file system, header or shell."""
    plain = "".join(
        letter for letter in unicodedata.normalize("NFKD", name) if not unicodedata.combining(letter)
    )
    return re.sub(r"\W+", "-", plain).strip("-")[:60] or "network"
