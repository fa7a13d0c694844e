"""A plain port of dragon.bas, with a bug left in for `retrobasic diff` to find."""

import random


def ask_target():
    while True:
        target = input("Head or body (H/B)? ")
        if target in ("H", "B"):
            return target


def main():
    print("Welcome to Dragon!")
    print("The dragon has 20 hit points, and you have 3 arrows.")
    hit_points = 20
    for _ in range(3):
        if ask_target() == "B":
            damage = random.randrange(3, 8)
        elif random.random() < 0.5:
            print("You missed.")
            continue
        else:
            damage = random.randint(1, 20)
        hit_points -= damage
        print(f"You did {damage} damage.")
        if hit_points <= 0:
            print("The dragon is slain!")
            return
    print("The dragon eats you.")


if __name__ == "__main__":
    main()
