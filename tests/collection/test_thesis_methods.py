import numpy as np
import pytest
from colour_world import COLOURS, ColourEncoder
from PIL import Image
from scipy import sparse

from pictopic.collection.review import thesis_methods
from pictopic.collection.review.thesis_methods import METHODS, Photos, thesis_scores
from pictopic.errors import PictopicError
from pictopic.media.features.regions import REGIONS

NAMES = list(COLOURS)[:3]
TAGS = sparse.csr_array(np.eye(3, 4)[np.arange(18) % 3])


class CroppingEncoder(ColourEncoder):
    def encode_regions(self, image):
        boxes = np.multiply(REGIONS, image.size * 2).tolist()
        return self.encode_images([image.crop(box) for box in boxes])


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    folder, rng = tmp_path_factory.mktemp("photos"), np.random.default_rng(0)
    encoder, paths, images = CroppingEncoder(folder), [], []
    for number in range(21):
        pixels = rng.normal(COLOURS[NAMES[number % 3]], 6, (16, 48, 3)).clip(0, 255)
        images.append(Image.fromarray(pixels.astype(np.uint8)))
        paths.append(str(folder / f"{number}.png"))
        images[-1].save(paths[-1])
    vectors = encoder.encode_images(images)
    return Photos(paths[:18], vectors[:18]), Photos(paths[18:], vectors[18:]), encoder


@pytest.mark.parametrize("method", METHODS)
def test_every_method_names_the_colour(world, method):
    tagged, targets, encoder = world
    scores = thesis_scores(method, tagged, TAGS, targets, encoder).scores
    assert scores.argmax(axis=1).tolist() == [0, 1, 2]
    assert ((scores >= 0) & (scores <= 1)).all()
    assert not scores[:, 3].any()


@pytest.mark.parametrize("method", ["sml", "fwt", "fwt-lda", "fwt-ctm", "cmlmi-refined-classic"])
def test_one_tagged_photo_is_enough_to_run(world, method):
    tagged, targets, encoder = world
    one = Photos(tagged.paths[:1], tagged.vectors[:1])
    assert (thesis_scores(method, one, [[1]], targets, encoder).scores > 0.5).all()


def test_the_region_of_a_keyword_is_where_its_colour_is(world, tmp_path):
    tagged, targets, encoder = world
    image = Image.new("RGB", (64, 64), COLOURS["green"])
    image.paste(COLOURS["red"], (32, 0, 64, 32))
    image.save(tmp_path / "mixed.png")
    mixed = Photos([str(tmp_path / "mixed.png")], targets.vectors[:1])
    box = REGIONS[thesis_scores("cmlmi-regions", tagged, TAGS, mixed, encoder).regions[0, 0]]
    assert box.left >= 0.5 >= box.bottom


@pytest.mark.parametrize("word", ["SKY", "Blue"])
def test_a_caption_word_settles_a_doubtful_photo(world, word):
    tagged, targets, encoder = world
    captioned = Photos(tagged.paths, tagged.vectors, [["img"], ["img"], ["img", "sky"]] * 6)
    torn = np.tile(targets.vectors[[0, 2]].mean(axis=0), (2, 1))
    twins = Photos(["a", "b"], torn, [["img"], ["img", word]])
    scores = thesis_scores("fwt", captioned, TAGS, twins, encoder, names=[*NAMES, "grey"]).scores
    assert scores[1, 2] > scores[0, 2] + 0.1


def test_an_unreadable_photo_is_reported_and_rows_stay_aligned(world):
    tagged, targets, encoder = world
    tagged = Photos(["/gone.jpg", *tagged.paths[1:]], tagged.vectors)
    targets = Photos(["/lost.jpg", *targets.paths[1:]], targets.vectors)
    result = thesis_scores("sml-classic", tagged, TAGS, targets, encoder)
    assert [error.path for error in result.skipped] == ["/gone.jpg", "/lost.jpg"]
    np.testing.assert_array_equal(result.scores > 0.5, np.diag([0, 1, 1, 0])[:3])


def test_a_big_collection_is_sampled_without_losing_a_rare_keyword(world, monkeypatch):
    tagged, targets, encoder = world
    monkeypatch.setitem(thesis_methods._MAX_TAGGED, "-regions", 4)
    monkeypatch.setattr(thesis_methods, "BATCH", 2)
    tags = TAGS.toarray()
    tags[3:, 2] = 0
    encoder.images_seen = 0
    scores = thesis_scores("sml-regions", tagged, tags, targets, encoder).scores
    assert encoder.images_seen == (4 + 3) * len(REGIONS)
    assert scores.argmax(axis=1).tolist() == [0, 1, 2]


@pytest.mark.parametrize(
    ("method", "tags", "message"),
    [
        ("svm", TAGS, "no method 'svm'"),
        ("sml", TAGS * 0, "no readable photo with keywords"),
        ("sml-regions", TAGS, "gives no region vectors"),
    ],
)
def test_what_cannot_be_done_is_said(world, encoder, method, tags, message):
    with pytest.raises(PictopicError, match=message):
        thesis_scores(method, world[0], tags, world[1], encoder)
