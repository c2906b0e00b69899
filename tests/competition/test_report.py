import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from gvgai.competition import tables

HOSTILE = [
    "<img src=x onerror=window.hacked=1>",
    "</script><script>window.hacked=1</script>",
    "=1+1",
    "[red]{{ 7*7 }}\x1b[2J",
]


@pytest.fixture(scope="module")
def cup(confinable, new_course):
    course = new_course()
    course.enter("ada.py", "if state.tick < 20: return Action.NIL")
    course.enter("rude.py", "raise ValueError('<b onclick=x>\\x1b[2J;=2+2')")
    names = [name.replace("\x1b", "\\e") for name in HOSTILE]
    entries = [
        f'{{controller: {"rude" if n == 2 else "ada"}.py, name: "{name}"}}' for n, name in enumerate(names)
    ]
    text = "name: <i>Cup\nmax_ticks: 30\nphases: {training: walk, test: walk}\n"
    course.write("cup.yaml", f"{text}controllers: [{', '.join(entries)}]")
    course.printed = course.compete()
    return course


def test_names_and_messages_stay_text_in_the_terminal_and_in_a_spreadsheet(cup):
    assert "\x1b" not in cup.printed and "[red]{{" in cup.printed
    cells = [cell for name in tables.CSV_FILES for row in cup.rows(name) for cell in row.values()]
    assert "'=1+1" in cells and "ValueError: <b onclick=x>\\x1b[2J;'=2+2" in cells and "-1000.0" in cells
    assert not [cell for cell in cells if cell.startswith("=") or "\x1b" in cell]
    feedback = list((cup.out / "feedback").iterdir())
    assert len(feedback) == 4 and not any("\x1b" in path.read_text() for path in feedback)


def test_the_report_works_in_a_browser(cup):
    if not (chromium := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("needs chromium on the PATH")
    problems, fetched = [], []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=chromium, args=["--host-resolver-rules=MAP * ~NOTFOUND"]
        )
        page = browser.new_page()
        page.on("pageerror", lambda error: problems.append(error))
        page.on("console", lambda message: problems.append(message.text))
        page.on("request", lambda request: fetched.append(request.url))
        page.goto(address := (cup.out / "report.html").as_uri())

        expect(page.locator("h1")).to_have_text("<i>Cup")
        names = page.locator(".standings:visible tbody th").all_inner_texts()
        assert names == [*HOSTILE[:2], "[red]{{ 7*7 }}\\x1b[2J", "=1+1"]
        expect(page.locator(".heat:visible thead th")).to_have_text(["test game 1"])
        expect(page.locator("[data-episode]:visible")).to_have_count(0)

        page.get_by_role("button", name="Training").click()
        expect(page.locator(".faults:visible code")).to_contain_text("<b onclick=x>")
        cells = page.locator(".heat:visible tbody td")
        assert [cell.strip() for cell in cells.all_inner_texts()] == ["25", "25", "25", "12"]
        page.get_by_role("button", name="Win rate").click()
        assert [cell.strip() for cell in cells.all_inner_texts()] == ["100%", "100%", "100%", "0%"]

        def screen():
            return page.locator("#screen").evaluate("canvas => canvas.toDataURL()")

        cells.nth(1).click()
        expect(page.locator("#scores")).to_have_text(f"{HOSTILE[1]}: score 5, win", timeout=30_000)
        expect(page.locator("#tick")).to_have_text("23 / 23")
        last = screen()
        page.locator("#seek").fill("0")
        expect(page.locator("#scores")).to_have_text(f"{HOSTILE[1]}: score 0")
        assert screen() != last
        page.locator("#seek").fill("23")
        assert screen() == last

        assert page.evaluate("window.hacked") is None
        assert problems == [] and [url for url in fetched if not url.startswith("data:")] == [address]
        browser.close()
