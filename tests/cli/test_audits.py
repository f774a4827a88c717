"""Every suite passes its audit with the real compiler, and tampered code does not."""

import json
import os
import random
import sys
from collections import defaultdict

import pytest

TARGETS = ["sm_80", "sm_86", "sm_89", "sm_90", "sm_100", "sm_120"]

# Passes on what the real nvdisasm prints, after one change to it.
TAMPERING_DISASSEMBLER = """#!{python}
import re, subprocess, sys
text = subprocess.check_output([{nvdisasm!r}, *sys.argv[1:]], text=True)
print(re.sub({pattern!r}, {replacement!r}, text, count={count}))
"""


def inspect(gpubench, *arguments, **options):
    return json.loads(gpubench("inspect", *arguments, "--out", "-", **options).stdout)


def assert_all_pass(report):
    tried = [case for case in report["cases"] if case["status"] != "skipped"]
    assert tried
    assert [(c["id"], c.get("reason")) for c in tried if c.get("audit") != "passed"] == []


@pytest.mark.unsanitized
@pytest.mark.parametrize("target", TARGETS)
def test_every_default_case_passes(gpubench, target):
    assert_all_pass(inspect(gpubench, "--suite", "all", "--arch", target, status=None))


@pytest.mark.parametrize("target", TARGETS)
def test_a_sample_of_the_full_product_passes(gpubench, target):
    selection = "--suite", "all", "--full", "--arch", target
    ids = gpubench("list", *selection, "--cases").stdout.split()
    by_benchmark = defaultdict(list)
    for each in ids:
        by_benchmark[tuple(each.split("/")[:2])].append(each)
    chance = random.Random(target + os.environ.get("GPUBENCH_TEST_SEED", ""))
    chosen = {chance.choice(group) for group in by_benchmark.values()}
    chosen.update(chance.sample(ids, 40))
    pattern = "^(" + "|".join(sorted(chosen)) + ")$"
    report = inspect(gpubench, *selection, "--filter", pattern, status=None)
    assert {case["id"] for case in report["cases"]} == chosen
    assert_all_pass(report)


@pytest.mark.parametrize(
    "pattern, replacement, count, reason",
    [
        (r"ATOMG\.E\.ADD\.STRONG\.GPU", "NOP", 0, "found 0"),
        (r"ATOMG\.E\.ADD\.STRONG\.GPU", "NOP", 2, "found 7"),
        (r"ADD\.STRONG\.GPU", "ADD.STRONG.SM", 0, "holds 8 ATOMG.E.ADD.STRONG.SM"),
        (r"desc\[UR\d+\]", "", 0, "expected a cache policy"),
    ],
    ids=["deleted", "merged", "replaced", "hint dropped"],
)
def test_tampered_code_fails(gpubench, nvdisasm, tmp_path, pattern, replacement, count, reason):
    tool = tmp_path / "nvdisasm"
    tool.write_text(TAMPERING_DISASSEMBLER.format(python=sys.executable, **locals()))
    tool.chmod(0o755)
    selection = ("--suite", "hints", "--filter", "latency/op=add/.*hint=evict_last",
                 "--arch", "sm_90")
    env = {"GPUBENCH_NVDISASM": tool, "XDG_CACHE_HOME": tmp_path}
    (case,) = inspect(gpubench, *selection, status=1, env=env)["cases"]
    assert (case["status"], case["audit"]) == ("failed", "failed")
    assert reason in case["reason"]
