import re

SOURCE = """
set n 1500
set total 0
set i n
set t i
mul t n
mod t 97
add total t
sub i 1
jnz i -5
sub n 1
jnz n -8"""


def main() -> None:
    program = [
        [int(word) if re.fullmatch(r"-?\d+", word) else word for word in line.split()]
        for line in SOURCE.splitlines()
        if line
    ]
    registers: dict[str, int] = {}
    pc = steps = 0

    def value_of(x: int | str) -> int:
        return registers.get(x, 0) if isinstance(x, str) else x

    while 0 <= pc < len(program):
        op, a, b = program[pc]
        if op == "set":
            registers[a] = value_of(b)
        elif op == "add":
            registers[a] += value_of(b)
        elif op == "sub":
            registers[a] -= value_of(b)
        elif op == "mul":
            registers[a] *= value_of(b)
        elif op == "mod":
            registers[a] %= value_of(b)
        elif op == "jnz" and value_of(a) != 0:
            pc += value_of(b) - 1
        pc += 1
        steps += 1
    print(steps, registers["total"])


main()
