import subprocess
import sys

import soundfile


def test_the_demo_plays_a_whole_game_into_a_file(tmp_path):
    path = tmp_path / "demo.wav"
    done = subprocess.run(
        [sys.executable, "-m", "narrator", "demo", "--wav", path], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert "Good wins" in done.stdout.splitlines()[-1]
    assert "heard: alice always" not in done.stdout
    assert soundfile.info(path).duration > 60
