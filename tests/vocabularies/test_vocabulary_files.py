import json

import pytest

from pictopic.errors import FileError
from pictopic.vocabularies import Entry, everyday_vocabulary, read_vocabulary
from pictopic.vocabularies.keyword_list import format_keyword_list

LIST = "[Animals]\n\tBears\n\t\tPolar bear\n\t\t\t{Ursus maritimus}\n\t\t\t{Eisbär}\n\tFox\nSnow\n"
TREE = [
    Entry(("Animals",), (), True),
    Entry(("Animals", "Bears")),
    Entry(("Animals", "Bears", "Polar bear"), ("Ursus maritimus", "Eisbär")),
    Entry(("Animals", "Fox")),
    Entry(("Snow",)),
]
AS_CSV = (
    "Include On Export,Export Containing Keywords,Export Synonyms,Person Type Keyword,\n"
    'N,Y,Y,N,Animals\nY,Y,Y,N,\tBears\nY,Y,Y,N,"\t\tPolar bear"\n,,,,\t\t\t{Ursus maritimus}\n'
    ",,,,\t\t\t{Eisbär}\nY,Y,Y,N,\tFox\nY,Y,Y,N,Snow\n"
)
TURTLE = """@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
<all> a skos:ConceptScheme ; skos:prefLabel "Zoo" .
<bears> skos:prefLabel "Bären"@de, "Bears"@en ; skos:narrower <old> .
<old> skos:prefLabel "Sea bears"@en ; owl:deprecated true .
<polar> skos:prefLabel "Polar bear"@en ; skos:altLabel "Ice bear"@en ; skos:broader <old> .
"""
CONCEPTS = [Entry(("Bears",), ("Bären",)), Entry(("Bears", "Polar bear"), ("Ice bear",))]


@pytest.fixture
def read(tmp_path):
    def read(content):
        path = tmp_path / "terms"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_vocabulary(path)

    return read


@pytest.mark.parametrize(
    "content",
    [
        LIST,
        LIST.replace("\n", "\r\n").encode("utf-8-sig"),
        LIST.replace("\n", "\r"),
        LIST.encode("utf-16"),
        LIST.replace("\t", "    "),
        LIST.replace("\t", "  "),
        LIST.replace("\n", "\t \n\n").replace("Snow", " Snow"),
        LIST.replace("\t\t\t{", "\t\t{"),
        LIST + "animals\n\tBEARS\n\t\tpolar bear\n\t\t\t{eisbär}\n",
        AS_CSV,
    ],
)
def test_a_keyword_list_reads_the_same_however_it_was_saved(read, content):
    assert read(content) == TREE


def test_a_plain_list_has_names_or_paths(read):
    assert [entry.path for entry in read("lynx\nBirds|Owl\n\n#1 fan\nBirds | Tern\n")] == [
        ("lynx",),
        ("Birds",),
        ("Birds", "Owl"),
        ("Birds", "Tern"),
        ("#1 fan",),
    ]


@pytest.mark.parametrize("syntax", ["turtle", "xml", "pretty-xml", "nt", "json-ld"])
def test_skos_in_each_syntax(read, syntax):
    from rdflib import Graph

    graph = Graph().parse(data=TURTLE, format="turtle", publicID="file:///zoo/")
    assert read(TURTLE if syntax == "turtle" else graph.serialize(format=syntax)) == CONCEPTS


def test_concepts_in_a_circle_end(read):
    nodes = [{"uri": a, "prefLabel": a * 2, "broader": b} for a, b in ("ab", "ba")]
    assert {entry.path[-1] for entry in read(json.dumps(nodes))} == {"aa", "bb"}


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        ("\n \n", "empty"),
        ("{Ursus}\nBear", "line 1 follows no term"),
        ("<?xml version='1.0'?><rdf:RDF", "not valid RDF"),
        ('{"a": ', "not valid JSON"),
        ('{"a": [1, null, {"b": {}}]}', "no concept"),
        ("x" * 2000, "1000 characters"),
        ("".join("\t" * depth + "a\n" for depth in range(99)), "30 levels"),
        (b"\x89PNG\0\0\xff\xfe\0", "not text"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(read, content, reason):
    with pytest.raises(FileError, match=reason):
        read(content)


def test_what_is_written_reads_back(read):
    assert format_keyword_list(TREE) == LIST
    awkward = [Entry(("arts, crafts",), ("a;b",)), Entry(("[draft]",)), Entry(("5*",))]
    assert read(format_keyword_list(awkward)) == [
        Entry(("arts crafts",), ("a b",)),
        Entry(("(draft)",)),
        Entry(("5",)),
    ]


def test_each_everyday_term_has_a_name_of_its_own():
    names = [entry.path[-1].lower() for entry in everyday_vocabulary()]
    assert len(set(names)) == len(names) > 1900


def test_the_published_vocabularies(shared_data):
    folder = shared_data / "vocabularies"
    birds = read_vocabulary(folder / "ioc-birds-lightroom.txt")
    assert birds[2].path[1:] == ("Ostriches", "Common Ostrich")
    assert birds[2].synonyms == ("Struthio camelus",)
    assert format_keyword_list(birds).count("\n") > 22_000
    for name in "iptc-media-topics.rdf", "iptc-media-topics.json":
        topics = read_vocabulary(folder / name)
        assert len(topics) > 1000
        assert sum(len(entry.path) == 1 for entry in topics) == 17
