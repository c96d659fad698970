from xml.etree import ElementTree

from conftest import PROJECT, python


def test_the_example_learns_saves_a_bot_and_plots() -> None:
    *points, _ = python(str(PROJECT / "examples/learn.py"), "--steps", "1e6", "--points", "2").stdout.splitlines()
    early, late = (float(line.split()[-2]) for line in points)
    assert early < late - 20 and late > -100  # random play has -718
    assert len(ElementTree.parse("learned.svg").findall("{*}circle")) == 2
