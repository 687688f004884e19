# LZW compression and its inverse, with dictionaries of strings.
LETTERS = "etaoin "
seed = 7


def below(n: int) -> int:
    global seed
    seed = (seed * 75 + 74) % 65537
    return seed % n


def compress(text: str) -> list[int]:
    codes = {letter: code for code, letter in enumerate(LETTERS)}
    result, phrase = [], ""
    for letter in text:
        longer = phrase + letter
        if longer in codes:
            phrase = longer
        else:
            result.append(codes[phrase])
            codes[longer] = len(codes)
            phrase = letter
    return result + [codes[phrase]]


def expand(codes: list[int]) -> str:
    phrases = list(LETTERS)
    previous = phrases[codes[0]]
    parts = [previous]
    for code in codes[1:]:
        phrase = phrases[code] if code < len(phrases) else previous + previous[0]
        parts.append(phrase)
        phrases.append(previous + phrase[0])
        previous = phrase
    return "".join(parts)


total = intact = 0
for _ in range(40):
    text = "".join([LETTERS[below(3) * below(4)] for _ in range(30000)])
    codes = compress(text)
    total += len(codes)
    intact += expand(codes) == text
print(total, intact)
