"""Numbers in Chinese: as they are read, and in the capitals of an invoice."""

from decimal import Decimal
from typing import NamedTuple

LARGEST = 10**16 - 1  # beyond 万亿 there is no agreed unit


class Numerals(NamedTuple):
    digits: str
    units: str  # of ten, a hundred and a thousand

    def whole(self, number: int) -> str:
        """Zeros between digits are one 零. None stands between a unit and the thousands after it: 十万七千."""
        units = (10**8, "亿"), (10**4, "万"), (1000, self.units[2]), (100, self.units[1]), (10, self.units[0])
        for size, unit in units:
            if number >= size:
                high, low = divmod(number, size)
                gap = "零" if low < size // 10 else ""
                return self.whole(high) + unit + (gap + self.whole(low) if low else "")
        return self.digits[number]


PLAIN, CAPITALS = Numerals("零一二三四五六七八九", "十百千"), Numerals("零壹贰叁肆伍陆柒捌玖", "拾佰仟")
_ONE_BY_ONE = str.maketrans("0123456789", "〇一二三四五六七八九")


def one_by_one(digits: str) -> str:
    """As a year is written: 二〇二六."""
    return digits.translate(_ONE_BY_ONE)


def reading(number: Decimal, numerals: Numerals = PLAIN) -> str:
    whole, _, decimals = f"{number.copy_abs():f}".partition(".")
    text = numerals.whole(int(whole))
    text = text[1:] if text.startswith("一十") else text
    return "负" * (number < 0) + text + "点" * bool(decimals) + "".join(numerals.digits[int(d)] for d in decimals)


def invoice_amount(number: Decimal) -> str | None:
    """By the People's Bank's rules for filling in bills. None for a fraction of a 分, which is never rounded away."""
    numerator, denominator = number.copy_abs().as_integer_ratio()
    if 100 % denominator:
        return None
    yuan, cents = divmod(numerator * 100 // denominator, 100)
    jiao, fen = divmod(cents, 10)
    text = CAPITALS.whole(yuan) + "元" if yuan or not cents else ""
    if not cents:
        text += "整"
    elif yuan and (not jiao or not yuan % 10):
        text += "零"
    text += (CAPITALS.digits[jiao] + "角") * bool(jiao) + (CAPITALS.digits[fen] + "分") * bool(fen)
    return "负" * (number < 0) + text
