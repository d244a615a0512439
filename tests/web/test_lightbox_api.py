def test_a_lightbox_is_made_ordered_exported_and_deleted(own_site):
    name = "Côte/d'Azur"
    own_site.post("/lightboxes/add", name="Draft", ids=[1, 2, 3])
    own_site.post("/lightboxes/order", name="draft", ids=[3])
    own_site.post("/lightboxes/remove", name="draft", ids=[1])
    own_site.post("/lightboxes/rename", name="draft", new_name=name)
    assert own_site.get("/lightboxes")["results"] == [{"name": name, "ids": [3, 2], "gone": []}]
    sheet = own_site.http.get("/api/export", params={"lightbox": name, "format": "html"})
    assert sheet.headers["content-disposition"].endswith("C%C3%B4te_d%27Azur.html")
    assert sheet.text.count("<img") == 2
    assert own_site.post("/lightboxes/delete", name=name)["ids"] == [3, 2]
    assert own_site.http.get("/api/lightboxes/photos", params={"name": name}).status_code == 404


def test_a_deleted_photo_blocks_no_decision_and_no_download(own_site):
    ids, path = [own_site.id("red-1.jpg"), own_site.id("red-2.jpg")], own_site.folder / "red-1.jpg"
    path.unlink()
    own_site.photos.index()
    named = [{"id": ids[0], "path": str(path), "reason": "it is no longer there"}]
    decisions = [{"photo": each, "keyword": "cover", "applies": True} for each in ids]
    answer = own_site.post("/decisions", decisions=decisions)
    assert (answer["changed"], answer["left_out"]) == (1, named)
    assert own_site.post("/decisions", decisions=decisions[:1])["action"] is None
    for form in "csv", "html", "zip":
        assert own_site.get("/export/left-out", id=ids, format=form)["results"] == named
        answer = own_site.http.get("/api/export", params={"id": ids, "format": form})
        assert b"red-2.jpg" in answer.raise_for_status().content


def test_a_read_only_server_shares_lightboxes_and_changes_none(serve):
    site = serve(read_only=True)
    site.photos.add_to_lightbox("Cover", [1, 2])
    members = {route: {"ids": [2]} for route in ("add", "remove", "order")}
    for route, fields in (members | {"rename": {"new_name": "Back"}, "delete": {}}).items():
        answer = site.http.post(f"/api/lightboxes/{route}", json={"name": "Cover", **fields})
        assert answer.status_code == 403
    assert site.get("/lightboxes/photos", name="Cover")["ids"] == [1, 2]
