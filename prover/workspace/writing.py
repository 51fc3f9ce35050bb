"""Writing a file that others may be reading."""

import os


def replace_whole(path: str, data: bytes) -> None:
    """In one step, so that a reader finds the old file or the new one. A link is replaced, not followed."""
    with open(draft := f"{path}.{os.urandom(8).hex()}", "xb") as file:
        file.write(data)
    os.replace(draft, path)
