"""Search by example: mean average precision, the paper's Figure 2 and Table 1, and speed.

    python benchmarks/search.py DATA [--plot FILE] [--large]

A query is 5 pictures of one class and 5 of others, drawn at random and left out of the ranking.
Comparing the speed of regions needs scikit-image.
"""

import argparse
import csv
import gzip
import os
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import numpy as np
from timing import NEWSFACE, cost_of

from newsface import Archive
from newsface.mil.packed import PackedBags
from newsface.search import folders
from newsface.search.index import SHARD, Index, Shard
from newsface.search.pictures import read_picture
from newsface.search.ranking import ON_REGIONS, by_regions
from newsface.search.regions import find_regions
from newsface.verbs.similar import METHODS

QUERIES = 10  # for each class
RECALLS = np.linspace(0.05, 1, 20)


def queries(classes, liked=5, unliked=5):
    random = np.random.default_rng(0)
    for wanted in np.unique(classes).repeat(QUERIES):
        inside, outside = np.flatnonzero(classes == wanted), np.flatnonzero(classes != wanted)
        yield wanted, random.choice(inside, liked, False), random.choice(outside, unliked, False)


def judge(title, rank, classes, *counts):
    """Print a line, and give precision at each of RECALLS."""
    averages, curves, seconds = [], [], []
    for wanted, like, unlike in queries(classes, *counts):
        hits = classes[rank(like, unlike, len(classes))] == wanted
        precision = (hits.cumsum() / np.arange(1, len(hits) + 1))[hits]
        averages.append(precision.mean())
        curves.append(precision[np.ceil(RECALLS * len(precision)).astype(int) - 1])
        if len(seconds) < 2 * QUERIES:
            seconds.append(timed(rank, like, unlike, 20))
    print(f"  {title:28} {np.mean(averages):.3f} {1000 * np.median(seconds):8.1f} ms", flush=True)
    return np.mean(curves, axis=0)


def timed(work, *arguments, **options):
    began = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - began


def on_pictures(folder):
    print("corel1000, through Archive.similar: mean average precision, and one query")
    classes, curves = np.arange(1000) // 100, {}
    for method in METHODS:

        def rank(like, unlike, top, method=method):
            examples = ([folder / f"{n}.jpg" for n in each] for each in (like, unlike))
            rows = Archive().similar(*examples, folder=folder, top=top, method=method)
            return [int(Path(row["path"]).stem) for row in rows]

        if (first := timed(rank, [0], [], 1)) > 2:
            print(f"  indexing for {method}: {first:.0f} s")
        curves[method] = judge(method, rank, classes)
        if method in ("auto", "contrast"):
            judge(f"{method}, one liked alone", rank, classes, 1, 0)
    command = cost_of(*NEWSFACE, "similar", "--like", folder / "0.jpg", "--in", folder)
    print(f"  the whole command: {command.wall:.2f} s")
    return curves


def on_regions(path):
    print("corel2000_regions: mean average precision, and one query")
    regions, labels = defaultdict(list), {}
    with gzip.open(path, "rt") as file:
        for bag, label, *numbers in list(csv.reader(file))[1:]:
            regions[bag].append(numbers)
            labels[bag] = int(label)
    bags, classes, curves = PackedBags.of(regions.values()), np.array([*labels.values()]), {}
    for method in ON_REGIONS:

        def rank(like, unlike, top, method=method):
            liked, unliked = (np.isin(np.arange(len(bags)), each) for each in (like, unlike))
            order = np.argsort(-by_regions(method, bags, liked, unliked).scores)
            return order[~(liked | unliked)[order]][:top]

        curves[method] = judge(method, rank, classes)
    return curves


def segmenting(folder):
    from skimage import graph, segmentation

    def theirs(picture):
        labels = segmentation.slic(picture, n_segments=400, compactness=30, start_label=1)
        graph.cut_normalized(labels, graph.rag_mean_color(picture, labels, mode="similarity"))

    pictures = [read_picture(folder / f"{n}.jpg") for n in range(50, 1000, 100)]
    ours, other = (np.mean([timed(way, p) for p in pictures]) for way in (find_regions, theirs))
    print(f"regions: {1000 * ours:.1f} ms; scikit-image: {other:.2f} s; {other / ours:.0f} times")


def on_a_large_folder(source, scratch, size=100_000):
    """Its index is the small one's, repeated: indexing would take an hour."""
    (folder := scratch / "large").mkdir()
    (folder / "0.jpg").write_bytes((source / "0.jpg").read_bytes())
    small = {path.name: path for path in scratch.glob("pictures/*/search-*")}
    for method in ("auto", "naive"):
        Archive().similar(folder / "0.jpg", folder=folder, method=method)
    for number in range(1, size):
        (folder / f"{number}.jpg").touch()
    keys = folders.picture_keys(folder, print)
    for place in set(scratch.glob("pictures/*/search-*")) - set(small.values()):
        entries = [
            each for path in small[place.name].iterdir() for _, each in Shard(path).entries()
        ]
        repeated = [(key, entries[number % len(entries)]) for number, key in enumerate(keys)]
        index = Index(place)
        for first in range(0, size, SHARD):
            index.add(repeated[first : first + SHARD])
    like, unlike = ([folder / f"{n}.jpg" for n in each] for each in (range(5), range(5, 10)))
    for method in METHODS:
        runs = [timed(Archive().similar, like, unlike, folder=folder, method=method) for _ in "abc"]
        print(f"  {size:,} pictures, {method}: {np.median(runs):.2f} s")


def draw(panels, path):
    from matplotlib.figure import Figure

    figure = Figure(figsize=(10, 4), layout="constrained")
    for axes, (title, curves) in zip(figure.subplots(1, 2), panels.items(), strict=True):
        for method, curve in curves.items():
            axes.plot(RECALLS, curve, color=f"C{METHODS.index(method)}", label=method)
        axes.set(title=title, xlabel="recall", ylabel="precision", ylim=(0, 1.02))
        axes.grid(alpha=0.3)
    figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside right", frameon=False)
    figure.savefig(path, dpi=100)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--plot", type=Path)
    parser.add_argument("--large", action="store_true", help="time 100,000 pictures too")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        Archive().models(Path(scratch, "fetched"))
        os.environ.update(NEWSFACE_CACHE=scratch, NEWSFACE_MODELS=str(Path(scratch, "fetched")))
        panels = {
            "Corel-1000, our regions": on_pictures(args.data / "corel1000"),
            "Corel-2000, published regions": on_regions(args.data / "mil/corel2000_regions.csv.gz"),
        }
        if args.large:
            on_a_large_folder(args.data / "corel1000", Path(scratch))
    segmenting(args.data / "corel1000")
    if args.plot:
        draw(panels, args.plot)


if __name__ == "__main__":
    main()
