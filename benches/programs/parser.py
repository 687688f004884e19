class Parser:
    def __init__(self, text: str) -> None:
        self.text = text
        self.at = 0

    def peek(self) -> str:
        return self.text[self.at] if self.at < len(self.text) else ""

    def accept(self, wanted: str) -> bool:
        if self.peek() != wanted:
            return False
        self.at += 1
        return True

    def sum(self) -> int:
        value = self.product()
        while True:
            if self.accept("+"):
                value = (value + self.product()) % 9973
            elif self.accept("-"):
                value = (value - self.product()) % 9973
            else:
                return value

    def product(self) -> int:
        value = self.atom()
        while self.accept("*"):
            value = value * self.atom() % 9973
        return value

    def atom(self) -> int:
        if self.accept("("):
            value = self.sum()
            self.accept(")")
            return value
        start = self.at
        while self.peek() >= "0" and self.peek() <= "9":
            self.at += 1
        return int(self.text[start : self.at])


def formula(seed: int, depth: int) -> str:
    if depth == 0:
        return str(seed % 1000)
    operands = [formula((seed * it + 7) % 10007, depth - 1) for it in (3, 5)]
    return "(" + "+-*"[seed % 3].join(operands) + ")"


formulas = [formula(seed, 8) for seed in range(40)]
print(sum(sum(Parser(text).sum() for text in formulas) for _ in range(40)))
