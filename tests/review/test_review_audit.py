import hashlib
from fractions import Fraction
from itertools import combinations
from math import comb

import pytest
from lxml import html

from piigate.gating.separation import Features
from piigate.project import Project
from piigate.review.bounds import upper_bound
from piigate.review.page import percent

NOTES = [f"{n}番目の記録。佐藤さんは朝から落ち着いて過ごしている。" for n in range(100)]


def read_page(path):
    return html.fromstring(path.read_text(encoding="utf-8"))


@pytest.mark.parametrize(("size", "population"), [(1, 1), (3, 9), (6, 12), (10, 11)])
def test_the_bound_agrees_with_listing_every_sample(size, population):
    samples = list(combinations(range(population), size))
    for hits in range(size + 1):
        plausible = [
            total
            for total in range(population + 1)
            if 20 * sum(sum(x < total for x in s) <= hits for s in samples) > len(samples)
        ]
        assert upper_bound(hits, size, population) == max(plausible)


def test_the_bound_covers_any_truth_at_least_95_times_in_100():
    size, population = 30, 200
    bounds = [upper_bound(hits, size, population) for hits in range(size + 1)]
    for total in range(population + 1):
        covered = (hits for hits, bound in enumerate(bounds) if bound >= total)
        ways = sum(comb(total, k) * comb(population - total, size - k) for k in covered)
        assert Fraction(ways, comb(population, size)) >= Fraction(95, 100)


def test_none_in_300_is_not_zero():
    assert upper_bound(0, 300, 10**8) / 10**8 == pytest.approx(1 - 0.05 ** (1 / 300), rel=1e-4)
    assert upper_bound(2, 300, 300) == 2
    assert (percent(1, 10**8), percent(0, 5), percent(1, 3)) == ("0.01%", "0.00%", "33.34%")


def test_the_page_counts_what_is_still_readable(desk):
    source = desk.texts("梶さん", "佐藤花子さん", "橋本さん", "72歳", "橋本病")
    sheet = desk.review(source).check_all()
    sheet.fill("梶", 見落とし1="梶", 種類1="氏名").fill("花子", 見落とし1="佐藤花子", 種類1="氏名")
    sheet.fill("72", 見落とし1="72歳", 種類1="年齢").fill("橋本病", 隠さなくてよい語="橋本")
    desk.run("audit", sheet.save(), "--language", "en")
    page = read_page(desk.folder / "review.audit.html")
    rows = {row[0].text: [cell.text for cell in row[1:]] for row in page.iter("tr")}
    assert rows["PERSON (direct)"] == ["3", "1", "1", "1", "1"]
    assert rows["AGE (quasi)"] == ["1", "0", "0", "1", "0"]
    assert rows["SHA-256 of the file"] == [hashlib.sha256(source.read_bytes()).hexdigest()]
    assert rows["SHA-256 of the review"] == [hashlib.sha256(sheet.path.read_bytes()).hexdigest()]
    text = page.text_content()
    assert "rows in the whole file number at most 2 (40.00%)" in text and "3 in the sample" in text
    assert "outside a project" in text


@pytest.mark.parametrize("language", ["ja", "en"])
def test_the_page_holds_no_text_and_loads_nothing(desk, language):
    (desk.folder / "roster.txt").write_text("梶原\n", encoding="utf-8")
    table = desk.table([["記録"], *([note] for note in NOTES)], "山田太郎.csv")
    options = ["--skip-columns", "<script>x</script>", "--always", "roster.txt", "--seed", "41"]
    sheet = desk.review(table, "-n", "20", *options).check_all()
    desk.run("audit", sheet.save(), "-o", "page.html", "--language", language)
    page = read_page(desk.folder / "page.html")
    text = page.text_content()
    assert not any(word in text for word in ("佐藤", "梶原", "山田", "落ち着", "url("))
    assert "<script>x</script>" in text and " 41" in text
    assert percent(upper_bound(0, 20, 101), 101) in text
    assert not page.xpath("//script | //*[@src or @href]")


def test_one_row_and_one_term_are_singular(desk):
    (desk.folder / "never.txt").write_text("橋本病\n", encoding="utf-8")
    sheet = desk.review(desk.table([["記録"]]), "--never", "never.txt").check_all()
    desk.run("audit", sheet.save(), "--language", "en")
    text = read_page(desk.folder / "review.audit.html").text_content()
    assert "1 of the file's 1 row, 0 had" in text and "(1 term, " in text


def test_a_least_confident_sample_is_refused(desk):
    sheet = desk.review(desk.texts(*NOTES), "-n", "5", "--least-confident").check_all()
    assert "not random" in desk.run("audit", sheet.save(), status=2)
    assert not list(desk.folder.glob("*.html"))


def test_unchecked_rows_are_refused_or_count_as_leaks(desk):
    sheet = desk.review(desk.texts(*NOTES), "-n", "20").check_all()
    sheet.cell(9, "確認").value = None
    assert "leaves 1 of the sample's 20 unchecked (row 9)" in desk.run(
        "audit", sheet.save(), status=2
    )
    said = desk.run("audit", sheet.path, "--unchecked-as-leaks")
    assert f"number at most {upper_bound(1, 20, 100)} (" in said
    assert "未確認の1行" in read_page(desk.folder / "review.audit.html").text_content()


def test_tasks_missing_from_an_export_are_unchecked(desk):
    tasks = desk.review(desk.texts(*NOTES), "-n", "5", name="tasks.json")
    for task in tasks.tasks[:4]:
        tasks.submit(task)
    assert "1 of the sample's 5" in desk.run("audit", tasks.export(), status=2)
    tasks.submit(tasks.tasks[4], ("記録", "PERSON"))
    assert "1 had a direct identifier" in desk.run("audit", tasks.export())


def test_two_samples_in_one_export_are_refused(desk):
    tasks = desk.review(desk.texts("一"), name="one.json")
    tasks.tasks += desk.review(desk.texts("二"), name="two.json").tasks
    for task in tasks.tasks:
        tasks.submit(task)
    assert "not one sample" in desk.run("audit", tasks.export(), status=2)


def test_a_sample_that_was_trained_on_is_refused(desk, project):
    path = desk.review(desk.texts(*NOTES), "-n", "5").check_all().save()
    desk.run("add", path, "--name", "ward", "--partition", "regression")
    desk.run("audit", path)
    desk.run("add", path, "--name", "learnt", "--partition", "train")
    assert "set learnt shares text with 5 of the sampled rows" in desk.run("audit", path, status=2)
    for private in (project / ".piigate" / "external").glob("learnt*"):
        private.unlink()
    assert "learnt is not here" in desk.run("audit", path, status=2)


def test_short_cells_that_recur_are_not_training_text(desk, project):
    def reviewed(name, note):
        table = desk.table([["性別", "担当", "記録"], ["女", "佐藤", note]], f"{name}.csv")
        return desk.review(table, name=f"{name}.xlsx").check_all().save()

    desk.run("add", reviewed("april", "発熱あり。"), "--name", "april", "--partition", "train")
    desk.run("audit", reviewed("may", "食欲なし。"))
    desk.run("audit", reviewed("again", "発熱あり。"), status=2)


def test_the_data_gate_lets_short_cells_recur_unless_they_identify(desk, project):
    def added(name, staff, note, partition):
        rows = [["性別", "来院", "担当", "記録"], ["女", "4月1日", staff, note]]
        sheet = desk.review(desk.table(rows, f"{name}.csv"), name=f"{name}.xlsx")
        desk.run("add", sheet.check_all().save(), "--name", name, "--partition", partition)
        return Features(Project(project).set(name)).texts.keys()

    note = "昨夜から咳が続き、朝食は半分ほど残している"
    learnt = added("april", "佐藤", note, "train")
    assert not learnt & added("may", "鈴木", "食欲なし", "regression")
    assert learnt & added("june", "佐藤", note, "regression") == {"佐藤", note}


def test_git_does_not_take_a_sheet_drawn_inside_a_project(desk, project):
    desk.review(desk.texts(*NOTES), name="project/ward.xlsx")
    assert "/ward.xlsx" in (project / ".gitignore").read_text("utf-8").splitlines()


def test_a_table_is_not_a_review(desk):
    assert "is not a review" in desk.run("audit", desk.table([["佐藤"]]), status=2)
