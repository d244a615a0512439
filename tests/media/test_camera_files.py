"""Indexing takes the shortcuts that camera files offer, but only where they show the picture."""

import io

import numpy as np
import pytest
from camera_files import OTHER_VIEW, camera_jpeg
from PIL import Image, ImageDraw
from tiny_model import write_tiny_model

from pictopic import Collection
from pictopic.encoders import load_encoder
from pictopic.media.decode.pixels import load_pixels

PHOTO = Image.new("RGB", (900, 600), "red")


def blue(*size):
    return Image.new("RGB", size, "blue")


def saved_again(data):
    """As by an editor that copies every header of the file that it opened."""
    Image.new("RGB", PHOTO.size, "red").save(edited := io.BytesIO(), "JPEG", quality=50)
    return data[: data.index(b"\xff\xdb")] + edited.getvalue()[2:]


def is_seen_by_preview(data, **options):
    return load_pixels(io.BytesIO(data), 100, **options).getpixel((5, 5))[2] > 200


def test_the_preview_is_used_only_on_request():
    data = camera_jpeg(PHOTO, blue(300, 200))
    assert is_seen_by_preview(data, from_preview=True)
    assert not is_seen_by_preview(data)


@pytest.mark.parametrize(
    "data",
    [
        pytest.param(camera_jpeg(PHOTO, blue(320, 240)), id="with bars"),
        pytest.param(camera_jpeg(PHOTO, blue(200, 300)), id="turned"),
        pytest.param(camera_jpeg(PHOTO, blue(90, 60)), id="too small"),
        pytest.param(camera_jpeg(PHOTO, blue(300, 200), OTHER_VIEW), id="stereo"),
        pytest.param(camera_jpeg(PHOTO, blue(300, 200))[:-300], id="cut short"),
        pytest.param(saved_again(camera_jpeg(PHOTO, blue(300, 200))), id="edited"),
    ],
)
def test_a_doubtful_preview_is_passed_over(data):
    assert not is_seen_by_preview(data, from_preview=True)


def test_twins_are_encoded_once_and_an_edit_of_their_name_by_itself(tmp_path, folder, monkeypatch):
    monkeypatch.setenv("PICTOPIC_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr("pictopic.parallel.BATCH_SECONDS", 0)  # the scan stores them apart
    encoder, encoded = load_encoder(str(write_tiny_model(tmp_path / "model"))), []
    encode = encoder.encode_prepared
    monkeypatch.setattr(
        encoder, "encode_prepared", lambda some: encoded.extend(some) or encode(some)
    )
    image = Image.radial_gradient("L").convert("RGB")
    image.save(folder / "a.jpg")
    image.resize((128, 128)).save(folder / "a.png")
    image.save(folder / "b.jpg", quality=60)
    ImageDraw.Draw(image).rectangle((0, 0, 60, 60), "green")
    image.save(folder / "b.png")
    with Collection.open(tmp_path / "index", model=encoder) as photos:
        assert (photos.index(folder).embedded, len(encoded)) == (4, 3)
        ids = np.array([photo.id for photo in photos.photos()])
        a, twin, b, edit = photos._store.vectors.open().read(ids)
    assert (a == twin).all()
    assert (b != edit).any()
