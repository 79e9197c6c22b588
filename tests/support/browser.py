"""Headless Chromium, cut off from the network."""

import os
import shutil

from selenium import webdriver
from selenium.webdriver.support.wait import WebDriverWait

OFFLINE = (
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
    "--no-pings",
)
# The address bar's pop-ups are pages too, and the rest each start another process.
UNUSED_FEATURES = (
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI,"
    "SpareRendererForSitePerProcess,BackForwardCache,RenderDocument"
)
PHONE = {"width": 360, "height": 740, "deviceScaleFactor": 1, "mobile": True}


def is_installed():
    return bool(shutil.which("chromium") and shutil.which("chromedriver"))


def chromium(width=1360, height=1000):
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in (
        "--headless",
        "--disable-dev-shm-usage",
        f"--window-size={width},{height}",
        "--disable-gpu",
        f"--disable-features={UNUSED_FEATURES}",
        *OFFLINE,
    ):
        options.add_argument(flag)
    if os.geteuid() == 0:  # Chromium's sandbox refuses to run as root
        options.add_argument("--no-sandbox")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    # Given a driver, Selenium downloads none.
    return webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver")))


def visit(driver, path, address="", *, phone=False, dark=False):
    """Loads the page anew, and waits until its script, if it has one, has shown an author."""
    driver.get("about:blank")
    if phone:
        driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", PHONE)
    else:
        driver.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
    scheme = {"name": "prefers-color-scheme", "value": "dark" if dark else "light"}
    driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": [scheme]})
    driver.get(path.absolute().as_uri() + address)
    wait_for(driver, "!document.querySelector('#name:empty')")


def wait_for(driver, condition):
    WebDriverWait(driver, 30, 0.02).until(lambda _: driver.execute_script(f"return {condition}"))


def overflow(driver):
    """How many pixels the page is wider than the screen."""
    return driver.execute_script("return document.documentElement.scrollWidth - screen.width")


def find(driver, selector):
    return driver.find_elements("css selector", selector)


def texts(driver, selector):
    script = "return Array.from(document.querySelectorAll(arguments[0]), (one) => one.textContent)"
    return driver.execute_script(script, selector)
