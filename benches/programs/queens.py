def is_safe(columns: list[int], column: int) -> bool:
    row = len(columns)
    return not any(other == column or abs(other - column) == row - i for i, other in enumerate(columns))


def solutions(size: int, columns: list[int]) -> list[list[int]]:
    if len(columns) == size:
        return [columns]
    return [found for it in range(size) if is_safe(columns, it) for found in solutions(size, columns + [it])]


found = solutions(10, [])
print(len(found), "".join(map(str, found[-1])))
