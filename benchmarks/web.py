"""Time every request that the pages make, over HTTP, on a large generated archive.

    python benchmarks/web.py FILE [--hours 10000] [--rounds 40]

The archive is generated if FILE does not exist. Requests go one at a time to a server in this
process, each with arguments of its own. CPU time counts both ends, and unlike the time on the
clock it does not depend on what else the machine is doing.
"""

import argparse
import json
import threading
import time
from collections import defaultdict
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import numpy as np
from big_archive import WHOLE_EVERY, build, word

from newsface import Archive
from newsface.web.server import Server

TARGET = 100  # milliseconds, at the 95th percentile
COMMONEST, RAREST = 100, 20_000  # ranks of the words searched for; above come "the" and its kind


class Visitor:
    def __init__(self, url, seed):
        self.connection = HTTPConnection(urlsplit(url).netloc)
        self.random = np.random.default_rng(seed)
        self.times = defaultdict(list)
        self.archive = self.ask("Every page", "archive")
        self.named = self.ask("People", "people")["total"]

    def ask(self, label, path, body=None, **parameters):
        address = f"/api/{path}?{urlencode(parameters, doseq=True)}"
        sent = ("GET", address) if body is None else ("POST", address, json.dumps(body))
        began = time.perf_counter(), time.process_time()
        self.connection.request(*sent, headers={"Content-Type": "application/json"})
        response = self.connection.getresponse()
        content = response.read()
        self.times[label].append((time.perf_counter() - began[0], time.process_time() - began[1]))
        if response.status >= 400:
            raise SystemExit(f"{address}: {response.status} {content.decode()}")
        return json.loads(content) if "json" in response.getheader("Content-Type") else content

    def rank(self, first, last):
        """As often among the first tenth as among the rest, and so on down."""
        return int(np.exp(self.random.uniform(np.log(first), np.log(last))))

    def word(self):
        return word(self.rank(COMMONEST, RAREST))

    def person(self):
        """Anchors, who are the most work, come up about one time in five."""
        offset = self.rank(1, self.named) - 1
        return self.ask("People", "people", offset=offset)["items"][0]

    def period(self):
        year = int(self.random.integers(2016, 2026))
        return {
            "channel": self.random.choice(self.archive["channels"]),
            "since": year,
            "until": year,
        }

    def catalogue(self):
        self.ask("Every page", "archive")
        self.ask("Programmes", "programmes", offset=self.rank(1, 1000))
        self.ask("Programmes", "programmes", words="tonight", **self.period())

    def watch(self):
        count = self.archive["programmes"]
        self.ask("Watch: timeline", f"programmes/{self.random.integers(count) + 1}")
        whole = self.random.choice(range(1, count + 1, WHOLE_EVERY))
        programme = self.ask("Watch: timeline", f"programmes/{whole}")
        seen = self.random.choice([a for a in programme["appearances"] if a["track"] is not None])
        start = seen["start"]
        self.ask("Watch: boxes", f"programmes/{whole}/boxes", start=start, end=start + 30)
        self.ask("Thumbnail", f"appearances/{seen['id']}/face")
        self.ask("Playing a soundbite", f"programmes/{whole}/excerpt", part=seen["id"])
        self.ask("Playing a soundbite", f"programmes/{whole}/playback")
        made = self.ask("Correct, undo", "corrections", {"kind": "confirm", "target": seen["id"]})
        self.ask("Correct, undo", f"corrections/{made['id']}/undo", {})

    def search(self):
        name = self.person()["name"]
        searches = {
            "name": {"name": self.random.choice([name, name.split()[-1]])},
            "said": {
                "said": self.random.choice(["{}", "{} OR {}", '"{} {}"']).format(
                    self.word(), self.word()
                )
            },
            "about": {"about": self.word()},
            "name and said": {"name": self.person()["name"], "said": self.word()},
            "with": {"with": self.person()["name"]},
            "channel, dates or role": self.random.choice([{}, self.period(), {"role": "reporter"}]),
        }
        for label, filters in searches.items():
            page = self.ask(f"Search by {label}", "search", **filters)
            if page["next"]:
                self.ask(f"Search by {label}", "search", after=page["next"], **filters)
            self.ask(f"Chart by {label}", "chart", **filters)
            if filters.keys() & {"name", "said", "about"}:
                self.ask("Doubtful matches", "search", certainty="doubtful", limit=5, **filters)
        self.ask("Names as one types", "people", name=name[: self.rank(3, 8)], limit=8)
        self.ask("Did you mean", "suggestions", name=name[:-1] + "x")

    def people(self):
        self.ask("People", "people", order="name", offset=self.rank(1, 2000))
        person = self.person()["id"]
        self.ask("Person", f"people/{person}")
        self.ask("Person: chart, soundbites", "chart", person=person)
        self.ask("Person: chart, soundbites", "search", person=person, limit=6)

    def review(self):
        first = self.ask("Review", "review")["question"]
        self.ask("Review", "review", after=first["place"])
        self.ask("Review", "review", programme=self.random.integers(self.archive["programmes"]) + 1)
        self.ask("Corrections", "corrections")
        self.ask("Corrections", "job")

    def visit_every_page(self):
        for page in (self.catalogue, self.watch, self.search, self.people, self.review):
            page()


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("file", type=Path)
    parser.add_argument("--hours", type=int, default=10_000)
    parser.add_argument("--rounds", type=int, default=40)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    if not arguments.file.exists():
        build(arguments.file, arguments.hours)
    server = Server(Archive(arguments.file), "127.0.0.1", 0)
    threading.Thread(target=server.run, daemon=True).start()
    visitor = Visitor(server.url, arguments.seed)
    visitor.visit_every_page()  # the first loads modules, and is not counted
    visitor.times.clear()
    for _ in range(arguments.rounds):
        visitor.visit_every_page()
    server.stop()

    print(
        f"{visitor.archive['seconds'] / 3600:,.0f} hours, {visitor.named:,} people. Milliseconds:"
    )
    print("| request | count | median | 95th percentile | slowest | CPU, 95th percentile |")
    print("|---|--:|--:|--:|--:|--:|")
    over = []
    for label, times in sorted(visitor.times.items()):
        wall, cpu = np.array(times).T * 1000
        figures = *np.percentile(wall, (50, 95, 100)), np.percentile(cpu, 95)
        print(f"| {label} | {len(times)} | " + " | ".join(f"{ms:.0f}" for ms in figures) + " |")
        over += [label] * bool(figures[1] > TARGET)
    raise SystemExit(f"Over {TARGET} ms: {'; '.join(over)}." if over else 0)


if __name__ == "__main__":
    main()
