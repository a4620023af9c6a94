"""The system's fonts, for letters that matplotlib's own lacks."""

from typing import Any


def cover_letters(figure: Any) -> str:
    """Give a figure's texts the fonts that they need. Returns the letters for which the system has none."""
    from matplotlib import font_manager
    from matplotlib.text import Text

    texts = [text for text in figure.findobj(Text) if not text.get_text().isascii()]
    usual = font_manager.get_font(font_manager.findfont(font_manager.FontProperties())).get_charmap()
    letters = {letter for text in texts for letter in text.get_text() if letter.isprintable()}
    families, missing = _families_for(frozenset(letter for letter in letters if ord(letter) not in usual))
    for text in texts:
        text.set_fontfamily([*text.get_fontfamily(), *families])
    return missing


def _families_for(letters: frozenset[str]) -> tuple[list[str], str]:
    """The files are searched, because matplotlib's own list misses fonts that were installed after it."""
    from matplotlib import font_manager, ft2font

    covers = {}
    for path in sorted(font_manager.findSystemFonts()) if letters else ():
        try:
            font = ft2font.FT2Font(path)
            entry = font_manager.ttfFontProperty(font)
        except (OSError, RuntimeError):  # Damaged, or of bitmaps as for emoji.
            continue
        has = {letter for letter in letters if font.get_char_index(ord(letter))}
        if has and ft2font.FaceFlags.COLOR not in font.face_flags:
            covers[entry] = has
    families, missing = [], set(letters)
    while useful := [entry for entry, has in covers.items() if has & missing]:
        best = max(
            useful,
            key=lambda each: (len(covers[each] & missing), each.weight == 400, "Serif" not in each.name),
        )
        if best not in font_manager.fontManager.ttflist:
            font_manager.fontManager.addfont(best.fname)
        families.append(best.name)
        missing -= covers[best]
    return families, "".join(sorted(missing))
