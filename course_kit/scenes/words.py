"""Small pieces of English for captions."""

from collections.abc import Iterable

from course_kit.player.film import number

__all__ = ["clipped", "count", "listed", "number", "place"]

COMMA = ",\N{NO-BREAK SPACE}"  # keeps a point's coordinates on one line


def clipped(text: str, letters: int) -> str:
    """
    >>> clipped("flipper", 5), clipped("bill", 5)
    ('flip…', 'bill')
    """
    return text if len(text) <= letters else text[: letters - 1] + "…"


def count(n: int, noun: str, plural: str | None = None) -> str:
    """
    >>> count(1, "point"), count(1200, "point")
    ('1 point', '1,200 points')
    """
    return f"{n:,} {noun if n == 1 else plural or noun + 's'}"


def listed(items: Iterable[object], most: int = 8) -> str:
    """
    >>> listed("abc"), listed(range(5), most=3)
    ('a, b and c', '0, 1, 2 and 2 more')
    """
    texts = [str(item) for item in items]
    if len(texts) > most:
        texts[most:] = [f"{len(texts) - most} more"]
    return " and ".join(filter(None, [", ".join(texts[:-1]), *texts[-1:]]))


def place(point: Iterable[float], digits: int = 3) -> str:
    """
    >>> place([1.0, 2.3456]).split()
    ['(1,', '2.35)']
    """
    texts = [number(value, digits) for value in point]
    return texts[0] if len(texts) == 1 else f"({COMMA.join(texts)})"
