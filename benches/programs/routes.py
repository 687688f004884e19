# The cheapest routes through a random graph, by Dijkstra's algorithm with a binary heap.
class Heap:
    def __init__(self):
        self.items = []

    def push(self, item):
        items, at = self.items, len(self.items)
        items.append(item)
        while at > 0 and items[(at - 1) // 2][0] > items[at][0]:
            parent = (at - 1) // 2
            items[at], items[parent] = items[parent], items[at]
            at = parent

    def pop(self):
        items = self.items
        top, last, at, child = items[0], items.pop(), 0, 1
        if not items:
            return top
        while child < len(items):
            if child + 1 < len(items) and items[child + 1][0] < items[child][0]:
                child += 1
            if items[child][0] >= last[0]:
                break
            items[at] = items[child]
            at, child = child, 2 * child + 1
        items[at] = last
        return top


def next_below(bound):
    global seed
    seed = (seed * 75 + 74) % 65537
    return seed % bound


def costs_from(start):
    costs, heap = {start: 0}, Heap()
    heap.push((0, start))
    while heap.items:
        cost, node = heap.pop()
        if cost > costs[node]:
            continue
        for edge in edges[node]:
            total = cost + edge["cost"]
            if edge["to"] not in costs or total < costs[edge["to"]]:
                costs[edge["to"]] = total
                heap.push((total, edge["to"]))
    return costs


seed = 1
edges = [[{"to": next_below(5000), "cost": next_below(100) + 1} for _ in range(6)] for _ in range(5000)]
print(sum(sum(costs_from(start).values()) for start in range(30)))
