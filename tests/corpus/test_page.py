import dataclasses
import shutil
from itertools import combinations
from pathlib import Path

import lxml.html
import numpy as np
import pytest
from themed_texts import themed_texts

from pictopic.corpus import TopicModel
from pictopic.corpus.page import write_topic_page
from pictopic.corpus.page.layout import SIDE, circles

MARKUP = '"></script><img src=x>'


def page_of(model, folder):
    write_topic_page(folder / "topics.html", model)
    return lxml.html.parse(folder / "topics.html")


def test_correlations_are_mapped_and_words_and_documents_stay_text(tmp_path):
    texts = [MARKUP + text for text in themed_texts(30)]
    trained = TopicModel.train(texts, "ctm", [2, 3], max_iter=5)
    marked = dataclasses.replace(trained, vocabulary=[MARKUP + w for w in trained.vocabulary])
    page = page_of(marked, tmp_path)
    assert len(page.xpath("//article")) == len(page.xpath("//circle")) == 3
    assert page.xpath("//*[@id='correlations']//rect")
    assert page.xpath("//tr[@class='chosen']/td[1]/text()") == ["3"]
    assert MARKUP in page.xpath("string(//ol[@class='examples'])")
    assert not page.xpath("//img | //*[@src] | //*[@href][not(starts-with(@href, '#'))]")


@pytest.mark.parametrize(("method", "count"), [("lda", 1), ("plsa", 2), ("lsa", 4)])
def test_any_model_has_a_page(tmp_path, method, count):
    page = page_of(TopicModel.train(themed_texts(12), method, count, max_iter=5), tmp_path)
    assert len(page.xpath("//article//h2[text()]")) == count
    assert b"nan" not in lxml.html.tostring(page.find(".//main"))


def test_a_model_in_the_first_format_has_a_page(tmp_path):
    page = page_of(TopicModel.load(Path(__file__).parents[1] / "formats/topics-1.model"), tmp_path)
    assert any("polar bear" in name for name in page.xpath("//article//h2/text()"))
    assert "train the model again" in page.xpath("string(//header)")


def test_related_topics_lie_together_and_none_is_hidden():
    kinds = np.arange(24) % 3
    similarity = np.where(kinds[:, None] == kinds, 0.7, 0.1) + 0.3 * np.eye(24)
    placed = circles(similarity, np.random.default_rng(0).dirichlet(np.ones(24)))
    points = np.array([(each.x, each.y) for each in placed])
    distances = np.linalg.norm(points[:, None] - points, axis=2)
    assert (kinds[distances.argsort()[:, 1]] == kinds).all()
    assert all(each.radius <= min(each.x, each.y, SIDE - each.x, SIDE - each.y) for each in placed)
    for a, b in combinations(range(24), 2):
        assert distances[a, b] >= placed[a].radius + placed[b].radius


def test_search_and_the_map_work_in_a_phones_browser(tmp_path):
    from playwright.sync_api import sync_playwright

    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not installed")
    model = TopicModel.train([*themed_texts(30), "seals"], n_topics=3, max_iter=50)
    write_topic_page(tmp_path / "topics.html", model)
    arctic, music = model.infer(["seal", "violin"]).argmax(axis=1)
    with sync_playwright() as playwright:
        arguments = ["--disable-background-networking"]
        browser = playwright.chromium.launch(executable_path=chromium, args=arguments)
        page = browser.new_page(viewport={"width": 360, "height": 700})
        page.goto((tmp_path / "topics.html").as_uri())
        page.get_by_label("Search").fill("SÉALS")
        assert page.locator("article:visible h2").all_inner_texts() == [model.names[arctic]]
        page.locator(f"#circle-{music}").click()
        assert page.locator("details[open] h2").inner_text() == model.names[music]
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
