# Builds a Huffman code for a text, encodes the text and decodes it again.
class Tree:
    def __init__(self, weight, letter="", left=None, right=None):
        self.weight, self.letter, self.left, self.right = weight, letter, left, right


def build(text):
    counts = {}
    for letter in text:
        counts[letter] = counts.get(letter, 0) + 1
    trees = [Tree(count, letter) for letter, count in counts.items()]
    while len(trees) > 1:
        trees.sort(key=lambda tree: -tree.weight)
        left, right = trees.pop(), trees.pop()
        trees.append(Tree(left.weight + right.weight, left=left, right=right))
    return trees[0]


def add_codes(tree, prefix, codes):
    if not tree.left:
        codes[tree.letter] = prefix
        return
    add_codes(tree.left, prefix + "0", codes)
    add_codes(tree.right, prefix + "1", codes)


def decode(root, bits):
    tree, letters = root, []
    for bit in bits:
        tree = tree.left if bit == "0" else tree.right
        if not tree.left:
            letters.append(tree.letter)
            tree = root
    return "".join(letters)


def next_below(bound):
    global seed
    seed = (seed * 75 + 74) % 65537
    return seed % bound


seed, total, intact = 1, 0, 0
for _ in range(40):
    text = "".join("etaoinshrdlucmfwypvbgkqjxz"[next_below(next_below(26) + 1)] for _ in range(10000))
    root, codes = build(text), {}
    add_codes(root, "", codes)
    bits = "".join(codes[letter] for letter in text)
    total += len(bits)
    intact += decode(root, bits) == text
print(total, intact)
