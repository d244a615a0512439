import pytest

from pictopic.media.gazetteer import place_at


@pytest.mark.parametrize(
    ("position", "place"),
    [
        ((48.858, 2.294), ("Paris", "Île-de-France", "France")),  # a district's centre is nearer
        ((48.805, 2.120), ("Versailles", "Île-de-France", "France")),
        ((-2.3, 34.8), ("", "Mara", "Tanzania")),
        ((-16.8, -179.99), ("", "Northern", "Fiji")),  # across the date line
        ((0, -30), ("", "", "")),
        ((0, 0), ("", "", "")),
    ],
)
def test_coordinates_give_as_much_of_a_place_as_they_can(position, place):
    assert place_at(*position) == place
