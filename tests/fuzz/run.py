"""Fuzz the readers: `python tests/fuzz/run.py FOLDER [TARGET...] [--seconds N] [--floods]`.

Each target's corpus grows in FOLDER from run to run, and the first input that shows each fault is left beside it.
"""

import argparse
import gc
import os
import random
import subprocess
import sys
import tempfile
from contextlib import nullcontext
from itertools import chain, islice, repeat
from pathlib import Path

import floods
from edits import Editor
from watch import Watch

sys.path.append(str(Path(__file__).parents[1] / "support"))

MOST_SEEDS = 400
HANG_SECONDS = 4  # of CPU time for one input. Counting coverage about triples the time
FLOOD_SIZE = 25_000
NOTICEABLE_SECONDS = 0.03


def explore(watch, seeds, corpus, seconds):
    """Let libFuzzer keep each edit that reaches new code."""
    import atheris
    from seeds import LONGEST, words

    def run(data):
        watch.attempt(data, HANG_SECONDS)
        if watch.spent > seconds:  # libFuzzer itself can only stop by the clock
            finish(watch)

    def mutate(data, longest, seed):
        rng = random.Random(seed)
        return atheris.Mutate(data, longest) if rng.random() < 0.2 else editor.edit(data, rng)[:longest]

    editor = Editor(seeds, words())
    options = [f"-max_len={LONGEST}", "-len_control=0", "-timeout=120", f"-artifact_prefix={corpus}-"]
    atheris.Setup([sys.argv[0], str(corpus), *options], run, custom_mutator=mutate)
    atheris.Fuzz()


def flood(watch, seeds, places, seconds):
    """Whatever takes noticeable time is tried at four times the size, and may then take eight times as long."""
    rng = random.Random()
    for each in chain(floods.listed(places), (floods.drawn(rng.choice(seeds), rng) for _ in repeat(None))):
        if (taken := watch.attempt(floods.filled(each, FLOOD_SIZE), HANG_SECONDS) or 0) > NOTICEABLE_SECONDS:
            watch.attempt(floods.filled(each, 4 * FLOOD_SIZE), 8 * taken + 0.2)
        if watch.spent > seconds:
            finish(watch)


def finish(watch):
    print(watch.row(), flush=True)
    os._exit(bool(watch.faults))


def fuzz(name, arguments):
    if not arguments.floods:
        import atheris

    with nullcontext() if arguments.floods else atheris.instrument_imports(include=["prover"]):
        from targets import TARGETS

        target, corpus, scratch = TARGETS[name], arguments.folder / name, Path(os.environ["PROVER_CACHE_DIR"])
        seeds = [path.read_bytes() for path in sorted(corpus.glob("seed-*"))]
        for seed in seeds[:40]:  # or the time for imports would count as a hang
            target.run(seed, scratch)
        gc.freeze()  # a collection over all that is imported would show as growth
        watch = Watch(name, target, arguments.folder, scratch)
        if arguments.floods:
            flood(watch, seeds, target.flooded, arguments.seconds)
        explore(watch, seeds, corpus, arguments.seconds)


def passes(name, target, arguments):
    """Each target has a process of its own, since libFuzzer starts only once."""
    if not (corpus := arguments.folder / name).exists():
        corpus.mkdir(parents=True)
        for number, seed in enumerate(islice(target.seeds(), MOST_SEEDS)):
            (corpus / f"seed-{number}").write_bytes(seed)
    with tempfile.TemporaryDirectory() as scratch, corpus.with_suffix(".log").open("w") as log:
        command = [sys.executable, *sys.argv, f"--child={name}"]
        if code := subprocess.run(command, stderr=log, env={**os.environ, "PROVER_CACHE_DIR": scratch}).returncode:
            print(f"{name} failed: see {log.name}", flush=True)
    return code == 0


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("targets", nargs="*")
    parser.add_argument("--seconds", type=float, default=60, help="of CPU time, for each target")
    parser.add_argument("--floods", action="store_true", help="look for time that grows faster than the input")
    parser.add_argument("--child", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.child:
        fuzz(arguments.child, arguments)

    from targets import TARGETS

    print("| target | inputs | CPU time | faults |\n|---|---|---|---|", flush=True)
    failures = [name for name in arguments.targets or TARGETS if not passes(name, TARGETS[name], arguments)]
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main())
