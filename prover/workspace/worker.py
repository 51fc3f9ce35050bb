"""A worker process: it takes batches of tasks on its input, and says what it is doing on its output.

Its watchdog is a thread in C, so it ends the process even inside a library call, and even if the parent is gone.
"""

import faulthandler
import gc
import os
import pickle
import sys
import time
from contextlib import suppress
from typing import BinaryIO

from msgspec.structs import replace

from prover.workspace import YOUNG_OBJECTS
from prover.workspace.pipeline import check_file
from prover.workspace.project import Project
from prover.workspace.records import READING_SECONDS, FileReport, Task

MAX_MEMORY = 4 * 2**30

Message = int | FileReport | None  # a step has begun; a file is done; no step is under way


class Watchdog:
    """Ends the process once its time is up."""

    def __init__(self) -> None:
        self._deadline = 0.0

    def allow(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        if abs(deadline - self._deadline) > seconds / 100:  # setting it starts a thread, which outlasts most steps
            faulthandler.dump_traceback_later(seconds, exit=True)
            self._deadline = deadline

    def rest(self) -> None:
        faulthandler.cancel_dump_traceback_later()
        self._deadline = 0.0


def serve(requests: BinaryIO, replies: BinaryIO) -> None:
    projects: dict[bytes, Project] = {}  # kept from batch to batch, so that a run lists each project's files once
    watchdog = Watchdog()
    with suppress(EOFError, BrokenPipeError):
        while True:
            batch: list[Task] = pickle.load(requests)
            projects = {task.project.token: projects.get(task.project.token, task.project) for task in batch}
            for task in batch:
                _perform(replace(task, project=projects[task.project.token]), replies, watchdog)
            watchdog.rest()


def _perform(task: Task, replies: BinaryIO, watchdog: Watchdog) -> None:
    def send(message: Message) -> None:
        replies.write(pickle.dumps(message))
        replies.flush()

    def announce(step: int | None) -> None:
        send(step)
        watchdog.allow(READING_SECONDS if step is None else task.timeout)

    watchdog.allow(READING_SECONDS)
    send(check_file(task, announce))


def _cap_memory() -> None:
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # the cap is lower already
            resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY, MAX_MEMORY))


if __name__ == "__main__":
    _cap_memory()
    gc.set_threshold(YOUNG_OBJECTS)
    private_output = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a library prints must not reach the parent as a message
    serve(sys.stdin.buffer, private_output)
    os._exit(0)
