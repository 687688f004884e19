"""Sorts 300,000 records by a long, by a double and by a string."""

from operator import itemgetter


def make_records() -> list[tuple[int, float, str]]:
    seed = 1
    return [(seed := seed * 48271 % 2147483647, seed % 99991 / 7, f"id-{seed}") for _ in range(300000)]


records = make_records()
print(*(sorted(records, key=itemgetter(field))[1000][0] for field in range(3)))
