"""What the browser tests look for on a page."""

import re

from playwright.sync_api import expect


def photos(page, pattern=""):
    return page.locator(".tile").get_by_role("img", name=re.compile(f"^{pattern}"))


def expect_only(page, colour):
    expect(photos(page, colour).first).to_be_visible()
    expect(photos(page, f"(?!{colour})")).to_have_count(0)
