"""Say which argument of `pd.read_csv` mends a table that was read wrongly."""

import pandas as pd

SEPARATORS = {";": '";"', "\t": r'"\t"', "|": '"|"'}
STYLES = {  # how numbers may be written, by the arguments that read them
    'thousands=","': r"[+-]?\d{1,3}(,\d{3})*(\.\d+)?",
    'decimal=","': r"[+-]?\d+(,\d+)?",
    'thousands=".", decimal=","': r"[+-]?\d{1,3}(\.\d{3})*(,\d+)?",
    'thousands=" "': r"[+-]?\d{1,3}( \d{3})*(\.\d+)?",
}
DATE = r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}"
SIGNS = r"[$€£¥₹%]"


def why_missing(name: object, table: pd.DataFrame) -> str:
    """Return a message for a column that `table` lacks."""
    start = f"The table has no column {name!r}."
    top = table.head(20).reset_index(allow_duplicates=True)  # misread columns can be in the index
    for row, values in enumerate([list(table), *top.to_numpy().tolist()]):
        texts, needs = [str(value) for value in values], []
        if row:
            needs.append(f"skiprows={row} (and 1 more for each empty line above the names)")
        for mark, argument in SEPARATORS.items():
            if any(mark in text and name in text.replace('"', "").split(mark) for text in texts):
                needs.append(f'sep={argument} (and decimal="," if numbers are written like 3,5)')
                texts.append(str(name))
        if needs and name in texts:
            return f"{start} Read the file again, and give pd.read_csv {', and '.join(needs)}."
    return f"{start} Its columns are {list(table)}."


def why_no_numbers(column: pd.Series, is_target: bool) -> str:
    """Return a message for a column that should hold numbers, and holds some text."""
    name, texts = column.name, column.dropna().astype(str).str.strip()
    odd = texts[pd.to_numeric(texts, errors="coerce").isna()]
    start = f"Column {name!r} should hold numbers, but it holds {odd.iloc[0]!r}."
    written = texts[texts.str.contains(r"\d")]
    bare = written.str.replace(SIGNS, "", regex=True).str.strip()
    styles = [each for each, pattern in STYLES.items() if bare.str.fullmatch(pattern).all()]
    if len(written) and written.str.contains(SIGNS).any():
        mark = "," if styles and "decimal" in styles[0] else "."
        extra = SIGNS[:-1] + (r"\s.]" if mark == "," else r"\s,]")
        comma = '.str.replace(",", ".")' if mark == "," else ""
        return (
            f"{start} If its decimal mark is {mark!r}, remove the signs with:\n"
            f'table[{name!r}] = table[{name!r}].str.replace(r"{extra}", "", regex=True){comma}'
        )
    if styles and odd.str.contains(r"\d").any():
        return f"{start} Give pd.read_csv {' or '.join(styles[:2])}, as your file means it."
    if odd.str.match(DATE).all():
        return f"{start} Convert dates by pd.to_datetime, and make numbers such as .dt.month."
    if len(odd) < len(texts) and odd.nunique() <= 3:
        return f"{start} If that means 'missing', give pd.read_csv na_values={sorted(set(odd))}."
    if is_target:
        return f"{start} If it names a class, set classify = True."
    return f"{start} If it names a kind of thing, move it from `numbers` to `categories`."
