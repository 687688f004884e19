Cells = dict[str, tuple[int, int]]
OFFSETS = [(dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if (dx, dy) != (0, 0)]


def step(alive: Cells) -> Cells:
    counts: dict[str, int] = {}
    places: Cells = {}
    for cell in alive.values():
        for dx, dy in OFFSETS:
            x, y = cell[0] + dx, cell[1] + dy
            near = f"{x},{y}"
            counts[near] = counts.get(near, 0) + 1
            places[near] = (x, y)
    return {key: places[key] for key, n in counts.items() if n == 3 or n == 2 and key in alive}


alive = {f"{x},{y}": (x, y) for x, y in [(1, 0), (2, 0), (0, 1), (1, 1), (1, 2)]}
for _ in range(1200):
    alive = step(alive)
print(len(alive), sum(cell[0] for cell in alive.values()))
