"""Set up whatever is missing, then run the tests. Arguments go to pytest."""

import os
import sys
from pathlib import Path

if __name__ == "__main__":
    sys.path[0] = str(Path(__file__).resolve().parents[1])
    from scripts import prepare

    prepare.for_tests()
    os.chdir(prepare.ROOT)
    prepare.hand_over(prepare.PYTHON, "-m", "pytest", *sys.argv[1:])
