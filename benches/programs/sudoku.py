# Sudoku by backtracking, which fills the cell with the fewest candidates first.
PUZZLE = "800000000003600000070090200050007000000045700000100030001000068008500010090000400"
guesses = 0


def candidates(board: list[int], cell: int) -> list[int]:
    row, column = cell // 9 * 9, cell % 9
    box = cell // 27 * 27 + column // 3 * 3
    used = [False] * 10
    for i in range(9):
        used[board[row + i]] = True
        used[board[column + i * 9]] = True
        used[board[box + i // 3 * 9 + i % 3]] = True
    return [digit for digit in range(1, 10) if not used[digit]]


def solve(board: list[int]) -> bool:
    global guesses
    best, options = None, []
    for cell in range(81):
        if board[cell] != 0:
            continue
        found = candidates(board, cell)
        if best is None or len(found) < len(options):
            best, options = cell, found
            if len(found) < 2:
                break
    if best is None:
        return True
    for digit in options:
        guesses += 1
        board[best] = digit
        if solve(board):
            return True
    board[best] = 0
    return False


board = [int(digit) for digit in PUZZLE]
solve(board)
print("".join(map(str, board[:9])), guesses)
