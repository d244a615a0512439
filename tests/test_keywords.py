import subprocess
import sys

from pictopic.keywords import fold, merge_keywords


def test_names_compare_without_case_spacing_or_normal_form():
    assert fold("  CAFE\u0301 \t Straße") == fold("café strasse")
    assert fold("L’été") == fold("l'été")
    assert fold("café") != fold("cafe")


def test_merging_keeps_the_first_spelling_and_the_hierarchy():
    keywords = [("cat",), ("Sky",), ("Animals", "Cat"), ("sky",), ("Animals",), ("Pets", "cat"), ()]
    assert merge_keywords(keywords) == (("Sky",), ("Animals", "Cat"), ("Animals",), ("Pets", "cat"))


def test_what_a_rescan_needs_loads_no_heavy_library():
    code = (
        "import sys, pictopic.media.walk, pictopic.media.keyword_table;"
        "print({'PIL', 'lxml', 'numpy', 'chardet'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
