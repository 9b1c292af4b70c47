import re
import shlex
from pathlib import Path

import pytest
import typer
from scripts import sql

from newsface.cli.app import app
from newsface.pipeline import Pipeline

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "models/README.md", *sorted(ROOT.glob("docs/*.md"))]


def examples(page, language):
    text = (ROOT / "docs" / page).read_text("utf-8")
    found = re.findall(rf"^```{language}\n(.*?)^```", text, re.S | re.M)
    assert found
    return found


@pytest.fixture
def beside_the_sample(tmp_path, monkeypatch):
    (tmp_path / "sample_data").symlink_to(ROOT / "sample_data")
    monkeypatch.chdir(tmp_path)


def test_every_command_and_option_is_documented():
    headings = re.findall(r"^### .*", (ROOT / "docs/commands.md").read_text("utf-8"), re.M)
    manual = "".join(page.read_text("utf-8") for page in PAGES)
    for name, command in typer.main.get_command(app).commands.items():
        assert f"`{name}`" in "".join(headings)
        for option in command.params:
            flags = [flag for flag in (*option.opts, *option.secondary_opts) if flag[:2] == "--"]
            assert not flags or any(flag in manual for flag in flags), f"{name} {flags}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.usefixtures("beside_the_sample")
@pytest.mark.parametrize("page", ["commands.md", "../README.md"])
def test_the_command_examples_run(empty, newsface, page):
    for line in examples(page, "console")[0].splitlines():
        outcome = newsface(empty, *shlex.split(line)[2:])
        assert outcome.status == 0, outcome.err


@pytest.mark.usefixtures("beside_the_sample")
def test_the_python_example_runs(capsys):
    exec(examples("python.md", "python")[0], {})
    assert "from banners" in capsys.readouterr().out


def test_the_learners_example_runs(capsys):
    exec(examples("method.md", "python")[0], {})
    scores = [float(line) for line in capsys.readouterr().out.split()]
    assert len(scores) == 2
    assert min(scores) > 0.5


def test_the_sql_example_runs(archive):
    assert "Ilsa Drummel" in [row[1] for row in sql(archive, examples("database.md", "sql")[0])]


def test_the_recipe_example_loads(tmp_path):
    (tmp_path / "mine.toml").write_text(examples("pipelines.md", "toml")[0])
    assert Pipeline.load(tmp_path / "mine.toml").naming.candidates == "banners"
