"""Texts with planted themes."""

import random

THEMES = [
    ["polar bear", "seal", "arctic", "ice", "snow", "tundra", "cub", "walrus"],
    ["stock market", "shares", "bank", "profit", "investor", "dividend", "bond", "broker"],
    ["grand piano", "violin", "concert", "orchestra", "melody", "opera", "choir", "cello"],
]


def themed_texts(count, words=30):
    """Text number i is about theme i % 3."""
    draw = random.Random(0)
    return [
        "The " + " and the ".join(draw.choices(THEMES[number % 3], k=words)) + "."
        for number in range(count)
    ]
