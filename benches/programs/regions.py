# Flood fill on a grid of letters: the area and the perimeter of each region.
SIZE, WAYS = 140, [(1, 0), (0, 1), (-1, 0), (0, -1)]
seed = 17


def below(n: int) -> int:
    global seed
    seed = (seed * 75 + 74) % 65537
    return seed % n


def price(rows: list[str]) -> int:
    seen, total = [[False] * SIZE for _ in range(SIZE)], 0

    def letter_at(x: int, y: int) -> str | None:
        return rows[y][x] if 0 <= x < SIZE and 0 <= y < SIZE else None

    for top in range(SIZE):
        for left in range(SIZE):
            if seen[top][left]:
                continue
            seen[top][left] = True
            stack, letter, area, fence = [(left, top)], rows[top][left], 0, 0
            while stack:
                x, y = stack.pop()
                area += 1
                for dx, dy in WAYS:
                    if letter_at(x + dx, y + dy) != letter:
                        fence += 1
                    elif not seen[y + dy][x + dx]:
                        seen[y + dy][x + dx] = True
                        stack.append((x + dx, y + dy))
            total += area * fence
    return total


def garden() -> list[str]:
    return ["".join(["AAABC"[below(5)] for _ in range(SIZE)]) for _ in range(SIZE)]


print(sum(price(garden()) % 1000003 for _ in range(25)))
