Matrix = list[list[float]]
seed = 21


def below(n: int) -> int:
    global seed
    seed = (seed * 75 + 74) % 65537
    return seed % n


def normalised(row: list[float]) -> list[float]:
    total = sum(row)
    return [it / total for it in row]


def dot(a: list[float], b: list[float]) -> float:
    return sum([x * b[i] for i, x in enumerate(a)])


def times(left: Matrix, right: Matrix) -> Matrix:
    columns = [[it[column] for it in right] for column in range(len(right[0]))]
    return [[dot(row, it) for it in columns] for row in left]


def smooth(cells: Matrix) -> None:
    last = len(cells) - 1
    for y in range(1, last):
        for x in range(1, last):
            around = cells[y - 1][x] + cells[y + 1][x] + cells[y][x - 1] + cells[y][x + 1]
            cells[y][x] += (around / 4 - cells[y][x]) * 0.5


power = step = [normalised([below(100) + 1.0 for _ in range(60)]) for _ in range(60)]
for _ in range(10):
    power = times(power, step)
for _ in range(200):
    smooth(step)
print(int(power[3][5] * 1000000), int(step[30][30] * 1000000))
