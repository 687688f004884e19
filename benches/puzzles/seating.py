"""Permutations: the happiest and the saddest way to seat ten guests around a table."""

from itertools import permutations

GUESTS = 10
seed = 2015


def next_liking() -> int:
    global seed
    seed = seed * 48271 % 2147483647
    return seed % 201 - 100


liking = [[next_liking() for _ in range(GUESTS)] for _ in range(GUESTS)]


def happiness(order: tuple[int, ...]) -> int:
    total, left = 0, 0
    for guest in order:
        total += liking[left][guest] + liking[guest][left]
        left = guest
    return total + liking[left][0] + liking[0][left]


totals = list(map(happiness, permutations(range(1, GUESTS))))
print(max(totals), min(totals))
