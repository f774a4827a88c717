"""The list command, and the catalogue that it generates."""

import re

from conftest import ROOT


def test_list_gives_each_benchmark_its_question(gpubench):
    text = gpubench("list", "--suite", "mbarrier").stdout
    assert re.search(r"^  mbarrier/round +\d+  What does .*\?$", text, re.M)
    assert "timers/" not in text


def test_cases_follow_the_target(gpubench):
    def ids(*more):
        return set(gpubench("list", "--suite", "mbarrier", "--cases", *more).stdout.split())

    ampere, hopper = ids("--arch", "sm_80"), ids("--arch", "sm_90")
    assert "mbarrier/arrive/space=generic/result=token/threads=32" in ampere
    assert ampere < hopper == ids() < ids("--full")
    assert not any("try_wait" in case for case in ampere)


def test_a_selection_with_nothing_to_list_says_why(gpubench):
    result = gpubench("list", "--filter", "mbarrier/tx", "--arch", "sm_80", status=2)
    assert "needs sm_90" in result.stderr


def test_the_catalogue_is_current(gpubench):
    written = gpubench("list", "--format", "markdown").stdout
    stale = written != (ROOT / "docs" / "catalogue.md").read_text()
    assert not stale, "run: ./gpubench list --format markdown > docs/catalogue.md"


def test_the_harness_names_no_benchmark(gpubench):
    names = re.findall(r"^  (\w+/\w+)", gpubench("list").stdout, re.M)
    harness = "".join(path.read_text() for path in (ROOT / "harness").rglob("*.[ch]"))
    assert names
    assert [name for name in names if re.search(rf'"{name}["/]', harness)] == []
