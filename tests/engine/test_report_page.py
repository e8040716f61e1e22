"""The page in headless Chromium."""

import json
import re
import shutil

import pytest
from workbench import NAMES, Bench, record

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "google-chrome"])), None)
MARKUP = "</script><script>window.ran = 1</script><!--<img src=x onerror='window.ran = 1'>"
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")


@pytest.fixture(scope="module")
def reports(crowned, tmp_path_factory):
    bench = Bench(shutil.copytree(crowned.root, tmp_path_factory.mktemp("page") / "project"))
    shared = [
        record("<i>id</i>", f"{MARKUP}𠮷👨{{PERSON:{NAMES[0]}}}です。", domain=MARKUP),
        *(record(f"s{n}", f"{n}番、{{PERSON:紫{n}郎}}と橋本病。") for n in range(25)),
    ]
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("PIIGATE_EXTERNAL", raising=False)
        bench.add("shared", shared, "--partition", "regression", "--shareable")
        bench.run("predict", "first")
        bench.detector("second", misses=[0, 1], also=["橋本"], phone=r"090-\d+-\d\d")
        for language in ("en", "ja"):
            bench.run("report", "--candidate", "second", "--lang", language)
    return bench.root / "reports"


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def visit(browser, reports):
    """Any request besides the page's own, and any error, fails the test."""
    page, faults = browser.new_page(), []
    page.on("request", lambda r: r.is_navigation_request() or faults.append(r.url))
    page.on("pageerror", faults.append)
    page.on("console", lambda message: faults.append(message.text))

    def visit(name="report.html"):
        page.goto((reports / name).as_uri())
        return page

    yield visit
    page.close()
    assert [fault for fault in faults if not str(fault).startswith("data:")] == []


def choose(page, **choices):
    for name, label in choices.items():
        page.select_option(f"#{name}", label=label)
    return page.inner_text("#range")


def test_the_verdict_comes_first_and_the_charts_are_drawn(visit):
    page = visit()
    assert page.locator("h3").first.inner_text() == "second may not ship"
    assert page.locator(".funnel li").count() == 8
    widths = page.evaluate("[...document.images].map((image) => image.naturalWidth)")
    assert widths and all(widths)


def test_filters_and_pages(visit):
    page = visit()
    assert page.locator("#findings .kinds").first.inner_text().startswith("lost, readable")
    assert choose(page, kind="lost") == "1–20 of 32"  # two names, and the end of each phone number
    assert choose(page, kind="gained") == "1–1 of 1"
    assert choose(page, kind="moved boundary") == "1–20 of 30"
    assert set(page.locator("#findings .labels").all_inner_texts()) == {"PHONE"}
    assert choose(page, label="PERSON") == "Nothing matches."
    assert choose(page, kind="new false positive") == "1–20 of 26"
    assert choose(page, set="shared") == "1–20 of 25"
    assert page.locator(".candidate .focus").first.inner_text() == "橋本"
    page.click("#next")
    assert page.inner_text("#range") == "21–25 of 25"
    assert page.locator("#findings li").count() == 5
    assert page.is_disabled("#next")


def total(page):
    text = page.inner_text("#range")
    return 0 if text == "Nothing matches." else int(text.split()[-1])


def listed(page):
    """The place of every finding, over all pages."""
    places = page.locator(".place").all_inner_texts()
    while not page.is_disabled("#next"):
        page.click("#next")
        places += page.locator(".place").all_inner_texts()
    return places


def test_each_failed_figure_links_to_the_spans_that_its_gate_counted(visit, reports):
    failed = Bench(reports.parent).gates("--candidate", "second", "-m", "not snapshot").failed
    page = visit()
    page.click("article summary")
    rows = page.locator("#verdict tr:has(td.bad)")
    assert rows.count() == len(failed)
    shown = []
    for number in range(rows.count()):
        if not (links := rows.nth(number).locator("a")).count():  # an undefined precision
            shown.append([])
            continue
        links.last.click()
        shown.append([place.split(" · ", 1)[1] for place in listed(page)])
    for message in failed.values():
        named = re.findall(r"^\s*[a-z ]+: (\S+) \w+ (\d+)-(\d+)", message, re.MULTILINE)
        first = {f"{name} · {start}–{end}" for name, start, end in named}
        more = re.search(r"and (\d+) more", message)
        size = len(named) + (int(more[1]) if more else 0)
        match = next(places for places in shown if len(places) == size and first <= set(places))
        shown.remove(match)

    row = rows.filter(has_text="PERSON: misses").filter(has_text="shared")
    assert row.locator("a").all_inner_texts() == ["26", "1 new of 26"]
    row.locator("a").first.click()
    assert total(page) == 26


def test_the_worst_failures_come_first(visit):
    criteria = visit().locator("#verdict tr:has(td.bad) th span").all_text_contents()
    assert criteria[0] == "direct identifiers: spans lost since the baseline"
    assert criteria.index("PERSON: misses") < criteria.index("PERSON: false positives")


def test_label_filters_agree_with_the_tables_and_with_diff(visit, reports):
    page = visit()
    tables = json.loads((reports / "report.json").read_bytes())["tables"]
    rows = [row for row in tables["by_label"] if row["detector"] == "second"]
    assert any(row["whole"] > row["part"] for row in rows)
    for row in rows:
        kind = {"recall": "missed", "precision": "false positive"}[row["figure"]]
        view = {"set": row["set"], "label": row["scope"], "kind": kind}
        page.evaluate("(view) => location.hash = 'spans?' + new URLSearchParams(view)", view)
        assert total(page) == row["whole"] - row["part"], view
    headings = re.findall(r"## (\w+): (.*)", Bench(reports.parent).run("diff", "first", "second"))
    assert len(headings) == 2
    for name, tally in headings:
        for number, kind in (part.split(" ", 1) for part in tally.split(", ")):
            choose(page, set=name, label="all", kind=kind)
            assert total(page) == int(number), (name, kind)


def test_a_view_survives_a_link_a_reload_and_back(visit):
    page = visit()
    page.click("#sets summary >> nth=0")
    choose(page, set="shared", kind="lost")
    page.click("#findings button")
    view = page.inner_html("#spans")
    page.reload()
    assert page.inner_html("#spans") == view
    assert page.locator("#sets details[open]").count() == 1

    choose(page, kind="new false positive")
    page.click("#next")
    address = page.url
    page.go_back()
    assert page.inner_text("#range") == "1–20 of 25"
    page.go_back()
    assert page.inner_html("#spans") == view

    page.goto(address.replace("report.html", "report.ja.html"))
    assert page.inner_text("#range") == "25 件中 21–25"
    assert 0 <= round(page.locator("#spans").bounding_box()["y"]) < 100
    page.goto(address.replace("shared", "dropped"))
    assert page.inner_text("#range") == "The link names something that this report does not have."


def test_the_keyboard_keeps_its_place(visit):
    page = visit()

    def press_enter_on(selector):
        page.focus(selector)
        page.keyboard.press("Enter")

    link = page.locator("#verdict td.bad a").first
    link.press("Enter")
    playwright = pytest.importorskip("playwright.sync_api")
    playwright.expect(page.locator("#spans h2")).to_be_focused()
    page.go_back()
    playwright.expect(link).to_be_focused()
    assert page.evaluate("scrollY") < 300

    choose(page, set="shared", kind="new false positive")
    for _ in range(2):  # the second time, there is no next page
        press_enter_on("#next")
        assert page.evaluate("document.activeElement.id") == "next"
    choose(page, kind="lost")
    press_enter_on("#findings button")
    assert page.evaluate("document.activeElement.ariaExpanded") == "true"


def test_markup_in_a_document_stays_text_and_offsets_count_code_points(visit):
    page = visit()
    choose(page, set="shared", kind="lost")
    page.click("#findings button")
    assert page.inner_text("dd.gold") == f"{MARKUP}𠮷👨{NAMES[0]}です。"
    assert page.locator("#findings mark").all_inner_texts() == [NAMES[0]] * 2  # gold and baseline
    assert "<i>id</i>" in page.inner_text(".place")
    assert page.evaluate("[window.ran, document.scripts.length]") == [None, 2]


def test_a_private_set_shows_offsets_only(visit):
    page = visit()
    choose(page, set="gold", kind="lost", label="PERSON")
    assert page.locator("dd").all_inner_texts() == ["PERSON 5–9", "PERSON 5–9", "—"]
    assert "様から電話" not in page.content()


def test_japanese_throughout_and_on_a_narrow_screen(visit, reports):
    page = visit("report.ja.html")
    page.set_viewport_size({"width": 320, "height": 700})
    page.evaluate("document.querySelectorAll('details').forEach((fold) => fold.open = true)")
    assert page.locator("h3").first.inner_text() == "second は採用できません"
    assert choose(page, label="氏名", kind="新たな見逃し") == "2 件中 1–2"
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    shown = page.evaluate("""() => {
        document.querySelectorAll('code, #findings').forEach((element) => element.remove());
        return document.body.innerText;
    }""").replace(MARKUP, "")
    names = {"gold", "shared", "other", "main", *(f.stem for f in reports.parent.glob("det*/*"))}
    names |= {"Wilson", "OpenAI", "Privacy", "Filter", "Hugging", "Face"}
    names |= {"GiNZA", "GLiNER", "Presidio"}
    assert set(re.findall(r"[A-Za-z_]{4,}", shown)) <= names
