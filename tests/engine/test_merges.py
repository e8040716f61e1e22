"""Independent changes merge in git, and two champions of one line fail a gate."""

import pytest
from workbench import NAMES, gold_records, record

from piigate.project import Project


def merge(bench, one, other):
    bench.commit()
    bench.git("branch", "side")
    for branch, change in (("side", other), ("main", one)):
        bench.git("switch", "-q", branch)
        change()
        bench.commit()
    bench.git("merge", "--no-edit", "side")


def named(name):
    return record(name, f"{{PERSON:{NAMES[9]}}}{name}")


def test_new_sets_and_new_documents_merge(bench):
    def grow():
        bench.add("gold", [*gold_records(), named("a")])
        bench.add("h1", [named("b")])

    merge(bench, grow, lambda: bench.add("h2", [named("c")]))
    assert {n: len(s.documents) for n, s in Project(bench.root).sets.items()} == {
        "gold": 32,
        "h1": 1,
        "h2": 1,
    }
    assert not bench.gates("--live").failed


@pytest.mark.parametrize("loses", [False, True])
def test_a_promotion_is_held_to_the_documents_that_another_branch_added(bench, loses):
    def promote():
        bench.detector("first", misses=[1], phone=r"090-\d{4}-\d+" if loses else r"090-\d+-\d+")
        bench.promote("first")

    merge(bench, lambda: bench.add("more", [record("new", "{PHONE:090-12-3}へ。")]), promote)
    run = bench.gates("--live")
    assert bool(run.failed) == loses
    if loses:
        assert "first@2 loses spans that first@1 found" in run.output
        assert "(new PHONE 0-8)" in bench.run("promote", "first", status=1)
        bench.run("rollback", "main", "--reason", "it was not judged on more")
        bench.detector("first", misses=[1])
        bench.promote("first")
        assert not bench.gates("--live").failed


def test_a_merge_that_drops_a_promotion_from_the_ledger_fails(bench):
    def promoting(name, misses):
        bench.detector(name, misses=misses)
        bench.promote(name)

    merge(bench, lambda: promoting("weak", [1]), lambda: promoting("strong", []))
    bench.git("checkout", "HEAD^1", "--", "reports/ledger.jsonl")
    assert "frozen champions missing from the ledger" in bench.gates("--live").output


def test_additions_to_one_set_ask_for_an_amendment(bench):
    def adding(*names):
        return lambda: bench.add("gold", [*gold_records(), *map(named, names)])

    merge(bench, adding("a"), adding("b"))
    assert "changed on two branches" in bench.gates().output
    adding("a", "b")()
    bench.run("amend", "--reason", "both branches' documents")
    assert not bench.gates("--live").failed


@pytest.mark.parametrize("order", [1, -1])
def test_a_fork_fails_until_its_sides_are_compared(bench, order):
    def promoting(name, misses):
        return lambda: (bench.detector(name, misses=misses), bench.promote(name))

    merge(bench, *[promoting("strong", []), promoting("weak", [1])][::order])
    assert "has forked: branches made strong@1 and weak@1" in bench.gates("-m", "direct").output
    assert "has forked" in bench.run("promote", "weak", status=1)
    assert "first@1, promoted" in bench.run("rollback", "main", "--reason", "a fork")
    bench.run("promote", "strong")
    assert "lost: doc-1" in bench.run("promote", "weak", status=1)
