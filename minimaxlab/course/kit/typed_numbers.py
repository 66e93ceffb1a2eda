"""Numbers as people type them."""

import re

GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([, ]\d{3})+(\.\d*)?")  # as the controls write 10,000


def read_number(text: str) -> float:
    """The number meant, or a `ValueError`.

    >>> [read_number(text) for text in ("1/4", "0,17", "15%", "10,000", "10^6", "−2")]
    [0.25, 0.17, 0.15, 10000.0, 1000000.0, -2.0]
    """
    text = " ".join(text.replace("−", "-").replace("**", "^").split())
    if text.endswith("%"):
        return read_number(text[:-1]) / 100
    try:
        if fraction := re.fullmatch(r"([^/]+)/([^/]+)", text):
            return read_number(fraction[1]) / read_number(fraction[2])
        if power := re.fullmatch(r"10 ?\^(.+)", text):
            return 10 ** read_number(power[1])
    except ArithmeticError as error:
        raise ValueError(f"{text} is no number.") from error
    return float(re.sub("[, ]", "", text) if GROUPED.fullmatch(text) else text.replace(",", "."))
