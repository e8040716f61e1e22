"""The report on a large set, and its page in Chromium. Run: python benchmarks/report.py [COUNT]"""

import shutil
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright
from shared import inputs, projects
from shared.measuring import PIIGATE, run, show, timed

# Until the next frame is on the screen, in milliseconds.
AFTER = """async () => {
    const start = performance.now();
    %s;
    await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
    return performance.now() - start;
}"""
CHOOSE = 'Object.assign(document.getElementById("label"), {value: "%s"}).onchange()'
ACTIONS = {
    "Filter by a label": CHOOSE % "PERSON",
    "Clear the filter": CHOOSE % "",
    "Turn a page": 'document.getElementById("next").click()',
    "Show a whole document": 'document.querySelector("#findings button").click()',
}


def browse(file: Path) -> list[list[str]]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page()
        opening, _ = timed(partial(page.goto, file.as_uri()))
        findings = page.inner_text("#range").split()[-1]
        title = f"Open the page ({file.stat().st_size / 1e6:.1f} MB, {findings} findings)"
        page.locator("#spans").scroll_into_view_if_needed()
        page.evaluate(AFTER % "")
        rows = [[name, f"{page.evaluate(AFTER % code):.0f} ms"] for name, code in ACTIONS.items()]
    return [[title, f"{opening.seconds:.1f} s"], *rows]


if __name__ == "__main__":
    count = int(sys.argv[1]) if sys.argv[1:] else 20_000
    with TemporaryDirectory() as folder:
        list(projects.build(Path(folder), list(inputs.documents(count))))
        command = [*PIIGATE, "report", "--candidate", "new", "--show-text", "-o", folder]
        made, _ = run(command, Path(folder, "project"))
        figures = f"{made.seconds:.1f} s ({made.cpu_seconds:.1f} of CPU), {made.megabytes:,.0f} MB"
        rows = [["`piigate report`", figures], *browse(Path(folder, "report.html"))]
    show(rows, [f"{count:,} documents", "Time"])
