"""A disk that loses, at a cut, every byte and every rename that was not synced. Linux only."""

import os
import shutil
import subprocess
from pathlib import Path


class Disk:
    def __init__(self, scratch):
        self._durable, library = scratch / "durable", scratch / "power_cut.so"
        source = Path(__file__).with_suffix(".c")
        subprocess.run(["cc", "-shared", "-fPIC", "-o", library, source], check=True)
        self.environment = {"LD_PRELOAD": str(library), "DURABLE": str(self._durable)}
        self._held = []

    def power_on(self, folders):
        """All that is in the folders now is durable."""
        shutil.rmtree(self._durable, ignore_errors=True)
        self._durable.mkdir()
        for folder in folders:
            files = {each.stat().st_ino: each for each in folder.iterdir()}
            names = "".join(f"{inode} {each.name}\n" for inode, each in files.items())
            (self._durable / str(folder.stat().st_ino)).write_text(names)
            for inode, each in files.items():
                shutil.copy(each, self._durable / str(inode))
                # So that no new file gets this inode's number.
                self._held.append(os.open(each, os.O_PATH))

    def cut(self, folders):
        """Leaves only what is durable. Returns whether that dropped anything."""
        dropped = False
        for folder in folders:
            before = {each.name: each.read_bytes() for each in folder.iterdir()}
            after = {}
            for line in (self._durable / str(folder.stat().st_ino)).read_text().splitlines():
                inode, name = line.split(" ", 1)
                synced = self._durable / inode
                after[name] = synced.read_bytes() if synced.exists() else b""
            for name in before:
                (folder / name).unlink()
            for name, content in after.items():
                (folder / name).write_bytes(content)
            names = (each for each in {*before, *after} if not each.endswith("-shm"))
            dropped |= any(before.get(each) != after.get(each) for each in names)
        while self._held:
            os.close(self._held.pop())
        return dropped
