# The digits of pi, by the spigot of Rabinowitz and Wagon.
def pi_digits(count):
    size = count * 10 // 3 + 1
    remainders, digits = [2] * size, []
    for _ in range(count):
        carry = 0
        for i in range(size - 1, 0, -1):
            value = remainders[i] * 10 + carry
            remainders[i] = value % (2 * i + 1)
            carry = value // (2 * i + 1) * i
        value = remainders[0] * 10 + carry
        remainders[0] = value % 10
        digits.append(value // 10)
        at = len(digits) - 1
        while digits[at] == 10:
            digits[at] = 0
            digits[at - 1] += 1
            at -= 1
    return digits


digits = pi_digits(1500)
print("".join(map(str, digits[:20])), sum(digits))
