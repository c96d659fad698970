"""A notebook is a bot."""

import importlib.util
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import arena, python, write

from dicearena._magics import plain_python

PAIRS = "def choose(view):\n    return [face for face in view.dice if view.dice.count(face) > 1]"
SERVE = "dicearena.serve(choose)"
VIEW = '{"dice":[1,3,3,5,6],"hand":"one-pair"}'


def notebook(name: str, *cells: str) -> str:
    """Write some cells of code, after a first one of text."""
    output = {"output_type": "display_data", "data": {"image/png": "A" * 100_000}, "metadata": {}}
    code = [{"cell_type": "code", "source": cell.splitlines(True), "outputs": [output]} for cell in cells]
    return write(name, json.dumps({"cells": [{"cell_type": "markdown", "source": "1 / 0"}, *code]}))


def by_hand(*cells: str) -> "subprocess.CompletedProcess[str]":
    command = [sys.executable, "-m", "dicearena._notebook", notebook("hw.ipynb", *cells)]
    return subprocess.run(command, input=VIEW, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("cell", "code"),
    [
        ("%pip install it's\n!ls (\nx = 1", "pass\npass\nx = 1"),
        ("if x:\r\n    !ls \\\r\n -l\r\ny = 1", "if x:\n    pass\n\ny = 1"),
        ("files = !ls\nhere = %pwd\nlen?\n??len", "pass\npass\npass\npass"),
        ("%time x = f()\ny = %time f()\n%time !ls\n%timeit f()", "x = f()\ny = f()\npass\npass"),
        ("#@title A\n\n%%time\nx = 1", "#@title A\n\n# time\nx = 1"),
        ("%%capture out\n!ls\nx = 1", "# capture out\npass\nx = 1"),
        ("%%bash\nls", ""),
        ("%%timeit\nf()", ""),
        ("pip install numpy", ""),
        ("  x = 1\n  y = 2", "x = 1\ny = 2"),
    ],
)
def test_what_only_ipython_reads_is_left_out(cell: str, code: str) -> None:
    assert plain_python(cell) == code


@pytest.mark.parametrize(
    "cell",
    [
        'text = """\n%d dice\n!\n%%bash\nwhy?\n"""',
        "odd = (7\n    % 2\n    != 0)",
        "odd = 7 \\\n    % 2",
        "x = 7  # why?\nx %= 2\ny = x != 1",
        "history = []",
        "history += [1]",
        "cat -= 1",
        "  # a comment\nif x:\n    y = 1",
    ],
)
def test_python_stays_as_it_is(cell: str) -> None:
    assert plain_python(cell) == cell


def test_it_plays_as_its_script_does_alone_and_in_a_class() -> None:
    cells = [
        "from __future__ import annotations\n%matplotlib inline\nimport dicearena\nprint([1, 2], flush=True)",
        "import dataclasses, pickle\n@dataclasses.dataclass\nclass A:\n    x: Later\npickle.dumps(A(1))",
        PAIRS,
        "result = dicearena.mark(choose)\ndisplay(result)\nbest = max(m.elo for m in result.mistakes)\nprint(best)",
        f'if __name__ == "__main__":\n    {SERVE}',
        "def (",
    ]
    notebook("class/ana.ipynb", *cells)
    notebook("class/bo/Dice Poker.ipynb", "import dicearena\nfrom odds import choose", SERVE)
    notebook("class/bo/.ipynb_checkpoints/Dice Poker-checkpoint.ipynb", "1 / 0", SERVE)
    write("class/bo/odds.py", PAIRS)
    write("class/cy.py", f"import dicearena\n{PAIRS}\n{SERVE}")
    marks = arena("mark", "--entries", "class", "--rules", "pointy,players=1,rounds=1")["bots"]
    assert [bot["reason"] for bot in marks] == [None] * 3
    assert len({bot["mark"] for bot in marks}) == 1


def test_an_error_names_its_cell_and_line() -> None:
    notebook("class/start.ipynb", "import dicearena", "!ls\nx = 1 / 0", SERVE)
    notebook("class/syntax.ipynb", "import dicearena", "x = 1", "%ls\n\ndef (", SERVE)
    notebook("class/view.ipynb", "import dicearena", "def choose(view):\n    return view.dice[9]", SERVE)
    tuned = "best = 1\nbest = max([1, 2], key=lambda n: dicearena.mark(choose).mark)"
    notebook("class/tuned.ipynb", "import dicearena", PAIRS, tuned, "dicearena.serve(choose if best else None)")
    marks = arena("mark", "--entries", "class", "--rules", "pointy,players=1,rounds=1")["bots"]
    bots = {bot["bot"]: json.dumps(bot["faults"]) for bot in marks}
    assert "division by zero (start.ipynb, cell 3, line 2)" in bots["start"] and "x = 1 / 0" in bots["start"]
    assert "(syntax.ipynb, cell 4, line 3)" in bots["syntax"]
    assert "list index out of range (view.ipynb, cell 3, line 2)" in bots["view"]
    assert "cell 4, line 2 is passed over: it needs a mark" in bots["tuned"]
    assert not any("_notebook.py" in faults for faults in bots.values())


def test_no_cell_runs_after_serve() -> None:
    done = by_hand("import dicearena", PAIRS, f"{SERVE}\nprint('after')", "1 / 0")
    assert (done.returncode, done.stdout, done.stderr) == (0, "[3, 3]\n", "")


def test_a_serve_that_is_never_reached_is_told_of() -> None:
    assert "none has called dicearena.serve" in by_hand(f"def main():\n    {SERVE}").stderr


# Over TCP, Jupyter releases the ports that it has chosen for a kernel, and another program may take one.
RUN_IN_JUPYTER = """
import os, sys, jupyter_client, nbclient, nbformat
os.chdir(sys.argv[1])
saved = nbformat.read(sys.argv[2], as_version=4)
kernel = jupyter_client.AsyncKernelManager(transport="ipc", ip="kernel")
nbclient.NotebookClient(saved, km=kernel, startup_timeout=600, iopub_timeout=600).execute(cleanup_kc=True)
nbformat.write(saved, sys.argv[2])
"""


def test_the_starter_runs_in_jupyter_and_gets_the_same_mark_as_a_bot(monkeypatch: pytest.MonkeyPatch) -> None:
    if not importlib.util.find_spec("nbclient"):
        pytest.skip("nbclient is not installed")
    subprocess.run([os.environ["DICEARENA_BIN"], "new", "mine", "--lang", "notebook"], check=True, capture_output=True)
    (played,) = arena("mark", "mine")["bots"]
    saved = json.loads(Path("mine/bot.ipynb").read_text())
    failing = 'def bad(view):\n    raise ValueError("<b>")\n\ndicearena.mark(bad)'
    saved["cells"].append({**saved["cells"][-1], "id": "bad", "source": failing})
    Path("mine/bot.ipynb").write_text(json.dumps(saved))
    monkeypatch.setenv("IPYTHONDIR", os.path.abspath("ipython"))
    python("-c", RUN_IN_JUPYTER, "mine", "bot.ipynb")
    cells = json.loads(Path("mine/bot.ipynb").read_text())["cells"]
    _, tried, marked, searched, served, failed = (json.dumps(cell["outputs"]) for cell in cells if "outputs" in cell)
    assert "[3, 3]" in tried
    assert "<table>" in marked and f"decide gets {round(played['mark'], 2):g} of 100" in marked
    assert "keeping (2, 3, 4, 5) wins 33.3%" in searched
    assert "This notebook is a bot" in served
    assert "ValueError: &lt;b&gt; (cell In[6], line 2)" in failed
