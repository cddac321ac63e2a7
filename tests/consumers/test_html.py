"""The HTML reports in real Chromium. With $SCREENSHOTS set, pictures of them go to that folder."""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

DIFF = ["diff", "fixtures/rocm-docs/old.log", "fixtures/rocm-docs/new.log"]
MARKUP = (
    "</pre></script><script>window.ran=1</script><img src=//x.example/a onerror=window.ran=1>"
    "\" onmouseover='window.ran=1' `<b>`"
)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium") or "chromium")


@pytest.fixture
def report(browser, builddrift, tmp_path):
    """Opens a command's report, and afterwards checks that the page asked for nothing else."""
    requests, errors = [], []

    def open_report(*arguments, **settings):
        file = tmp_path / "report.html"
        file.write_text(builddrift(*arguments, "--format", "html"))
        page = browser.new_page(offline=True, **settings)
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda message: errors.append(message.text))
        page.on("pageerror", errors.append)
        page.goto(file.as_uri())
        return page

    yield open_report
    assert set(requests) == {(tmp_path / "report.html").as_uri()}
    assert errors == []


def photograph(page, name):
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=f"{folder}/{name}.png", full_page=True)


def many_changes(folder, count):
    for name, version in [("old", "1.0"), ("new", "1.1")]:
        pins = " ".join(f"package{number}-{version}" for number in range(count))
        (folder / f"{name}.log").write_text(f"$ pip install .\nSuccessfully installed {pins}\n")
    return ["diff", folder / "old.log", folder / "new.log"]


def freeze(pins):
    return "".join("==".join(pin.rsplit("-", 1)) + "\n" for pin in pins.split())


def test_the_verdict_comes_first(report):
    page = report(*DIFF, viewport={"width": 1100, "height": 800})
    expect(page.locator("h1")).to_contain_text("sphinx 7.3.7 → 8.0.2")
    expect(page.locator(".path li").last).to_contain_text("sphinx")
    assert page.locator(".step").count() > 1
    photograph(page, "diff")


@pytest.mark.parametrize("count", [3, 300])
def test_the_filter_hides_other_changes(report, tmp_path, count):
    page = report(*many_changes(tmp_path, count))
    shown = page.locator("#filtered .item:visible")
    expect(shown).to_have_count(count)
    photograph(page, f"changes-{count}")
    page.fill("#filter", f"PACKAGE{count - 1} minor")
    expect(shown).to_have_count(1)
    page.fill("#filter", "no such name")
    expect(page.locator("#nothing")).to_be_visible()


@pytest.mark.parametrize("spelling", ["rocm_docs_core", "ROCm.Docs.Core[all]>=1", "Sphinx==7.3.7"])
def test_the_filter_takes_any_spelling_that_pip_does(report, tmp_path, spelling):
    for name, pins in [("old", "rocm-docs-core-1.0 sphinx-7.3.7"), ("new", "six-1.0 sphinx-8.0.2")]:
        (tmp_path / f"{name}.log").write_text(f"$ pip freeze\n{freeze(pins)}$ true\n")
    page = report("diff", tmp_path / "old.log", tmp_path / "new.log")
    page.fill("#filter", spelling)
    shown = page.locator("#filtered .item:visible")
    expect(shown.first).to_contain_text(spelling[:4].lower())
    expect(shown.filter(has=page.get_by_text("six", exact=True))).to_have_count(0)


def test_the_box_and_the_list_agree_after_back(report, tmp_path):
    page = report(*many_changes(tmp_path, 3))
    page.fill("#filter", "package2")
    page.goto("about:blank")
    page.go_back()
    expect(page.locator("#filter")).to_have_value("package2")
    expect(page.locator("#filtered .item:visible")).to_have_count(1)


def test_a_citation_unfolds_without_scripts(report, tmp_path):
    page = report(*many_changes(tmp_path, 300), java_script_enabled=False)
    expect(page.locator("#filter")).to_be_hidden()
    row = page.locator("details.item", has=page.get_by_text("package299", exact=True))
    expect(row.locator("mark").first).to_be_hidden()
    row.locator("summary").click()
    expect(row.locator("mark").first).to_be_visible()
    expect(row.locator("mark")).to_have_text(["package299-1.0", "package299-1.1"])


@pytest.mark.parametrize("command", ["show", "diff", "history"])
def test_markup_in_a_log_stays_text(report, tmp_path, command):
    logs = [tmp_path / "<i>old.log", tmp_path / "<i>new.log"]
    option = MARKUP.replace("'", "")
    logs[0].write_text("$ cmake -DNAME=plain .\n$ pytest\n=== 1 passed in 0.1s ===\n")
    logs[1].write_text(
        f"$ cmake '-DNAME={option}' .\n$ pytest\nTraceback (most recent call last):\n"
        f'  File "a.py", line 1, in <module>\nValueError: {MARKUP}\n=== 1 failed in 0.1s ===\n'
    )
    page = report(command, *(logs[1:] if command == "show" else logs))
    page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
    assert "<script>window.ran=1</script>" in page.inner_text("main")
    assert page.evaluate("window.ran") is None
    assert page.locator("script").count() == 1
    assert page.locator("img, [onmouseover], [onerror]").count() == 0


def test_the_timeline_marks_the_culprit(report, fixtures):
    logs = sorted(log.relative_to(fixtures.parent) for log in fixtures.glob("series/*.log"))
    page = report("history", *logs)
    expect(page.locator("thead .success")).to_have_count(5)
    expect(page.locator("thead .failure")).to_have_count(3)
    first = page.locator("tbody tr").first
    expect(first.locator("th")).to_contain_text("marshmallow")
    expect(first.locator("td.change.red").first).to_contain_text("4.0.0")
    photograph(page, "history")


@pytest.mark.parametrize("arguments", [DIFF, ["show", DIFF[2]], ["history", *DIFF[1:]]])
def test_it_fits_a_phone_in_the_dark(report, arguments):
    page = report(*arguments, viewport={"width": 360, "height": 700}, color_scheme="dark")
    page.locator("details.item summary").first.click()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(20, 23, 28)"
    photograph(page, f"phone-{arguments[0]}")
