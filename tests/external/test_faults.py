"""Each command is killed at random moments and fills a disk; its earlier result stays."""

import random
import shutil
import subprocess
import time

import pytest
from conftest import COPPER, PROGRAM, REPOSITORY

PHOSPHINES = REPOSITORY / "examples/phosphines"
BOXES = REPOSITORY / "examples/bisoxazolines/structures"
LIGANDS = f"ligand={PHOSPHINES / 'ligands.csv'}"
DATA = [PHOSPHINES / "results.csv", "--target=ee (%)", "--join", LIGANDS]
RUNS = sorted((COPPER / "300K").glob("*.trj.gz"))[:6]
TEMPLATE = REPOSITORY / "examples/templates/optimise.gjf"
KILLS = 6
PAGE = 4096

COMMANDS = {
    "fit": [*DATA, "--scrambles=9"],
    "predict": ["../model", PHOSPHINES / "ligands.csv", "--temperature=0C"],
    "explain": ["../model"],
    "screen": ["../model", "--vary", LIGANDS],
    "design": [PHOSPHINES / "ligands.csv"],
    "describe": [BOXES],
    "mechanism": [*RUNS, "--dt=2fs"],
    "build": ["Cl[Cu]Cl", "--ligand", REPOSITORY / "examples/copper-box/ligands.smi"],
    "compute": [BOXES, "--template", TEMPLATE],
}


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    folder = tmp_path_factory.mktemp("faults")
    subprocess.check_call([PROGRAM, "fit", *DATA, "--quiet", "-o", folder / "model"])
    return folder


def contents(folder):
    """Every file but the drafts that a kill leaves behind."""
    files = (path for path in folder.rglob("*") if path.is_file())
    drafts = str(folder / ".catlens-")
    return {path: path.read_bytes() for path in files if not str(path).startswith(drafts)}


@pytest.fixture
def disk(lab):
    """A file system of its own, small enough to fill."""
    folder = lab / "disk"
    folder.mkdir(exist_ok=True)
    subprocess.check_call(["mount", "--types=tmpfs", "--options=size=32m", "tmpfs", folder])
    yield folder
    subprocess.check_call(["umount", "--lazy", folder])


def run_with(free, command, disk):
    """Runs a command with only so many bytes left on the disk."""
    (disk / "ballast").write_bytes(bytes(shutil.disk_usage(disk).free - free))
    ended = subprocess.run(command, cwd=disk, capture_output=True, text=True, check=False)
    (disk / "ballast").unlink()
    return ended


def kill_at(moment, command, folder):
    with subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL) as running:
        time.sleep(moment)
        running.kill()


def timed(command, folder):
    begun = time.monotonic()
    subprocess.run(command, cwd=folder, stderr=subprocess.DEVNULL, check=False)
    return time.monotonic() - begun


@pytest.mark.parametrize("name", COMMANDS)
def test_the_earlier_result_stays_whole(disk, name):
    output = "out.csv" if name in ("predict", "describe") else "out"
    command = [PROGRAM, name, *COMMANDS[name], "--quiet", "-o", output]
    seconds = timed(command, disk)
    if (disk / output).is_dir():
        (disk / output / "mine.txt").write_text("mine")
    whole = contents(disk)
    assert len(whole) >= 1

    size = sum(map(len, whole.values()))
    for free in (0, size // 2 // PAGE * PAGE):
        full = run_with(free, command, disk)
        assert full.returncode == 1 and "No space left" in full.stderr
        assert contents(disk) == whole

    # The same command writes the same bytes, so the old and the new result compare equal.
    moments = random.Random(0)
    for _ in range(KILLS):
        kill_at(seconds * moments.uniform(0.5, 1.05), command, disk)
        assert contents(disk) == whole


def test_runs_that_are_killed_and_out_of_space_end_as_undisturbed_ones_do(disk):
    def command(output):
        flags = ["--runs=3", "--time=60fs", "--equilibrate=100fs", "--restrain=2-3=2.55"]
        return [PROGRAM, "sample", COPPER / "start.xyz", *flags, "--quiet", "-o", output]

    def runs(output):
        return {path.name: path.read_bytes() for path in (disk / output).glob("run*.xyz.gz")}

    seconds, moments = timed(command("calm"), disk), random.Random(0)
    for pages in (10, 40, 80):
        assert run_with(pages * PAGE, command("troubled"), disk).returncode == 1
    for _ in range(KILLS):
        kill_at(seconds * moments.uniform(0.05, 0.3), command("troubled"), disk)
    subprocess.check_call(command("troubled"), cwd=disk)
    assert len(runs("calm")) == 3 and runs("troubled") == runs("calm")
