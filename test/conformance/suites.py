"""The outside test suites: which commands to run, and how to read what they print."""

import ast
import gzip
import json
import re
import sysconfig
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

PIGLIT = Path("/usr/lib") / sysconfig.get_config_var("MULTIARCH") / "piglit"
PYOPENCL = Path("/usr/share/doc/python-pyopencl-doc/examples")

# Outcomes by case name. The empty name stands for the job as a whole.
Outcomes = dict[str, str]


@dataclass(frozen=True)
class Job:
    """One process. `read` gets its output and exit status."""

    name: str
    command: list[str]
    read: Callable[[str, int], Outcomes]
    seconds: int


def read_piglit(output: str, _status: int) -> Outcomes:
    outcomes: Outcomes = {}
    result = "crash"
    for line in re.findall(r"PIGLIT: (\{.*\})", output):
        record = json.loads(line, strict=False)
        outcomes.update(record.get("subtest", {}))
        result = record.get("result", result)
    if not outcomes or (result in ("fail", "crash") and "fail" not in outcomes.values()):
        outcomes[""] = result
    return outcomes


def piglit_jobs(*groups: str) -> list[Job]:
    with gzip.open(PIGLIT / "tests/cl.xml.gz") as profile:
        tests = ElementTree.parse(profile).getroot()
    jobs = []
    for test in tests:
        name = test.attrib["name"]
        if name.split("@")[0] not in groups:
            continue
        options = {item.attrib["name"]: ast.literal_eval(item.attrib["value"]) for item in test}
        if "filename" in options:
            program, arguments = "cl-program-tester", [str(PIGLIT / options["filename"])]
        else:
            program, *arguments = options["command"]
        command = [str(PIGLIT / "bin" / program), *arguments]
        jobs.append(Job(name.replace("@", "/"), command, read_piglit, 600))
    return jobs


def read_pytest(output: str, status: int) -> Outcomes:
    words = {"PASSED": "pass", "XPASS": "pass", "SKIPPED": "skip", "XFAIL": "skip"}
    pattern = r"^\S*::(test_.*?) (PASSED|XPASS|SKIPPED|XFAIL|FAILED|ERROR)\b"
    outcomes: Outcomes = {}
    for name, word in re.findall(pattern, output, re.MULTILINE):
        # The device's name is part of each case's.
        name = re.sub(r"-?<(context factory for <)?pyopencl\.\w+ [^>]*>+-?", "", name)
        outcomes[name.removesuffix("[]")] = words.get(word, "fail")
    if status > 1 or not outcomes:
        outcomes[""] = "crash"
    return outcomes


def pyopencl_jobs() -> list[Job]:
    names = ("wrapper", "enqueue_copy", "clmath", "arrays_in_structs", "array", "algorithm")
    pytest = ["/usr/bin/python3", "-B", "-m", "pytest", "-v", "-p", "no:cacheprovider"]
    return [
        Job(f"test_{name}", [*pytest, str(PYOPENCL / f"test_{name}.py")], read_pytest, 7200)
        for name in names
    ]


def read_clblast(output: str, _status: int) -> Outcomes:
    outcomes: Outcomes = {}
    plain = re.sub(r"\x1b\[\d+m", "", output)
    for part in plain.split("Starting tests for the '")[1:]:
        routine = part[: part.index("'")]
        if "All tests skipped" in part:
            outcomes[routine] = "skip"
        elif re.search(r" [1-9]\d* test\(s\) passed", part) and " 0 test(s) failed" in part:
            # CLBlast counts a kernel that does not compile as skipped, and marks it so.
            outcomes[routine] = "fail" if re.search(r"^ +\S*\\\S*$", part, re.MULTILINE) else "pass"
        else:
            outcomes[routine] = "fail"
    return outcomes or {"": "crash"}


def clblast_jobs() -> list[Job]:
    names = ("xaxpy", "xdot", "xgemv", "xgemm")
    return [Job(name, [f"clblast_test_{name}"], read_clblast, 7200) for name in names]


def tool_job(name: str, last_section: str, error: str) -> Job:
    """A program that must reach its last section and print no error."""

    def read(output: str, status: int) -> Outcomes:
        passed = status == 0 and last_section in output and not re.search(error, output)
        return {"": "pass" if passed else "fail"}

    return Job(name, [name], read, 3600)


SUITES: dict[str, Callable[[], list[Job]]] = {
    "piglit-api": lambda: piglit_jobs("api", "custom"),
    "piglit-program": lambda: piglit_jobs("program"),
    "pyopencl": pyopencl_jobs,
    "clblast": clblast_jobs,
    "clinfo": lambda: [tool_job("clinfo", "Device Extensions", r": error -?\d+>|size mismatch")],
    "clpeak": lambda: [tool_job("clpeak", "Kernel launch latency", r"\(-\d+\)|Tests skipped")],
}

# What CI runs: a part of the jobs, named by patterns.
QUICK = (
    "piglit-api/*",
    "clinfo/*",
    "piglit-program/program/build/*",
    "piglit-program/program/check *",
    "piglit-program/program/run kernel *",
)
