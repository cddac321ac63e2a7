"""The HTML reports in real Chromium. With $SCREENSHOTS set, pictures of them go to that folder."""

import os
import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

DIFF = ["diff", "fixtures/rocm-docs/old.log", "fixtures/rocm-docs/new.log"]
PINNED = "fixtures/pairs/werkzeug-3-url-quote"
UNCLEAR = "fixtures/pairs/pydantic-2-optional-required"
PAGES = {
    "diff": DIFF,
    "show": ["show", "fixtures/python/tox-nox/build.log"],
    "explain": ["explain", f"{UNCLEAR}/new.log", "--baseline", f"{UNCLEAR}/old.log"],
    "check": ["check", f"{PINNED}/new.log", "--lock", f"{PINNED}/old.log"],
    "history": ["history", *(f"fixtures/series/0{number}.log" for number in range(1, 9))],
}
PHONE = {"width": 390, "height": 800}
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
        codes = (0, 1) if arguments[0] == "check" else (0,)
        file.write_text(builddrift(arguments[0], "--format", "html", *arguments[1:], codes=codes))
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


def package(page, name):
    """The last row of that name, since a key tool has one of its own."""
    return page.locator("#filtered .item").filter(has=page.locator(f".name:text-is('{name}')")).last


def pasted(page):
    page.evaluate("document.body.append(document.createElement('textarea'))")
    page.locator("textarea").press("Control+V")
    return page.locator("textarea").input_value()


def test_the_verdict_comes_first(report):
    page = report(*DIFF, viewport={"width": 1100, "height": 800})
    expect(page.locator("h1")).to_contain_text("sphinx 7.3.7 → 8.0.2")
    expect(page.locator(".path li").last).to_contain_text("sphinx")
    assert page.locator(".step").count() > 1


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


def test_the_filter_finds_an_unchanged_package(report, builddrift):
    page = report(*DIFF)
    row = package(page, "jinja2")
    expect(row).to_be_hidden()
    page.fill("#filter", "Jinja2")
    expect(row).to_be_visible()
    expect(row.locator("summary").first).to_contain_text("jinja2 3.1.4 unchanged")
    page.fill("#filter", "")
    expect(row).to_be_hidden()
    for form in ["text", "markdown"]:
        assert "jinja2" not in builddrift(*DIFF, "--format", form)


def test_a_package_that_one_build_does_not_show_is_not_unchanged(report, tmp_path):
    (tmp_path / "old.log").write_text("$ pip install .\nSuccessfully installed six-1.0 idna-3.0\n")
    (tmp_path / "new.log").write_text(
        "$ pip install -q .\n$ pip install six\nSuccessfully installed six-1.0\n"
    )
    page = report("diff", tmp_path / "old.log", tmp_path / "new.log")
    page.fill("#filter", "idna")
    expect(package(page, "idna")).to_be_visible()
    expect(package(page, "idna").locator(".value")).to_have_text("3.0 → not shown")


@pytest.mark.parametrize("arguments", [DIFF, ["show", DIFF[2]]], ids=["diff", "show"])
@pytest.mark.parametrize(
    "name, requirement",
    [
        ("pyjwt", "required by docs/sphinx/requirements.txt as pyjwt==2.9.0"),
        ("jinja2", "required by sphinx as jinja2>=3.1"),
    ],
)
def test_an_opened_package_says_who_required_it(report, arguments, name, requirement):
    page = report(*arguments)
    page.fill("#filter", name)
    row = package(page, name)
    row.locator("summary").first.press("Enter")
    detail = row.locator(".detail", has_text=requirement)
    detail.locator("summary").click()
    expect(detail.locator("mark", has_text=re.compile(name, re.I)).first).to_be_visible()


def test_show_tells_every_environment_apart(report):
    page = report(*PAGES["show"])
    for environment, version in [("py311-old", "22.2.0"), ("py312-new", "26.1.0")]:
        section = page.locator("section", has=page.locator("h2", has_text=environment))
        expect(section.locator("summary", has_text=f"attrs {version}")).to_be_visible()
    expect(page.locator("h2", has_text="build of project")).to_be_visible()
    assert "--scope" not in page.content()
    page.fill("#filter", "py312-new attrs")
    expect(page.locator("#filtered .item:visible .value")).to_have_text(["26.1.0"])


@pytest.mark.parametrize("has_clipboard", [True, False])
def test_the_keyboard_copies_the_pin(report, has_clipboard):
    page = report(*DIFF)
    if not has_clipboard:
        page.evaluate("delete Navigator.prototype.clipboard")
    page.locator(".card summary:visible").last.focus()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator(".remedy button").first).to_have_text("Copied")
    assert pasted(page) == "sphinx==7.3.7"


def test_a_list_of_commands_is_copied_whole(report, tmp_path):
    _, old, new = many_changes(tmp_path, 2)
    page = report("check", new, "--lock", old)
    page.get_by_role("button", name="Copy").first.click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert pasted(page) == "package0==1.0\npackage1==1.0"


@pytest.mark.parametrize("command", PAGES)
def test_every_cited_line_has_a_mark(report, command):
    page = report(*PAGES[command])
    assert page.locator(".cited").count() > 3
    expect(page.locator(".cited:not(:has(mark))")).to_have_count(0)


@pytest.mark.parametrize(
    "claim, marks",
    [
        ("the error arose in its code", ["sphinx", "_load.py"]),
        ("is its own class", ["sphinx", "ConfigError"]),
        ("it is the program of the step", ["sphinx"]),
        ("raised as", [re.compile(r"^sphinx.errors.ConfigError: .* \(1 error\).$")]),
    ],
)
def test_the_marks_are_the_words_of_the_claim(report, claim, marks):
    row = report(*DIFF).locator("details.item", has_text=claim).first
    expect(row.locator("mark")).to_have_text(marks)


def test_a_mark_is_not_on_a_longer_name(report, tmp_path):
    for name, version in [("old", "1.0"), ("new", "1.1")]:
        pins = f"six2-{version} six-extra-{version} six-{version}"
        (tmp_path / f"{name}.log").write_text(f"$ pip install .\nSuccessfully installed {pins}\n")
    page = report("diff", tmp_path / "old.log", tmp_path / "new.log")
    expect(package(page, "six").locator("mark")).to_have_text(["six-1.0", "six-1.1"])


def test_suspects_with_no_evidence_start_folded(report):
    page = report(*PAGES["explain"])
    expect(page.locator(".card:visible")).to_contain_text(["pydantic 1.10.4 → 2.4.2"])
    expect(page.locator(".card:visible")).to_have_count(1)
    page.get_by_text("2 with no evidence").press("Enter")
    expect(page.locator(".card:visible")).to_have_count(3)


def test_even_the_first_suspect_is_folded_without_evidence(report, tmp_path):
    endings = {"old": "1 passed", "new": "1 failed"}
    for name, version in [("old", "1.0"), ("new", "2.0")]:
        (tmp_path / f"{name}.log").write_text(
            f"$ pip install .\nSuccessfully installed six-{version}\n"
            f"$ pytest\n=== {endings[name]} in 0.1s ===\n"
        )
    page = report("diff", tmp_path / "old.log", tmp_path / "new.log")
    expect(page.get_by_text("1 with no evidence")).to_be_visible()
    expect(page.locator(".card:visible")).to_have_count(0)


@pytest.mark.parametrize("lines, is_open", [(2, True), (30, False)])
def test_a_long_diff_of_a_file_starts_folded(report, tmp_path, lines, is_open):
    for name in ["old", "new"]:
        settings = "".join(f"option{number} = '{name}'\n" for number in range(lines))
        (tmp_path / f"{name}.log").write_text(
            f"$ cat conf.py\n{settings}$ pip install .\nSuccessfully installed six-1.0\n"
        )
    page = report("diff", tmp_path / "old.log", tmp_path / "new.log")
    expect(page.locator("h2", has_text="conf.py")).to_be_visible()
    line = page.get_by_text("+option1 = 'new'")
    expect(line).to_have_count(1)
    expect(line).to_be_visible(visible=is_open)


@pytest.mark.parametrize("lock, code, headline", [("old", 1, "fails"), ("new", 0, "passes")])
def test_the_page_of_check_keeps_its_exit_code(report, builddrift, lock, code, headline):
    arguments = ["check", f"{PINNED}/new.log", "--lock", f"{PINNED}/{lock}.log"]
    builddrift(*arguments, "--format", "html", codes=(code,))
    expect(report(*arguments).locator("h1")).to_have_text(f"The check {headline}")


def test_a_citation_unfolds_without_scripts(report, tmp_path):
    page = report(*many_changes(tmp_path, 300), java_script_enabled=False)
    expect(page.locator("#filter")).to_be_hidden()
    row = page.locator("details.item", has=page.get_by_text("package299", exact=True))
    expect(row.locator("mark").first).to_be_hidden()
    row.locator("summary").click()
    expect(row.locator("mark").first).to_be_visible()
    expect(row.locator("mark")).to_have_text(["package299-1.0", "package299-1.1"])


@pytest.mark.parametrize("command", PAGES)
def test_markup_in_a_log_stays_text(report, tmp_path, command):
    logs = [tmp_path / "<i>old.log", tmp_path / "<i>new.log"]
    option = MARKUP.replace("'", "")
    logs[0].write_text("$ cmake -DNAME=plain .\n$ pytest\n=== 1 passed in 0.1s ===\n")
    logs[1].write_text(
        f"$ cmake '-DNAME={option}' .\n$ pytest\nTraceback (most recent call last):\n"
        f'  File "a.py", line 1, in <module>\nValueError: {MARKUP}\n=== 1 failed in 0.1s ===\n'
    )
    inputs = {
        "show": logs[1:],
        "explain": [logs[1], "--baseline", logs[0]],
        "check": [logs[1], "--lock", logs[0]],
    }
    page = report(command, *inputs.get(command, logs))
    page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
    assert "<script>window.ran=1</script>" in page.inner_text("main")
    assert page.evaluate("window.ran") is None
    assert page.locator("script").count() == 1
    assert page.locator("img, [onmouseover], [onerror]").count() == 0


def test_the_timeline_marks_the_culprit(report):
    page = report(*PAGES["history"])
    expect(page.locator("thead .success")).to_have_count(5)
    expect(page.locator("thead .failure")).to_have_count(3)
    first = page.locator("tbody tr").first
    expect(first.locator("th")).to_contain_text("marshmallow")
    expect(first.locator("td.change.red").first).to_contain_text("4.0.0")


def test_a_phone_shows_the_last_green_and_the_first_red_whole(report):
    page = report(*PAGES["history"], viewport=PHONE)
    names = page.locator("thead th").first.bounding_box()
    timeline = page.locator(".timeline").bounding_box()
    certifi = page.locator("tbody tr", has_text="certifi")
    wanted = [page.locator("thead th", has_text=turn) for turn in ["last green", "first red"]]
    wanted += [page.locator("tbody tr").first.get_by_text(it) for it in ["3.26.1", "4.0.0"]]
    wanted += [certifi.get_by_text(it) for it in ["2025.1.31", "2025.4.26"]]
    for element in wanted:
        box = element.bounding_box()
        assert names["x"] + names["width"] <= box["x"], element
        assert box["x"] + box["width"] <= timeline["x"] + timeline["width"], element
    cut = "cells => cells.filter(cell => cell.scrollWidth > cell.clientWidth).length"
    assert page.locator(".timeline td, .timeline td span").evaluate_all(cut) == 0


def proof(folder):
    for name, pins in [("old", "idna-3.6 six-1.15.0"), ("new", "idna-3.7 six-1.16.0")]:
        (folder / f"{name}.txt").write_text(f"$ pip freeze\n{freeze(pins)}$ true\n")
    command = ["python", "-c", "import six; assert six.__version__ < '1.16', 'too new'"]
    return ["bisect", folder / "old.txt", folder / "new.txt", "--", *command]


@pytest.mark.parametrize("command", [*PAGES, "bisect"])
def test_it_fits_a_desk_and_a_phone_in_the_light_and_the_dark(report, tmp_path, command):
    page = report(*(PAGES.get(command) or proof(tmp_path)))
    for width in [1100, 360]:
        page.set_viewport_size({"width": width, "height": 800})
        page.reload()
        page.locator("details.item summary").first.click()
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        for scheme, colour in [("light", "rgb(255, 255, 255)"), ("dark", "rgb(20, 23, 28)")]:
            page.emulate_media(color_scheme=scheme)
            expect(page.locator("body")).to_have_css("background-color", colour)
            photograph(page, f"{command}-{width}-{scheme}")
