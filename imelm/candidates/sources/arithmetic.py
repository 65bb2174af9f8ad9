"""Sums with + - * / and brackets, worked in exact fractions."""

import re
from fractions import Fraction

_TOKEN = re.compile(r"[0-9]+(?:\.[0-9]+)?|\.[0-9]+|.")


def evaluate(expression: str) -> Fraction | None:
    """None if it is unfinished, malformed or divides by zero. There are no powers, so its length bounds its cost."""
    tokens = ["", *reversed(_TOKEN.findall(expression))]  # the next one is last
    try:
        value = _sum(tokens)
    except (ValueError, ZeroDivisionError):
        return None
    return value if tokens == [""] else None


def _sum(tokens: list[str]) -> Fraction:
    value = _product(tokens)
    while tokens[-1] in ("+", "-"):
        value += _product(tokens) if tokens.pop() == "+" else -_product(tokens)
    return value


def _product(tokens: list[str]) -> Fraction:
    value = _factor(tokens)
    while tokens[-1] in ("*", "/"):
        value *= _factor(tokens) if tokens.pop() == "*" else 1 / _factor(tokens)
    return value


def _factor(tokens: list[str]) -> Fraction:
    token = tokens.pop()
    if token == "-":
        return -_factor(tokens)
    value = _sum(tokens) if token == "(" else Fraction(token)
    if token == "(" and tokens.pop() != ")":
        raise ValueError("a bracket is left open")
    if tokens[-1] == "%":
        tokens.pop()
        value /= 100
    return value
