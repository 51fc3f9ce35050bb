"""Run a target under a limit on CPU time, and keep the first input that shows each fault."""

import signal
import time
import traceback
from hashlib import sha256
from pathlib import Path


class Hang(BaseException):
    """No handler of the checker's takes it."""


def _interrupt(*_):
    raise Hang


class Watch:
    def __init__(self, name, target, folder, scratch):
        self._name, self._target, self._folder, self._scratch = name, target, folder, scratch
        self.faults = set()
        self._runs = 0
        self._start = time.process_time()
        signal.signal(signal.SIGPROF, _interrupt)

    @property
    def spent(self):
        return time.process_time() - self._start

    def attempt(self, data, seconds):
        """The CPU time that the input took, or None if it is a find."""
        self._runs += 1
        before = self.spent
        try:
            signal.setitimer(signal.ITIMER_PROF, seconds)
            try:
                self._target.run(data, self._scratch)
            finally:
                signal.setitimer(signal.ITIMER_PROF, 0)
        except (Exception, Hang) as error:
            return self._keep(data, error)
        return self.spent - before

    def row(self):
        return f"| {self._name} | {self._runs:,} | {self.spent:.0f} s | {len(self.faults)} |"

    def _keep(self, data, error):
        last = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename != __file__][-1]
        if (fault := f"{type(error).__name__} in {Path(last.filename).stem}.{last.name}") not in self.faults:
            self.faults.add(fault)
            kept = self._folder / f"{self._name}-{sha256(data).hexdigest()[:8]}"
            kept.write_bytes(data)
            kept.with_suffix(".txt").write_text(traceback.format_exc(), "utf-8", "replace")
            print(f"{kept}: {fault}", flush=True)
