"""Makes a million prices as Decimals, and sorts them."""

from decimal import Decimal


def make_prices() -> list[Decimal]:
    seed, cent = 1, Decimal("0.01")
    return [(seed := seed * 48271 % 2147483647) % 10000000 * cent for _ in range(1000000)]


prices = sorted(make_prices())
print(prices[0], prices[500000], prices[-1])
