def test_a_vocabulary_is_browsed_applied_and_exported(serving, tmp_path):
    terms = tmp_path / "terms.txt"
    terms.write_text("[Colours]\n\tgreen\n\tblue\n\tWarm\n\t\tyellow\n\t\tscarlet\n\t\t\t{red}\n")
    with serving() as site:
        assert site.get("/vocabulary") == {"results": [], "total": 0}
        site.photos.index(vocabulary=terms)
        children = site.get("/vocabulary", parent="Colours")["results"]
        assert [(each["levels"][-1], each["children"], each["photos"]) for each in children] == [
            ("green", 0, 17),
            ("blue", 0, 17),
            ("Warm", 2, 0),
        ]
        outside = site.get("/vocabulary/outside")["results"]
        assert [each["into"] for each in outside] == ["Colours|Warm|scarlet", "Colours|Warm|yellow"]
        merge = {"keyword": "yellow", "into": "Colours|Warm|yellow"}
        assert site.post("/vocabulary/merge", merges=[merge])["changed"] == 17
        assert site.post("/vocabulary/merge")["changed"] == 18
        assert site.http.post("/api/vocabulary/merge", json={}).status_code == 409
        assert site.http.get("/api/vocabulary/export").text == terms.read_text()
        (scarlet,) = site.get("/keywords", q="red")["results"]
        assert (scarlet["keyword"], scarlet["photos"]) == ("Colours|Warm|scarlet", 18)
        assert site.get("/vocabulary/suggested")["total"]
