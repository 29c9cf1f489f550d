import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_the_wheel_holds_the_whole_package_and_hosts_a_game_elsewhere(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True
    )
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path)
        packed = set(wheel.namelist())
    source = [path for path in (ROOT / "narrator").rglob("*") if path.is_file() and path.suffix != ".pyc"]
    assert {path.relative_to(ROOT).as_posix() for path in source} <= packed

    played = subprocess.run(
        [sys.executable, "-m", "narrator", "--text", "--json", "--players", "5"],
        input="start the night\n" + "team rejected\n" * 5,
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(tmp_path)},
        capture_output=True,
        text=True,
        check=True,
    )
    assert json.loads(played.stdout.splitlines()[-1])["state"]["reason"] == "five_rejections"
