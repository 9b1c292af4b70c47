"""Generate a large archive of invented news, to time what reads it.

    python benchmarks/big_archive.py FILE [--hours 10000]

Every programme has its stories, soundbites, appearances, names and full-text indexes. One in a
hundred also has face tracks, bags and rankings, which are only ever read by programme. There are
no recordings, cues or embeddings, so `train` and `label` cannot run on it.
"""

import argparse
import hashlib
import json
import sqlite3
from contextlib import closing
from datetime import date, timedelta
from functools import cache
from io import BytesIO
from itertools import count, product
from pathlib import Path

import numpy as np

from newsface.pipeline import Pipeline
from newsface.store.database import Database
from newsface.store.schema import SEARCHED

# For each hour.
STORIES, SOUNDBITES, SILENT_APPEARANCES, WORDS = 18, 200, 140, 9000
SPEAKERS, SILENT_FACES = 50, 80
PARTS = (1, 1, 2, 3)  # appearances in a soundbite
LENGTHS = (0.5,) * 4 + (1,) * 5 + (3,)  # hours
CHANNELS, SHOWS, REPORTERS = 5, 14, 400
GUESTS_AN_HOUR = 40  # who might appear: a few very often, and most once or never
WHOLE_EVERY = 100
FIRST_DAY, DAYS = date(2016, 1, 1), 3652
SYLLABLES = ["".join(pair) for pair in product("bdfgklmnprtvz", "aiou")]


@cache
def word(rank):
    """The vocabulary, commonest first. Its frequencies follow Zipf's law, as English does."""
    rank, text = rank + 8 * len(SYLLABLES), "k"
    while rank:
        rank, digit = divmod(rank, len(SYLLABLES))
        text = SYLLABLES[digit] + text
    return text


@cache
def name(person):
    return f"{word(person * 7919 % 1499).title()} {word(person * 104_729 % 30_011).title()}"


@cache
def vocabulary():
    return np.array([word(rank) for rank in range(50_000)], object)


def zipf(random, among, size):
    """Ranks from zero, with chances that fall as one over the rank."""
    return np.exp(random.uniform(0, np.log(among + 1), size)).astype(int) - 1


def build(path, hours=10_000, seed=0):
    with Database(path).writing():
        pass
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        run = connection.execute
        run("PRAGMA journal_mode = OFF")
        run("PRAGMA cache_size = -500000")
        run("BEGIN")
        indexing = "SELECT name, sql FROM sqlite_master WHERE name LIKE '%_search_insert'"
        triggers = run(indexing).fetchall()
        for trigger, _ in triggers:
            run(f"DROP TRIGGER {trigger}")
        writer = Writer(connection, np.random.default_rng(seed), hours)
        writer.add_people()
        days = np.sort(writer.random.integers(0, DAYS, hours))
        for programme, day in enumerate(days.tolist(), 1):
            writer.add_programme(programme, day)
        for table in SEARCHED:
            run(f"INSERT INTO {table}_search({table}_search) VALUES ('rebuild')")
        for _, statement in triggers:
            run(statement)
        run("COMMIT")
        run("PRAGMA journal_mode = WAL")
    return path


class Writer:
    def __init__(self, connection, random, hours):
        self.connection, self.random = connection, random
        self.guests = GUESTS_AN_HOUR * hours
        self.stories, self.soundbites = count(1), count(1)
        self.settings = json.dumps(Pipeline.load("default").to_dict())

    def insert(self, table, rows):
        if rows:
            columns = ", ".join(f'"{column}"' for column in rows[0])
            marks = ", ".join("?" * len(rows[0]))
            statement = f"INSERT INTO {table} ({columns}) VALUES ({marks})"
            self.connection.executemany(statement, [tuple(row.values()) for row in rows])

    def add_people(self):
        """Each has one spelling, with the same id."""
        names = {p: name(p) for p in range(1, SHOWS + REPORTERS + self.guests + 1)}
        for table in ("people", "spellings"):
            self.insert(table, [{"id": key, "name": text} for key, text in names.items()])
        self.insert("known_as", [{"spelling_id": p, "scope": "", "person_id": p} for p in names])
        words = [
            {"word": part, "spelling_id": key}
            for key, text in names.items()
            for part in set(text.lower().split())
        ]
        self.insert("spelling_words", words)

    def add_programme(self, programme, day):
        hours, show = self.random.choice(LENGTHS), int(self.random.integers(SHOWS))
        row = {
            "id": programme,
            "content_hash": hashlib.sha256(str(programme).encode()).hexdigest(),
            "video": f"news-{programme:05}.mp4",
            "media_path": f"recordings/news-{programme:05}.mp4",
            "channel": f"{word(show % CHANNELS).upper()} TV",
            "show": f"{word(show + 100).title()} Tonight",
            "date": (FIRST_DAY + timedelta(day)).isoformat(),
            "ingested": "2026-01-01T00:00:00+00:00",
            "pipeline": "default",
            "settings": self.settings,
            "cues": '["picture", "sound", "captions"]',
            "notes": "[]",
            "duration": 3600 * hours,
            "news_seconds": 3600 * hours,
            "aspect": 16 / 9,
        }
        self.insert("programmes", [row])
        appearances = self.add_appearances(programme, hours)
        candidates = self.add_names(programme, show, appearances)
        if programme % WHOLE_EVERY == 1:
            self.add_tracks_and_bags(programme, appearances, candidates)

    def add_appearances(self, programme, hours):
        random, duration = self.random, 3600 * hours
        stories = [{"id": next(self.stories), "text": []} for _ in range(int(STORIES * hours))]
        soundbites = [
            {"id": next(self.soundbites), "text": []} for _ in range(int(SOUNDBITES * hours))
        ]
        owners = np.repeat(np.arange(len(soundbites)), random.choice(PARTS, len(soundbites)))
        edges = np.cumsum([0, *random.gamma(3, size=len(owners))])
        edges *= duration / edges[-1]
        words = vocabulary()[zipf(random, len(vocabulary()), int(WORDS * hours))].tolist()
        cuts = (edges * len(words) / duration).astype(int).tolist()
        # The anchor has a third of the turns, and everyone else keeps to about one story.
        nearby = np.linspace(1, SPEAKERS * hours - 3, len(soundbites)).astype(int)
        speakers = (nearby + random.integers(0, 3, len(nearby))) * (
            random.random(len(nearby)) > 0.33
        )
        seen, edges = (random.random(len(owners)) < 0.6).tolist(), edges.tolist()
        rows = []
        for part, owner in enumerate(owners.tolist()):
            text = " ".join(words[cuts[part] : cuts[part + 1]])
            story = stories[int(edges[part] / duration * len(stories))]
            story["text"].append(text)
            soundbites[owner]["text"].append(text)
            said = int(speakers[owner]), story["id"], soundbites[owner]["id"], seen[part], text
            rows.append((edges[part], edges[part + 1], *said))
        for extra, part in enumerate(
            random.integers(0, len(rows), int(SILENT_APPEARANCES * hours))
        ):
            start, end, _, story, *_ = rows[part]
            rows.append(
                (
                    start,
                    end,
                    int(SPEAKERS * hours + extra % (SILENT_FACES * hours)),
                    story,
                    None,
                    True,
                    "",
                )
            )
        for number, story in enumerate(stories):
            start, end = (duration * edge / len(stories) for edge in (number, number + 1))
            story.update(number=number + 1, start=start, end=end)
        for table, spoken in (("stories", stories), ("soundbites", soundbites)):
            self.insert(
                table,
                [r | {"programme_id": programme, "text": " ".join(r["text"])} for r in spoken],
            )
        verdicts = {speaker: n for n, speaker in enumerate(sorted({row[2] for row in rows}))}
        appearances = [
            {
                "programme_id": programme,
                "number": number,
                **dict.fromkeys(("speaker", "bag", "verdict"), verdicts[speaker]),
                "story_id": story,
                "soundbite_id": soundbite,
                "track": number if face else None,
                "start": start,
                "end": end,
                "speaking": soundbite is not None,
                **dict.fromkeys(("x", "y", "width", "height"), 0.3 if face else None),
                "role": role_of(verdicts[speaker]) if soundbite else None,
                "text": text,
            }
            for number, (start, end, speaker, story, soundbite, face, text) in enumerate(
                sorted(rows, key=lambda row: row[0])
            )
        ]
        self.insert("appearances", appearances)
        return appearances

    def add_names(self, programme, show, appearances):
        """Two thirds of the speakers are named. Every face has two candidates."""
        seconds, roles = {}, {}
        for row in appearances:
            own, length = seconds.setdefault(row["verdict"], [0.0] * 3), row["end"] - row["start"]
            own[2 if row["track"] is None else 0] += length
            own[1] += length * (row["speaking"] and row["track"] is not None)
            roles[row["verdict"]] = row["role"]
        guests = (
            SHOWS + REPORTERS + 1 + zipf(self.random, self.guests, (len(seconds), 2))
        ).tolist()
        verdicts, guesses, candidates = [], [], []
        for number, chance in enumerate(self.random.random(len(seconds)).tolist()):
            role, (first, second) = roles[number], guests[number]
            first = {"anchor": show + 1, "reporter": SHOWS + 1 + first % REPORTERS}.get(role, first)
            named = role == "anchor" or (role is not None and chance > 1 / 3)
            probability = 0.8 + chance / 6 if named else chance * (2 if role else 0.08)
            on_screen, on_camera, off_camera = seconds[number]
            verdicts.append(
                {
                    "programme_id": programme,
                    "number": number,
                    "person_id": first if named else None,
                    "name": name(first) if named else None,
                    "role": role,
                    "role_line": f"{word(first % 300).title()} Council"
                    if chance > 0.6 and named
                    else None,
                    **dict.fromkeys(("confirmed", "reviewed", "linked"), False),
                    "on_screen": on_screen,
                    "speaking_on_camera": on_camera,
                    "speaking_off_camera": off_camera,
                    "priority": (1 - probability) * np.log(2 + on_camera) if role else None,
                }
            )
            pair = (first, probability), (second, min(probability, 1 - probability) / 2)
            candidates.append({"accepted": named, "guesses": [guess(*each) for each in pair]})
            guesses += [
                {
                    "programme_id": programme,
                    "verdict": number,
                    "rank": rank,
                    "spelling_id": person,
                    "probability": round(share, 4),
                    "evidence": EVIDENCE_JSON,
                }
                for rank, (person, share) in enumerate(pair, 1)
            ]
        self.insert("verdicts", verdicts)
        self.insert("guesses", guesses)
        return candidates

    def add_tracks_and_bags(self, programme, appearances, candidates):
        tracks, members = [], [[] for _ in candidates]
        for row in appearances:
            members[row["verdict"]].append(row["number"])
            if row["track"] is not None:
                times = np.arange(row["start"], row["end"], 0.1)
                tracks.append(
                    {key: row[key] for key in ("programme_id", "number", "start", "end")}
                    | {
                        "thumbnail": self.random.bytes(3500),
                        "times": npy(times),
                        "boxes": npy(np.full((len(times), 4), 0.3, np.float32)),
                        "lips": npy(np.zeros((len(times), 9), np.float16)),
                    }
                )
        self.insert("tracks", tracks)
        for number, ranking in enumerate(candidates):
            key, guesses = {"programme_id": programme, "number": number}, ranking["guesses"]
            names = [{"name": g["name"], "features": {}, "evidence": EVIDENCE} for g in guesses]
            bag = {"appearances": members[number], "rivals": [], "candidates": names, "bannered": 0}
            self.insert("bags", [key | {column: json.dumps(bag[column]) for column in bag}])
            self.insert("rankings", [key | ranking | {"guesses": json.dumps(guesses)}])


SENTENCE = " ".join(map(word, range(14)))
EVIDENCE = [{"source": "caption", "time": 12.5, "text": SENTENCE, "reason": "named just before"}]
EVIDENCE_JSON = json.dumps(EVIDENCE)


def guess(person, probability):
    return {"name": name(person), "probability": probability, "evidence": EVIDENCE}


def role_of(speaker):
    return "anchor" if speaker == 0 else "reporter" if speaker % 6 == 1 else "subject"


def npy(array):
    np.save(buffer := BytesIO(), array)
    return buffer.getvalue()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("file", type=Path)
    parser.add_argument("--hours", type=int, default=10_000)
    arguments = parser.parse_args()
    if arguments.file.exists():
        raise SystemExit(f"{arguments.file} exists. Name a new file.")
    build(arguments.file, arguments.hours)
