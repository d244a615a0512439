"""Varied images and texts from which conversion learns the ranges of the activations."""

import numpy as np
from PIL import Image, ImageDraw, ImageEnhance, ImageOps

TEXTS = [
    "",
    "dog",
    "sunset",
    "2019",
    "new york",
    "img_0042.jpg",
    "this is a photo of a tiger.",
    "this is a photo of architecture.",
    "black and white portrait of an old man",
    "Two children in red coats run across a snowy field, followed by their mother.",
    "a screenshot of a spreadsheet",
    "aerial view: container ships waiting outside the harbour (night)",
    "The council approved the budget on Tuesday after a long debate about schools, buses and the "
    "cost of repairing the bridge, which has been closed since last winter's floods. Shop owners "
    "on both banks say that their takings have fallen by a third.",
    "ein Fahrrad lehnt an einer Mauer",
    "des fleurs jaunes sur une table en bois",
    "una mujer tocando la guitarra en la calle",
    "chợ nổi trên sông vào buổi sáng",
    "кошка спит на диване",
    "山の上の寺",
    "一碗面条",
    "قارب في البحر",
    "🎂 birthday party!",
]


def sample_images() -> list[Image.Image]:
    from sklearn.datasets import load_sample_images

    rng = np.random.default_rng(0)
    temple, flower = (Image.fromarray(photo) for photo in load_sample_images().images)
    return [
        temple,
        flower,
        _shapes(rng, filled=True),
        _page(rng),
        _shapes(rng, filled=False),
        temple.crop((60, 100, 300, 340)),
        ImageOps.grayscale(temple.crop((300, 120, 640, 427))),
        ImageEnhance.Brightness(temple.crop((0, 200, 400, 427))).enhance(0.3),
        ImageOps.pad(flower.crop((160, 60, 460, 400)), (600, 400), color="white"),
        ImageOps.invert(flower.crop((0, 0, 320, 300))),
        _clouds(rng),
        Image.new("RGB", (64, 64), "skyblue"),
    ]


def _shapes(rng: np.random.Generator, filled: bool) -> Image.Image:
    image = Image.new("RGB", (320, 320), "white")
    draw = ImageDraw.Draw(image)
    for shape in [draw.ellipse, draw.rectangle] * 8:
        corners = np.sort(rng.integers(0, 320, (2, 2)), axis=0).ravel().tolist()
        colour = tuple(rng.integers(0, 256, 3).tolist())
        shape(corners, fill=colour if filled else None, outline="black", width=2)
    return image


def _page(rng: np.random.Generator) -> Image.Image:
    image = Image.new("RGB", (320, 240), "white")
    draw = ImageDraw.Draw(image)
    draw.rectangle((0, 0, 320, 24), fill="navy")
    for top, text in zip(range(32, 240, 20), TEXTS[2:], strict=False):
        draw.text((int(rng.integers(4, 40)), top), text, fill="black", font_size=16)
    return image


def _clouds(rng: np.random.Generator) -> Image.Image:
    """Noise with detail at every scale, as natural textures have."""
    octaves = [
        Image.fromarray(rng.integers(0, 256, (side, side, 3), np.uint8)).resize((256, 256))
        for side in (4, 12, 40, 128)
    ]
    return Image.fromarray(np.mean([np.asarray(x) for x in octaves], axis=0).astype(np.uint8))
