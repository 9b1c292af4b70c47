import json
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[1]
RUN_FROM = """
import sys
sys.meta_path[:] = [finder for finder in sys.meta_path if "editable" not in repr(finder).lower()]
sys.path.insert(0, sys.argv.pop(1))
from newsface.cli import main
from newsface.shipped import shipped
assert shipped("models").is_relative_to(sys.path[0])
main()
"""


def test_the_demo_runs_from_a_wheel_outside_the_checkout(tmp_path):
    unwanted = shutil.ignore_patterns(".*", "build", "*.egg-info", "__pycache__")
    source = shutil.copytree(ROOT, tmp_path / "source", ignore=unwanted)
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path]
    subprocess.run(build, cwd=source, capture_output=True, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
        packed = set(wheel.namelist())
    code = (path for path in (source / "newsface").rglob("*") if path.is_file())
    assert {path.relative_to(source).as_posix() for path in code} <= packed
    demo = [sys.executable, "-P", "-c", RUN_FROM, tmp_path / "site", "demo", "--format", "json"]
    done = subprocess.run(demo, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "Tobin Ashgrove" in {row["name"] for row in json.loads(done.stdout)}
