import shutil


def test_duplicates_and_stacks_come_in_pages(own_site):
    site, names = own_site, ["green-1.jpg", "red-1.jpg"]
    for name in names:
        shutil.copy(site.folder / name, site.folder / f"copy of {name}")
    site.photos.index()
    pages = [site.get("/duplicates", limit=1, offset=offset)["results"] for offset in (0, 1)]
    assert sorted(group["ids"] for [group] in pages) == sorted(
        [site.id(name), site.id(f"copy of {name}")] for name in names
    )
    stacked = site.get("/search", q="green", stack=True)["results"]
    assert (len(stacked), sum(len(hit["stack"]) for hit in stacked)) == (20, 1)
