import pytest

from newsface import NewsfaceError
from newsface.captions.reading import read_cues
from newsface.records import Cue

TTML = "http://www.w3.org/ns/ttml"


def cues(folder, body, settings="", head="", namespace=TTML, before=""):
    spaces = (
        f'xmlns="{namespace}" xmlns:ttp="{namespace}#parameter" xmlns:ttm="{namespace}#metadata"'
    )
    text = f"<tt {spaces} {settings}><head>{head}</head><body>{body}</body></tt>"
    (folder / "a.dfxp").write_text(
        f'<?xml version="1.0" encoding="UTF-8"?>\n{before}{text}', "utf-8"
    )
    return list(read_cues(folder / "a.dfxp"))


@pytest.mark.parametrize("namespace", [TTML, "http://www.w3.org/2006/10/ttaf1"])
def test_lines_and_spans_make_one_cue(tmp_path, namespace):
    body = (
        '<div><p begin="1s" end="3s">Good\n  <span>even</span>ing,<br/>Renée&nbsp;& all</p></div>'
    )
    assert cues(tmp_path, body, namespace=namespace) == [Cue(1, 3, "Good evening, Renée & all")]


@pytest.mark.parametrize(
    ("begin", "settings", "seconds"),
    [
        ("00:01:02.5", "", 62.5),
        ("0:01:02,500", "", 62.5),
        ("01:02.5", "", 62.5),
        ("62.5", "", 62.5),
        ("625000000t", 'ttp:tickRate="10000000"', 62.5),
        ("00:01:02:05", 'ttp:frameRate="25"', 62.2),
        ("00:01:02.5", 'ttp:timeBase="clock"', 62.5),
        ("00:10:00:00", 'ttp:timeBase="smpte" ttp:frameRateMultiplier="1000 1001"', 600.6),
    ],
)
def test_ways_to_write_a_time(tmp_path, begin, settings, seconds):
    [cue] = cues(tmp_path, f'<div><p begin="{begin}" dur="2s">Hello</p></div>', settings)
    assert (cue.start, cue.end) == pytest.approx((seconds, seconds + 2))


def test_times_count_from_the_parent_and_may_be_on_spans(tmp_path):
    spans = '<span begin="1s" end="2s">One</span> <span begin="2s" end="4s">two</span>'
    assert cues(tmp_path, f'<div begin="10s"><p>{spans}</p></div>') == [Cue(11, 14, "One two")]


def test_agents_are_speakers(tmp_path):
    agent = '<ttm:agent xml:id="a"><ttm:name>Ilsa Drummel</ttm:name></ttm:agent>'
    body = '<div><p begin="1s" end="2s" ttm:agent="a">Hello</p></div>'
    assert cues(tmp_path, body, head=agent) == [Cue(1, 2, "Hello", "Ilsa Drummel")]


@pytest.mark.parametrize(
    ("body", "before", "message"),
    [
        ('<div><p begin="soon">Hello</p></div>', "", "'soon' is not a time"),
        ("<div><p>Hello</div>", "", "XML is damaged"),
        ("<div><p>Hello</p><p>again</p></div>", "", "no timed cues"),
        ("<div><p>&a;</p></div>", '<!DOCTYPE tt [<!ENTITY a "b">]>', "entities"),
    ],
)
def test_faults_are_explained(tmp_path, body, before, message):
    with pytest.raises(NewsfaceError, match=message):
        cues(tmp_path, body, before=before)
