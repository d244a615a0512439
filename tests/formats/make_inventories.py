"""Write ad inventories in today's format, for later versions to be tested against.

Usage: PYTHONPATH=tests python tests/formats/make_inventories.py
Once a format has been released, its files stay as they are.
"""

from pathlib import Path

from stand_in_sentences import ThemeEncoder
from themed_texts import themed_texts

from pictopic.corpus import Document, TopicModel
from pictopic.snippets.inventory import INVENTORY_FILE, Inventory

ADS = [
    Document("cruise", "Tromsø cruises", "See a walrus and a seal on the ice", "tundra"),
    Document("broker", "Cheap broker", "Profit from every dividend", "bank"),
    Document("lessons", "Violin lessons", "Join an orchestra"),
]


def main():
    texts = themed_texts(60)
    preparations = {
        "mixed": {"topics": TopicModel.train(texts, "lda", 3), "encoder": ThemeEncoder()},
        "aak-exp": {"corpus": texts},
    }
    for method, options in preparations.items():
        path = Path(__file__).with_name(f"{method}-{INVENTORY_FILE.version}.inventory")
        Inventory.prepare(ADS, method=method, language="en", **options).save(path)


if __name__ == "__main__":
    main()
