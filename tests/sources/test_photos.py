"""Photos and videos: their towns, what they show, and their frames."""

import av
import numpy as np
import pytest
from PIL import Image, ImageDraw

from lifelog_resources.home import Home
from lifelog_resources.towns import town_at

MISSION, SAIGON = (37.76, -122.42), (10.78, 106.70)


def drawn(shape, colour):
    picture = Image.new("RGB", (224, 224), "white")
    if shape == "circle":
        ImageDraw.Draw(picture).ellipse((30, 30, 194, 194), colour)
    else:
        ImageDraw.Draw(picture).polygon([(112, 20), (20, 200), (204, 200)], colour)
    return picture


def photo(path, position=None, picture=None, taken="2026:03:02 09:00:00"):
    exif = Image.Exif()
    exif[0x0132] = taken
    if position:
        north, east = position
        exif[0x8825] = {1: "NS"[north < 0], 2: (abs(north), 0.0, 0.0), 3: "EW"[east < 0], 4: (abs(east), 0.0, 0.0)}
    path.parent.mkdir(exist_ok=True)
    (picture or Image.new("RGB", (8, 8))).save(path, exif=exif)
    return path


def video(path, pictures, with_sound):
    """Three seconds of each picture."""
    with av.open(str(path), "w") as out:
        out.metadata["location"] = "+37.7600-122.4200/"
        film = out.add_stream("mpeg4", rate=1, width=224, height=224)
        sound = out.add_stream("aac", rate=16_000, layout="mono") if with_sound else None
        for picture in pictures:
            for _ in range(3):
                out.mux(film.encode(av.VideoFrame.from_image(picture)))
        out.mux(film.encode(None))
        if sound:
            frame = av.AudioFrame.from_ndarray(np.zeros((1, 48_000 * len(pictures)), "float32"), "fltp", "mono")
            frame.rate, frame.pts = 16_000, 0
            out.mux([*sound.encode(frame), *sound.encode(None)])
    return path


def found(lifelog, *query):
    return [passage["title"] for passage in lifelog.json("search", *query)["passages"]]


@pytest.mark.parametrize(
    ("position", "description"),
    [
        (MISSION, "Mission District, San Francisco, United States"),
        ((37.8, -122.27), "Oakland, United States"),
        ((11.94, 108.44), "Đà Lạt, Vietnam"),
        ((0, -30), None),
    ],
)
def test_a_position_gives_its_town(position, description):
    assert getattr(town_at(*position), "description", None) == description


def test_photos_are_found_by_any_name_of_their_town(lifelog, tmp_path):
    photo(tmp_path / "photos/a.jpg", MISSION)
    photo(tmp_path / "photos/b.jpg", SAIGON, taken="2026:06:02 09:00:00")
    photo(tmp_path / "photos/c.jpg", (0.0, 0.0))
    lifelog("import", tmp_path / "photos")
    first = lifelog.json("search", "photos in San Francisco")["passages"][0]
    assert (first["title"], first["place"], first["started_at"]) == (
        "a.jpg",
        "San Francisco",
        "2026-03-02T09:00:00+07:00",
    )
    assert found(lifelog, "ảnh chụp ở Sài Gòn")[0] == found(lifelog, "photos from June 2026")[0] == "b.jpg"
    assert found(lifelog, "", "--place", "san francisco") == ["a.jpg"]


@pytest.mark.parametrize("with_sound", [False, True])
def test_a_video_gives_frames_and_is_forgotten_with_them(home, lifelog, tmp_path, with_sound):
    path = video(tmp_path / "2026-03-02 09.00.00.mp4", [drawn("circle", "red"), drawn("triangle", "blue")], with_sound)
    assert "1 read, 1 new" in lifelog.attempt("import", path).output
    (frames,) = home.ledger.events_of_type("image", ["image"])
    with Image.open(home.raw.path(frames.text("sha256"))) as saved:
        assert saved.n_frames == 2
    (passage,) = lifelog.json("search", "videos in San Francisco")["passages"]
    lifelog("forget", "--episode", passage["episode_id"], "--yes")
    lifelog("import", path)
    assert [file for file in (home.root / "raw").rglob("*") if file.is_file()] == []
    assert found(lifelog, "videos in San Francisco") == []


def test_a_picture_model_that_fails_is_named_and_towns_are_still_found(lifelog, tmp_path, monkeypatch):
    monkeypatch.setenv("LIFELOG_PICTURE_MODEL", str(tmp_path))
    lifelog.attempt("import", photo(tmp_path / "a.jpg", SAIGON))
    assert "has no config.json" in lifelog("status")
    assert found(lifelog, "photos in Saigon") == ["a.jpg"]


@pytest.mark.slow
def test_pictures_and_frames_are_found_by_what_they_show(lifelog, tmp_path, monkeypatch):
    monkeypatch.delenv("LIFELOG_PICTURE_MODEL")
    photo(tmp_path / "in/a.jpg", MISSION, drawn("circle", "red"))
    photo(tmp_path / "in/b.jpg", SAIGON, drawn("triangle", "blue"))
    video(tmp_path / "in/c.mp4", [drawn("triangle", "black"), drawn("circle", "green")], with_sound=False)
    lifelog("import", tmp_path / "in")
    asked = [
        "photo of a red circle",
        "ảnh tam giác màu xanh dương",
        "a green circle",
        "pictures of a triangle in Saigon",
    ]
    assert [found(lifelog, query)[0] for query in asked] == ["a.jpg", "b.jpg", "c.mp4", "b.jpg"]
    assert "a.jpg" in lifelog.json("ask", "show me photos of a red circle")["answer"]
    assert "Nothing" in lifelog("search", "when is the rent due?")
    assert found(lifelog, "photo of a red circle", "--kind", "chat") == []
    lifelog("forget", "--episode", lifelog.json("search", asked[0])["passages"][0]["episode_id"], "--yes")
    assert "a.jpg" not in found(lifelog, asked[0])
    assert len({item for _, item in Home().memo.listed("picture:")}) == 2
