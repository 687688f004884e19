text = ""
items: list[int] = []
for i in range(20000):
    text = f"{text}{i},"
    items = items + [i]
print(len(text), len(items))
