"""How text is kept from being a formula in a CSV file, in a way that reading undoes exactly.

Text that a spreadsheet would evaluate gets an apostrophe in front. So does such text that already begins with
apostrophes, which makes the rule reversible. Plain numbers such as -5 are left alone.
"""

FORMULA = r"'*\s*[=+\-@]"
HARMLESS = r"[-+]?[0-9]+(?:\.[0-9]+)?"
UNGUARD = rf"^'({FORMULA})"
