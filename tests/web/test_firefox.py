"""The main paths through the app, in an ordinary Firefox."""

import os
import shutil

import pytest
from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

PATIENCE_SECONDS = 30
NO_NETWORK = {
    "app.normandy.enabled": False,
    "browser.region.network.url": "",
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "datareporting.usage.uploadEnabled": False,
    "dom.push.connection.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "toolkit.telemetry.server": "",
    "toolkit.telemetry.unified": False,
}
SCREENS = {
    "/?grouped=1": ".group .loaded",
    "/explore": ".cover .loaded",
    "/duplicates": "main .end",
    "/teach?keyword=green": ".vote .loaded",
    "/keywords": "main li",
    "/history": "main h1",
    "/match": ".article",
    "/status": ".figures",
    "/docs": ".operation",
}


class Window:
    def __init__(self, driver):
        self.driver = driver

    def visit(self, site, path, width=1280):
        self.driver.set_window_size(width, 800)
        self.driver.get(site.entrance(path))

    def until(self, condition):
        passing = [StaleElementReferenceException]
        return WebDriverWait(self.driver, PATIENCE_SECONDS, 0.05, passing).until(condition)

    def find(self, selector, text=""):
        def shown(driver):
            found = driver.find_elements(By.CSS_SELECTOR, selector)
            return next((each for each in found if each.is_displayed() and text in each.text), None)

        return self.until(shown)

    def press(self, *keys):
        ActionChains(self.driver).send_keys(*keys).perform()


@pytest.fixture(scope="module")
def firefox():
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if not (program and (driver := shutil.which("geckodriver"))):
        pytest.skip("Firefox and geckodriver are not both installed")
    options = webdriver.FirefoxOptions()
    options.binary_location = program
    options.add_argument("-headless")
    options.preferences.update(NO_NETWORK)
    heeding = {"MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"}  # or Firefox keeps its own settings server
    service = webdriver.FirefoxService(driver, env=os.environ | heeding)
    with webdriver.Firefox(options, service) as started:
        yield Window(started)


def test_a_search_is_completed_filtered_and_opened(site, firefox):
    firefox.visit(site, "/")
    firefox.find(".search-box input").send_keys("gre")
    firefox.find("[role=option]", "green").click()
    firefox.find(".tally", "20 photos")
    firefox.find("button", "Filters").click()
    firefox.find("[aria-label='Leave out 2019']").click()
    firefox.find(".chip", "Not date: 2019")
    firefox.find("button", "Filters").click()
    firefox.find(".tile .loaded")

    firefox.find(".tile > a").send_keys(Keys.END)
    last = firefox.find(".tile[aria-posinset='19'] > a:focus")
    top = "return arguments[0].getBoundingClientRect().top"
    place = firefox.driver.execute_script(top, last)
    firefox.press(Keys.ENTER)
    firefox.find("dialog .squares .loaded")
    firefox.press(Keys.ESCAPE)
    firefox.find(".tile[aria-posinset='19'] > a:focus")
    assert firefox.driver.execute_script(top, last) == pytest.approx(place, abs=2)

    firefox.press(Keys.ENTER)
    firefox.find("dialog .frame img")
    firefox.driver.refresh()
    assert "green" in firefox.find("dialog section", "WHY IT MATCHED").text
    firefox.find("dialog .previous")


def test_keywords_are_reviewed_added_and_undone(own_site, firefox):
    firefox.visit(own_site, "/review?keyword=green")
    firefox.find(".vote .face:focus .loaded")
    firefox.press(Keys.ENTER)
    firefox.find(".toast", "Reviewed “green” on 3 photos")
    assert own_site.keywords_of("green-19.jpg") == ["green"]
    firefox.find(".toast button", "Undo").click()
    firefox.until(lambda _: own_site.keywords_of("green-19.jpg") == [])

    firefox.visit(own_site, "/?q=name:green-19")
    firefox.find(".tile > a").send_keys("x")
    firefox.driver.refresh()
    firefox.find(".selection", "1 selected")
    firefox.find(".tile > a").click()
    firefox.find("dialog input").send_keys("old mill", Keys.ENTER)
    firefox.find("dialog .chip", "old mill")
    assert own_site.keywords_of("green-19.jpg") == ["old mill"]


def test_every_screen_is_drawn_in_a_narrow_window(site, firefox):
    for path, sign in SCREENS.items():
        firefox.visit(site, path, width=500)
        firefox.find(sign)
        fits = "return document.documentElement.scrollWidth <= innerWidth"
        assert firefox.driver.execute_script(fits), path
