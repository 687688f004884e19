# Advent of Code 2022 day 9: small lists and string keys. The argument counts the knots.
import re
import sys

WAYS = {"R": [1, 0], "L": [-1, 0], "U": [0, 1], "D": [0, -1]}


def pulled(knot, leader):
    dx, dy = leader[0] - knot[0], leader[1] - knot[1]
    if abs(dx) < 2 and abs(dy) < 2:
        return knot
    return [knot[0] + (dx > 0) - (dx < 0), knot[1] + (dy > 0) - (dy < 0)]


def main():
    rope, seen = [[0, 0] for _ in range(int(sys.argv[-1]))], {}

    def step(way):
        leader = rope[0] = [rope[0][0] + way[0], rope[0][1] + way[1]]
        for i in range(1, len(rope)):
            leader = rope[i] = pulled(rope[i], leader)
        seen[f"{leader[0]},{leader[1]}"] = True

    pattern = re.compile(r"^(\w) (\d+)$")
    for line in sys.stdin:
        if found := pattern.search(line):
            way = WAYS[found[1]]
            for _ in range(int(found[2])):
                step(way)
    print(len(seen))


main()
