"""Usage: nights.py FOLDER CASES NIGHTS

Writes made-up reports, FOLDER/nights/*.json and FOLDER/new.json, for timing the commands that read
reports. They have a loop for every four cases, and one new case in a hundred is 10% slower.
"""

import json
import random
import sys
from pathlib import Path

LOOP = ["SYNCS.ARRIVE.TRANS64.A1T0 R2, [UR4], RZ"] * 32 + ["IADD3 R0, R0, -0x1, RZ", "@P0 BRA L0"]


def timing(passes, scale):
    passes = [round(value * scale, 4) for value in passes]
    return {"median": sorted(passes)[2], "passes": passes}


def case(number, noise, slowed):
    cost = (10 + number % 400) * (1.1 if slowed and number % 100 == 7 else 1)
    passes = [cost * noise.gauss(1, 0.001) for _ in range(5)]
    return {
        "id": f"s{number // 50 % 10}/bench{number // 50}/space=shared/threads={number % 50 + 1}",
        "status": "ok", "audit": "passed", "code": f"{number // 4:08x}",
        "cycles": timing(passes, 1), "ns": timing(passes, 0.5),
    }


def report(cases, night, slowed=False):
    noise = random.Random(night)
    loop = {"opcodes": {"SYNCS.ARRIVE.TRANS64.A1T0": 32, "IADD3": 1, "BRA": 1}, "sass": LOOP}
    return json.dumps({
        "schema_version": 1, "mode": "measure", "complete": True,
        "started": f"2027-01-{night + 1:02}T03:00:00Z",
        "device": {"name": "Made-up GPU", "arch": "sm_90", "uuid": "GPU-0", "driver": "580.1"},
        "toolchain": {"name": "nvrtc", "version": "13.0"},
        "code": {f"{number:08x}": loop for number in range(cases // 4 + 1)},
        "cases": [case(number, noise, slowed) for number in range(cases)],
    })


def main(folder, cases, nights):
    (folder / "nights").mkdir(parents=True)
    for night in range(nights):
        (folder / "nights" / f"{night:02}.json").write_text(report(cases, night))
    (folder / "new.json").write_text(report(cases, nights, slowed=True))


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3]))
