"""Sets: where two long wires cross, and the items that both halves of each rucksack hold."""

from string import ascii_letters

seed = 2019


def draw(bound: int) -> int:
    global seed
    seed = seed * 48271 % 2147483647
    return seed % bound


def wire() -> set[tuple[int, int]]:
    x, y, places = 0, 0, set()
    for _ in range(300):
        dx, dy = ((1, 0), (-1, 0), (0, 1), (0, -1))[draw(4)]
        for _ in range(draw(1000)):
            x += dx
            y += dy
            places.add((x, y))
    return places


first, second = wire(), wire()
crossings = first & second
print(len(crossings), max(abs(x) + abs(y) for x, y in crossings))
print(len(first | second), len(first - second))

sacks = ["".join(ascii_letters[draw(52)] for _ in range(32)) for _ in range(10000)]
print(sum(ascii_letters.index(c) + 1 for sack in sacks for c in set(sack[:16]) & set(sack[16:])))
