"""Colour labels, which each program stores in its own way and language."""

from pictopic.keywords import fold

_TRANSLATIONS = {
    "red": "rot rouge rojo rosso vermelho rood röd красный レッド 红色 빨강",
    "yellow": "gelb jaune amarillo giallo amarelo geel gul желтый イエロー 黄色 노랑",
    "green": "grün vert verde groen grön зеленый グリーン 绿色 초록",
    "blue": "blau bleu azul blu blauw blå синий ブルー 蓝色 파랑",
    "purple": "lila violett violet púrpura morado viola porpora roxo paars パープル 紫色 자주",
    "orange": "",
    "pink": "",
    "grey": "gray",
}
_COLOURS = {
    name: colour for colour, names in _TRANSLATIONS.items() for name in (colour, *names.split())
}
DARKTABLE_COLOURS = dict(zip("01234", ("red", "yellow", "green", "blue", "purple"), strict=True))
DIGIKAM_COLOURS = dict(
    zip(
        "123456789",
        ("red", "orange", "yellow", "green", "blue", "purple", "grey", "black", "white"),
        strict=True,
    )
)


def colour_named(label: str) -> str:
    """The colour in English, or else the label as it was typed."""
    return "" if fold(label) == "none" else _COLOURS.get(fold(label), label)
