"""A weighted search: the least total risk across a 500 by 500 cave."""

from heapq import heappop, heappush

SIZE = 500
seed = 2021


def next_risk() -> int:
    global seed
    seed = seed * 48271 % 2147483647
    return seed % 9 + 1


def least_risk(risks: list[list[int]]) -> int | None:
    best, queue = {(0, 0): 0}, [(0, 0, 0)]
    while queue:
        risk, x, y = heappop(queue)
        if x == SIZE - 1 and y == SIZE - 1:
            return risk
        if risk > best[x, y]:
            continue
        for nx, ny in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)):
            if 0 <= nx < SIZE and 0 <= ny < SIZE:
                total = risk + risks[ny][nx]
                if total < best.get((nx, ny), 1000000):
                    best[nx, ny] = total
                    heappush(queue, (total, nx, ny))
    return None


print(least_risk([[next_risk() for _ in range(SIZE)] for _ in range(SIZE)]))
