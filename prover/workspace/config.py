"""A project's settings, from `prover.toml` or the `[tool.prover]` table of `pyproject.toml`."""

import os
from typing import Annotated, Literal

import msgspec

from prover import rules
from prover.workspace.errors import CannotRun
from prover.workspace.paths import shown
from prover.workspace.reading import NotText, decode, read_bytes

Level = Literal["error", "warning", "off"]
Seconds = Annotated[float, msgspec.Meta(gt=0, le=86_400)]


class Config(msgspec.Struct, forbid_unknown_fields=True):
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    severity: dict[str, Level] = {}
    timeout: Seconds = 60


def config_in(folder: str) -> Config | None:
    """The settings of the project that starts at this folder, or None if none starts here."""
    for name, keys in ("prover.toml", ()), ("pyproject.toml", ("tool", "prover")):
        if os.path.isfile(path := f"{folder}/{name}") and (config := _read(path, keys)):
            return config
    return Config() if os.path.exists(f"{folder}/.git") else None


def _read(path: str, keys: tuple[str, ...]) -> Config | None:
    try:
        text = decode(read_bytes(path))
        if not all(key in text for key in keys):  # most pyproject.toml files are none of our business
            return None
        table = msgspec.toml.decode(text)
        for key in keys:
            if not isinstance(table, dict) or key not in table:
                return None
            table = table[key]
        config = msgspec.convert(table, Config)
    except (OSError, NotText, msgspec.DecodeError, RecursionError) as error:
        fault = str(error).replace("`$.severity[...]`", '`severity`, which takes "error", "warning" or "off"')
        raise CannotRun(f"{shown(path)}: {fault.replace('`$.', '`')}") from None
    for rule in config.severity.keys() - rules.names():
        raise CannotRun(f"{shown(path)}: {rules.unknown(rule)}")
    return config
