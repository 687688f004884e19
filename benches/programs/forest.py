class Edge:
    def __init__(self, start: int, to: int, weight: int) -> None:
        self.start, self.to, self.weight = start, to, weight


class Sets:
    def __init__(self, parent: list[int]) -> None:
        self.parent = parent

    def find(self, x: int) -> int:
        while self.parent[x] != x:
            self.parent[x] = self.parent[self.parent[x]]
            x = self.parent[x]
        return x

    def unite(self, a: int, b: int) -> bool:
        left, right = self.find(a), self.find(b)
        self.parent[left] = right
        return left != right


def merge_sort(edges: list[Edge]) -> list[Edge]:
    if len(edges) < 2:
        return edges
    half = len(edges) // 2
    left, right = merge_sort(edges[:half]), merge_sort(edges[half:])
    merged, i, j = [], 0, 0
    while i < len(left) and j < len(right):
        if left[i].weight <= right[j].weight:
            merged.append(left[i])
            i += 1
        else:
            merged.append(right[j])
            j += 1
    return merged + left[i:] + right[j:]


seed, total = 17, 0


def below(n: int) -> int:
    global seed
    seed = (seed * 75 + 74) % 65537
    return seed % n


for _ in range(10):
    edges = [Edge(below(3001), below(2999), below(1000)) for _ in range(12000)]
    sets = Sets(list(range(3001)))
    total += sum(it.weight for it in merge_sort(edges) if sets.unite(it.start, it.to))
print(total)
