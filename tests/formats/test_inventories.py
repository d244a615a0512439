"""Inventories that an earlier pictopic wrote still give its scores. See `make_inventories.py`."""

from pathlib import Path

import pytest
from stand_in_sentences import ThemeEncoder

from pictopic.snippets import Inventory


@pytest.mark.parametrize(
    ("name", "scores", "why"),
    [
        ("mixed-1", [0.6498, 0.2904, 0.009], "shares ice, walrus; topic 0 (polar, bear, cub)"),
        ("mixed-2", [0.6729, 0.2988, 0.015], "shares ice, walrus; topic 0 (polar, bear, cub)"),
        ("aak-exp-2", [0.5018, 0.158, 0], "shares ice, walrus"),
        ("aak-exp-1", [0.5018, 0.158, 0], "shares ice, walrus"),
    ],
)
def test_an_inventory(tmp_path, name, scores, why):
    inventory = Inventory.load(Path(__file__).with_name(f"{name}.inventory"), ThemeEncoder())
    found = inventory.match("A walrus on the ice, and a violin", cut_off=False)
    assert [each.id for each in found] == ["cruise", "lessons", "broker"]
    assert [each.score for each in found] == pytest.approx(scores, abs=0.001)
    assert (found[0].title, found[0].why) == ("Tromsø cruises", why)
    assert [each.id for each in inventory.match("A walrus on the ice")] == ["cruise"]
    inventory.save(tmp_path / "again")
    again = Inventory.load(tmp_path / "again", ThemeEncoder())
    assert again.match("A walrus on the ice, and a violin", cut_off=False) == found
