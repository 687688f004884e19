# Applies a stream of events to bank accounts, and keeps the latest movements of each.
from collections import defaultdict


class Account:
    def __init__(self):
        self.balance, self.recent = 0, []

    def move(self, amount):
        if self.balance + amount < 0:
            return False
        self.balance += amount
        self.recent.append(amount)
        if len(self.recent) > 5:
            self.recent.pop(0)
        return True


def next_below(bound):
    global seed
    seed = (seed * 75 + 74) % 65537
    return seed % bound


def event():
    kind = ("deposit", "withdrawal", "transfer")[next_below(3)]
    return {"kind": kind, "from": f"a{next_below(500)}", "to": f"a{next_below(500)}", "amount": next_below(100)}


accounts, refused, seed = defaultdict(Account), 0, 1
for _ in range(400000):
    e = event()
    if e["kind"] == "deposit":
        is_done = accounts[e["to"]].move(e["amount"])
    elif e["kind"] == "withdrawal":
        is_done = accounts[e["from"]].move(-e["amount"])
    else:
        is_done = accounts[e["from"]].move(-e["amount"]) and accounts[e["to"]].move(e["amount"])
    refused += not is_done
print(refused, sum(it.balance + sum(it.recent) for it in accounts.values()))
