#!/usr/bin/env python3
"""Shows that linking takes time linear in the number of objects.

Each object's function calls the one in the object before it. aclc comes from PATH.
"""

import resource
import subprocess
import sys
import tempfile
from pathlib import Path

LENGTHS = (1, 250, 500, 1000)
RUNS = 5
# Of the cost of an object in the longest chain to that in the second shortest. Quadratic gives 4.
GOAL = 1.5


def cpu_seconds(command: list[str], folder: Path) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, cwd=folder, check=True, stderr=subprocess.DEVNULL)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def compile_chain(folder: Path) -> None:
    (folder / "f0.cl").write_text("uint f0(uint x) { return x; }")
    for i in range(1, max(LENGTHS)):
        (folder / f"f{i}.cl").write_text(
            f"uint f{i - 1}(uint); uint f{i}(uint x) {{ return f{i - 1}(x * x + {i}) ^ x; }}"
        )
    for length in LENGTHS:
        last = f"f{length - 1}"
        (folder / f"k{length}.cl").write_text(
            f"uint {last}(uint); kernel void k(global uint *a) {{ *a = {last}(*a); }}"
        )
    cpu_seconds(["aclc", "-c", *(path.name for path in folder.glob("*.cl"))], folder)


def link_seconds(folder: Path, length: int) -> float:
    command = ["aclc", f"k{length}.aoco", *(f"f{i}.aoco" for i in range(length))]
    return sorted(cpu_seconds(command, folder) for _ in range(RUNS))[RUNS // 2]


def main() -> int:
    with tempfile.TemporaryDirectory() as name:
        compile_chain(Path(name))
        seconds = {length: link_seconds(Path(name), length) for length in LENGTHS}
    for length, taken in seconds.items():
        print(f"{length:5} objects: {taken:.2f} s of CPU")
    each = {length: (seconds[length] - seconds[1]) / (length - 1) for length in LENGTHS[1:]}
    growth = each[LENGTHS[-1]] / each[LENGTHS[1]]
    print(f"cost of an object, {LENGTHS[-1]} against {LENGTHS[1]}: {growth:.2f} (goal {GOAL})")
    return 0 if growth <= GOAL else 1


if __name__ == "__main__":
    sys.exit(main())
