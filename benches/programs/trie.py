from typing import Any

Node = dict[str, Any]
seed = 7


def below(n: int) -> int:
    global seed
    seed = (seed * 75 + 74) % 65537
    return seed % n


def word() -> str:
    return "".join(["etaoinshrdlu"[below(12)] for _ in range(below(6) + 3)])


def insert(root: Node, text: str) -> None:
    node = root
    for letter in text:
        if letter not in node["next"]:
            node["next"][letter] = {"count": 0, "ends": 0, "next": {}}
        node = node["next"][letter]
        node["count"] += 1
    node["ends"] += 1


def count_prefix(root: Node, prefix: str) -> int:
    node = root
    for letter in prefix:
        node = node["next"].get(letter)
        if node is None:
            return 0
    return node["count"]


def collect(node: Node, prefix: str, found: list[str]) -> list[str]:
    if node["ends"] > 0:
        found.append(prefix)
    for letter, child in node["next"].items():
        collect(child, prefix + letter, found)
    return found


def main() -> None:
    total = 0
    for _ in range(12):
        root, words = {"count": 0, "ends": 0, "next": {}}, [word() for _ in range(6000)]
        for it in words:
            insert(root, it)
        total += sum(count_prefix(root, it[:3]) for it in words)
        total += len(sorted(collect(root, "", []))[100])
    print(total)


main()
