"""What a number, a date or a sum may be written as, and a year that is spelt digit by digit."""

import re
from contextlib import suppress
from datetime import date
from decimal import Decimal
from fractions import Fraction

from imelm.candidates.sources.arithmetic import evaluate
from imelm.candidates.sources.numerals import CAPITALS, LARGEST, PLAIN, invoice_amount, one_by_one, reading
from imelm.candidates.sources.source import Kind, Offer, Query

LONGEST = 100  # keys
_PLACES = 12  # of a result whose decimals never end
_GROUPED = re.compile(r"(?<![0-9.,])[0-9]{1,3}(,[0-9]{3})+(?![0-9])")
_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?")
_DATE = re.compile(r"([12][0-9]{3})([./-])([0-9]{1,2})\2([0-9]{1,2})")
_YEAR = re.compile("1[0-9]{3}|2[01][0-9]{2}")
_DIGITS = dict(zip(("ling", "yi", "er", "san", "si", "wu", "liu", "qi", "ba", "jiu"), "0123456789", strict=True))


def numbers(keys: str) -> list[Offer]:
    keys = _GROUPED.sub(lambda number: number[0].replace(",", ""), keys)
    if len(keys) > LONGEST:
        texts = []
    elif day := _DATE.fullmatch(keys):
        texts = _dates(*map(int, day.group(1, 3, 4))) + _sum(keys)
    else:
        texts = _number(keys) if _NUMBER.fullmatch(keys) else _sum(keys.removesuffix("="))
    return [Offer(text, Kind.NUMBER) for text in texts if text]


def years(query: Query) -> list[Offer]:
    for *sounds, last in (sound.split("'") for sound in query.sounds):
        if last == "nian" and _YEAR.fullmatch(digits := "".join(_DIGITS.get(sound, "?") for sound in sounds)):
            return [Offer(f"{one_by_one(digits)}年", Kind.NUMBER, 0), Offer(f"{digits}年", Kind.NUMBER, 0)]
    return []


def _number(digits: str) -> list[str | None]:
    number, texts = Decimal(digits), list[str | None]()
    if number.copy_abs() <= LARGEST:
        texts += reading(number), invoice_amount(number)
    if _YEAR.fullmatch(digits):
        texts.append(f"{one_by_one(digits)}年")
    if digits.isdigit():
        texts.append(one_by_one(digits))
    if number.copy_abs() <= LARGEST:
        texts.append(reading(number, CAPITALS))
    return [*texts, f"{number:,f}" if number.copy_abs() >= 10_000 else None]


def _dates(year: int, month: int, day: int) -> list[str | None]:
    with suppress(ValueError):
        iso, (months, days) = date(year, month, day).isoformat(), (reading(Decimal(n), PLAIN) for n in (month, day))
        return [f"{year}年{month}月{day}日", f"{one_by_one(str(year))}年{months}月{days}日", iso]
    return []


def _sum(expression: str) -> list[str | None]:
    if (value := evaluate(expression)) is None:
        return []
    leading_zeros = len(str(value.denominator // (abs(value.numerator) or 1))) - 1
    places = next((n for n in range(4 * LONGEST) if not 10**n % value.denominator), leading_zeros + _PLACES)
    result = Decimal(f"{round(value * 10**places)}e-{places}")
    exact = Fraction(result) == value
    amount = invoice_amount(result) if exact and abs(value) <= LARGEST else None
    return [f"{result:f}", f"{expression}{'=' if exact else '≈'}{result:f}", amount]
