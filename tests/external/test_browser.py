"""The report in Chromium."""

import shutil

import pytest
from conftest import REPOSITORY
from playwright.sync_api import expect, sync_playwright

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@pytest.mark.parametrize("width", [380, 1200])
def test_the_report_is_offline_fits_the_window_and_names_its_points(fit, tmp_path, width):
    example = REPOSITORY / "examples/phosphines"
    fit(example / "results.csv", "--target=ee (%)", f"--join=ligand={example / 'ligands.csv'}")
    report = (tmp_path / "out/report.html").as_uri()
    chromium = shutil.which("chromium")
    assert chromium, "install chromium"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=QUIET)
        page = browser.new_page(viewport={"width": width, "height": 900})
        requests, errors = [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(report)

        expect(page.get_by_text("Verdict: predictive")).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        point = page.locator("[data-key='0']").first
        point.scroll_into_view_if_needed()
        # Scrolling hides the tooltip, and its event comes with the next frame.
        page.evaluate("new Promise(go => requestAnimationFrame(() => requestAnimationFrame(go)))")
        point.hover(force=True)
        expect(page.get_by_role("tooltip")).to_contain_text("P(4-CF3C6H4)3")
        links = page.eval_on_selector_all("a", "all => all.map(a => a.getAttribute('href'))")
        assert links and all((tmp_path / "out" / link).is_file() for link in links)
        assert (requests, errors) == ([report], [])
