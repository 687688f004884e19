"""Modular arithmetic: break a key exchange by trying every exponent, then count the large primes
in a range by Fermat's test."""

from math import gcd

MODULUS = 20201227


def exponent_of(key: int) -> int:
    value = 1
    for exponent in range(1, MODULUS):
        value = value * 7 % MODULUS
        if value == key:
            return exponent
    return 0


card, door = pow(7, 5764801, MODULUS), pow(7, 17807724, MODULUS)
print(pow(door, exponent_of(card), MODULUS))

START = 10**12
print(sum(gcd(n, 15015) == 1 and pow(2, n - 1, n) == 1 for n in range(START + 1, START + 100000, 2)))
