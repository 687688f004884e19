# Bookings of rooms: sorts and merges intervals, and answers queries by binary search.
seed = 21


class Span:
    def __init__(self, start: int, end: int) -> None:
        self.start, self.end = start, end


def below(n: int) -> int:
    global seed
    seed = (seed * 75 + 74) % 65537
    return seed % n


def merged(spans: list[Span]) -> list[Span]:
    result: list[Span] = []
    for span in sorted(spans, key=lambda it: it.start):
        if result and span.start <= result[-1].end:
            result[-1].end = max(result[-1].end, span.end)
        else:
            result.append(Span(span.start, span.end))
    return result


def is_busy(spans: list[Span], time: int) -> bool:
    low, high = 0, len(spans)
    while low < high:
        middle = (low + high) // 2
        if spans[middle].end <= time:
            low = middle + 1
        else:
            high = middle
    return low < len(spans) and spans[low].start <= time


booked = busy = 0
for _ in range(20):
    rooms: list[list[Span]] = [[] for _ in range(8)]
    for _ in range(8000):
        start = below(60000)
        rooms[below(8)].append(Span(start, start + below(90) + 1))
    rooms = [merged(room) for room in rooms]
    booked += sum(sum(span.end - span.start for span in room) for room in rooms)
    busy += sum(is_busy(rooms[i % 8], below(60000)) for i in range(20000))
print(booked, busy)
