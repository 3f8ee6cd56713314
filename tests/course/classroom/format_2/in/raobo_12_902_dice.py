import random
import sys

for line in sys.stdin:
    if line.startswith("hit or stand?"):
        print(random.choice(["hit", "stand"]), flush=True)
