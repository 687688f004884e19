"""Hashing: the first number that, after a secret, gives an MD5 digest starting with five zeros."""

from hashlib import md5


def mine(secret: str) -> int:
    numbers = range(1, 100000000)
    return next(n for n in numbers if md5(f"{secret}{n}".encode()).hexdigest().startswith("00000"))


print(mine("bowline"))
