from functools import cache


@cache
def paths(x: int, y: int) -> int:
    return 1 if x == 0 or y == 0 else paths(x - 1, y) + paths(x, y - 1)


print(paths(13, 13))
