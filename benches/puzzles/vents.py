"""Counting: the points at which lines of vents overlap, and how unevenly the letters of a polymer
are spread."""

import re
from collections import Counter

seed = 2021


def draw(bound: int) -> int:
    global seed
    seed = seed * 48271 % 2147483647
    return seed % bound


def make_line() -> str:
    x, y, length = draw(1000), draw(1000), draw(600)
    return f"{x},{y} -> {x + length * (draw(3) - 1)},{y + length * (draw(3) - 1)}"


def points(x1: int, y1: int, x2: int, y2: int) -> list[tuple[int, int]]:
    dx, dy = (x2 > x1) - (x2 < x1), (y2 > y1) - (y2 < y1)
    return [(x1 + i * dx, y1 + i * dy) for i in range(max(abs(x2 - x1), abs(y2 - y1)) + 1)]


text = "\n".join(make_line() for _ in range(2000))
lines = (map(int, re.findall(r"-?\d+", line)) for line in text.splitlines())
print(sum(n > 1 for n in Counter(p for line in lines for p in points(*line)).values()))

polymer = "".join("BCFHKNOPSV"[draw(10)] for _ in range(5000)) * 200
counts = Counter(polymer).values()
print(max(counts) - min(counts))
