"""The commands in examples/nightly, run on the stand-in driver as their schedulers run them."""

import configparser
import os
import shlex
import shutil
import subprocess

import pytest
import yaml
from conftest import PROGRAM, ROOT, environment, standin_environment
from test_nightly import SELECTION, SLOW, nights

EXAMPLES = ROOT / "examples" / "nightly"


@pytest.fixture
def shell(tmp_path):
    """Runs a command, with a `gpubench` on PATH that measures two cases."""
    wrapper = tmp_path / "bin" / "gpubench"
    wrapper.parent.mkdir()
    wrapper.write_text(
        "#!/bin/sh\n"
        f'case "$*" in *--accept*) ;; *) set -- "$@" {shlex.join(SELECTION)} ;; esac\n'
        f'exec {shlex.quote(str(PROGRAM))} "$@"\n'
    )
    wrapper.chmod(0o755)

    def run(command, cwd=tmp_path, env=None, **settings):
        path = f"{wrapper.parent}:{os.environ['PATH']}"
        env = environment(**standin_environment(**settings), **(env or {}), PATH=path)
        return subprocess.run(command, cwd=cwd, env=env).returncode

    return run


def test_the_systemd_service(shell, tmp_path):
    unit = configparser.ConfigParser()
    unit.read(EXAMPLES / "gpubench-nightly.service")
    line = unit["Service"]["ExecStart"].replace("/usr/local/bin/", "").replace("/var/lib/", "")
    assert shell(line.split()) == 2
    assert shell([*line.split(), "--init"]) == 0
    assert shell(line.split(), slow=SLOW) == 1
    assert len(nights(tmp_path / unit["Service"]["StateDirectory"])) == 2


def test_the_slurm_script(shell, tmp_path):
    def task(number, *options, **settings):
        command = [EXAMPLES / "slurm-array.sh", "shared history", *options]
        return shell(command, env={"SLURM_ARRAY_TASK_ID": number}, first_uuid=number, **settings)

    assert [task(0, "--init"), task(1, "--init"), task(0), task(1, slow=SLOW)] == [0, 0, 0, 1]
    assert "regressed" in (tmp_path / "shared history/latest/1/summary.md").read_text()
    assert "passed" in (tmp_path / "shared history/latest/0/summary.md").read_text()


def test_the_github_workflow_saves_failing_nights(shell, tmp_path):
    job = yaml.safe_load((EXAMPLES / "github-actions.yml").read_text())["jobs"]["nightly"]
    origin, checkout, summary = tmp_path / "origin", tmp_path / "checkout", tmp_path / "summary"
    subprocess.run(["git", "init", "--quiet", "--bare", origin], check=True)

    def workflow(init="", accept="", **settings):
        """Returns the names of the steps that failed."""
        shutil.rmtree(checkout, ignore_errors=True)
        subprocess.run(["git", "init", "--quiet", checkout], check=True)
        subprocess.run(["git", "-C", checkout, "remote", "add", "origin", origin], check=True)
        summary.write_text("")
        env = {**job["env"], "INIT": init, "ACCEPT": accept, "GITHUB_STEP_SUMMARY": summary}
        failed = []
        for step in (step for step in job["steps"] if "run" in step):
            runs = {
                None: not failed,
                "always()": True,
                "always() && steps.history.outcome == 'success'": "Fetch the history" not in failed,
            }[step.get("if")]
            if runs and shell(["bash", "-e", "-c", step["run"]], checkout, env, **settings):
                failed.append(step["name"])
        return failed

    assert workflow() == ["Fetch the history"]
    assert workflow(init="true") == []
    assert workflow(slow=SLOW) == ["Measure and compare"]
    assert "regressed" in summary.read_text()
    assert workflow(accept="generic", slow=SLOW) == []
    assert len(nights(checkout / "gpubench-history")) == 3
