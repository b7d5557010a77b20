"""Name the arguments of `pd.read_csv` that mend a table that was read wrongly."""

import pandas as pd

SIGNS = "$€£¥₹%"
LAYOUT = (
    'If they run together, give pd.read_csv sep=";" or sep="\\t", whichever parts them. '
    "If the names stand below a title, give it skiprows=1, or as many lines as stand above them."
)


def why_no_numbers(odd: pd.Series, is_target: bool) -> str:
    """Return a message for the texts, `odd`, of a column that should hold numbers."""
    start = f"Column {odd.name!r} should hold numbers, but it holds {odd.iloc[0]!r}."
    if odd.str.contains(f"[{SIGNS}]").any():
        mark, other = ",." if odd.str.contains(r",\d\d?\b").any() else ".,"
        column, comma = f"table[{odd.name!r}]", '.str.replace(",", ".")' if mark == "," else ""
        line = f'{column} = {column}.str.replace(r"[{SIGNS}\\s{other}]", "", regex=True){comma}'
        return f"{start} If its decimal mark is {mark!r}, remove the signs with:\n{line}"
    if odd.str.contains(r"\d").any():
        return (
            f'{start} Give pd.read_csv decimal="," for 3,5, thousands="," for 1,200, or '
            'thousands=" " for 1 200. Convert dates by pd.to_datetime, and then take .dt.month.'
        )
    instead = "set classify = True" if is_target else "move it from `numbers` to `categories`"
    return (
        f"{start} If that means 'missing', give pd.read_csv na_values=[{odd.iloc[0]!r}]. "
        f"If it names a class, {instead}."
    )
