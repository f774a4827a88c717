"""What the suites `atomics` and `hints` must cover, refuse and say about the compiler's work."""

import json

import pytest

POLICIES = "evict_first evict_normal evict_last evict_unchanged fractional range".split()

COVERED = {
    "atomics": {
        "op": "add min max and or xor inc exch cas load store",
        "form": "red",
        "type": "u32 s32 u64 f16 bf16 f16x2 f32 f64 b128 f32x2 f32x4 f16x8",
        "space": "shared global generic cluster",
        "order": "relaxed acquire release acq_rel",
        "scope": "cta cluster gpu sys",
        "stride": "0 4 32 128 4224",
        "method": "native aggregated cas_loop",
    },
    "hints": {
        "op": "add exch load store",
        "form": "red",
        "hint": " ".join(POLICIES) + " l1_evict_first l1_evict_last l1_no_allocate prefetch_64"
        " prefetch_128 prefetch_256 l2_evict_first l2_evict_last",
        "set_aside": "none max",
    },
}


def inspect(gpubench, suite, pattern, *settings, arch="sm_90", status=0):
    options = [word for setting in settings for word in ("--set", setting)]
    selection = "--suite", suite, "--filter", pattern, "--arch", arch, *options
    return json.loads(gpubench("inspect", *selection, "--out", "-", status=status).stdout)


@pytest.mark.parametrize("suite", COVERED)
def test_the_defaults_show_every_value(gpubench, suite):
    ids = gpubench("list", "--suite", suite, "--arch", "sm_100", "--cases").stdout.split()
    present = {part for each in ids for part in each.split("/")}
    wanted = {f"{axis}={v}" for axis, values in COVERED[suite].items() for v in values.split()}
    assert wanted - present == set()


@pytest.mark.parametrize(
    "illegal, rule",
    [
        ("op=cas/.*space=global/order=relaxed/.*hint=evict_last", "cas takes no cache hint"),
        ("op=add/.*space=shared/order=relaxed/.*hint=evict_last", "shared memory takes no"),
        ("op=load/.*space=global/order=volatile/.*hint=evict_last", "volatile access takes no"),
        ("op=add/.*space=global/order=relaxed/.*hint=l1_evict_last", "no cache hint but a policy"),
    ],
)
def test_an_illegal_hint_is_skipped_with_its_rule(gpubench, illegal, rule):
    legal = "op=add/.*space=global/order=relaxed/.*hint=evict_last"
    settings = "op=add,cas,load", "type=u32", "space=global,shared", "scope=gpu"
    settings += "order=relaxed,volatile", "hint=evict_last,l1_evict_last"
    cases = inspect(gpubench, "hints", f"latency/({illegal}|{legal})", *settings)["cases"]
    assert sorted(case["status"] for case in cases) == ["ok", "skipped"]
    assert any(rule in case.get("reason", "") for case in cases)


@pytest.mark.parametrize("arch", ["sm_80", "sm_90", "sm_120"])
def test_each_policy_is_code_of_its_own(gpubench, arch):
    report = inspect(gpubench, "hints", "latency/op=add/", arch=arch)
    sources = {}
    for case in report["cases"]:
        (descriptor,) = report["code"][case["code"]]["descriptors"]
        sources[case["id"].split("hint=")[1]] = descriptor.split(maxsplit=1)[1]
    assert sources.pop("none") == "default"
    assert sources.pop("range").startswith("computed ")
    assert all(source.startswith("constant 0x") for source in sources.values())
    assert len({case["code"] for case in report["cases"]}) == 1 + len(POLICIES)


def test_a_weakened_load_gets_a_note_and_no_ratio(gpubench):
    cases = inspect(gpubench, "hints", "latency/op=load/.*gpu/hint=(none|l1_evict_first)$")["cases"]
    flagged = {c["id"].split("hint=")[1]: c["note"] for c in cases if c.get("no_ratio")}
    assert list(flagged) == ["l1_evict_first"]
    assert "weak load" in flagged["l1_evict_first"]


def test_the_compilers_cas_loops_are_named(gpubench):
    pattern = "latency/op=add/type=(u32|f16|f32)/memory=(global|shared)/space=(global|shared)/"
    cases = inspect(gpubench, "atomics", pattern + "order=relaxed/scope=gpu")["cases"]
    loops = {"/".join(c["id"].split("/")[3:5]) for c in cases if c.get("note") == "CAS loop"}
    assert loops == {"type=f16/memory=global", "type=f16/memory=shared", "type=f32/memory=shared"}
