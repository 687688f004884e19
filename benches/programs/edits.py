seed = 9


def below(n: int) -> int:
    global seed
    seed = (seed * 75 + 74) % 65537
    return seed % n


def strand(size: int) -> str:
    return "".join(["acgt"[below(4)] for _ in range(size)])


def distance(a: str, b: str) -> int:
    above = list(range(len(b) + 1))
    for i in range(1, len(a) + 1):
        row = [i]
        for j in range(1, len(b) + 1):
            row.append(min(above[j] + 1, row[j - 1] + 1, above[j - 1] + (0 if a[i - 1] == b[j - 1] else 1)))
        above = row
    return above[-1]


def common(a: str, b: str) -> int:
    memo: dict[int, int] = {}

    def start(i: int, j: int) -> int:
        if i == len(a) or j == len(b):
            return 0
        key = i * 1000 + j
        known = memo.get(key)
        if known is None:
            known = 1 + start(i + 1, j + 1) if a[i] == b[j] else max(start(i + 1, j), start(i, j + 1))
            memo[key] = known
        return known

    return start(0, 0)


pairs = [(strand(150), strand(150)) for _ in range(40)]
print(sum(distance(a, b) for a, b in pairs), sum(common(a, b) for a, b in pairs))
