"""What the Python tests share: the program under test, ways to run it, and the test data."""

import os
import resource
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
RIFFLE = os.environ.get("RIFFLE", str(ROOT / "build" / "riffle"))
VARIANT = os.environ.get("RIFFLE_VARIANT", "")
SANITIZED = VARIANT in ("asan", "tsan")
HADOOP = ROOT / "tests" / "hadoop"
SAMPLES = ROOT / "samples"
TIMEOUT = 120

# Other people's data, which the project does not ship.
PUBLIC = Path(os.environ.get("RIFFLE_PUBLIC_DATA", ROOT.parent / "shared" / "public"))
needs_public = unittest.skipUnless(PUBLIC.is_dir(), "the public data is absent")

# A sanitizer's finding must not look like riffle's own exit status 1.
for name in ("ASAN_OPTIONS", "UBSAN_OPTIONS", "TSAN_OPTIONS"):
    os.environ.setdefault(name, "exitcode=99:allocator_may_return_null=1:print_stacktrace=1")


def as_bytes(data):
    return data.encode() if isinstance(data, str) else data


def run(*args, input=b"", status=0, env=None, **options):
    """Runs riffle and returns the CompletedProcess, whose output is bytes.

    Fails unless it exits with `status` (None allows any). `env` adds to the environment, and
    other options go to subprocess.run.
    """
    command = [RIFFLE, *(arg if isinstance(arg, bytes) else str(arg) for arg in args)]
    if "stdin" not in options:
        options["input"] = as_bytes(input)
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "timeout": TIMEOUT, **options}
    result = subprocess.run(command, env={**os.environ, **(env or {})}, **options)
    if status is not None and result.returncode != status:
        said = (result.stderr or b"").decode(errors="replace")
        raise AssertionError(f"{command} exited with {result.returncode}, not {status}:\n{said}")
    return result


def limit(kind, size):
    """A `preexec_fn` that sets one of the resource limits."""
    return lambda: resource.setrlimit(kind, (size, size))


def parts(directory):
    """The contents of a job's part files, in order."""
    return [path.read_bytes() for path in sorted(Path(directory).glob("part-*"))]


class TestCase(unittest.TestCase):
    """Gives each test an empty folder, `self.dir`, and runs riffle in it."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="riffle-test-")
        self.addCleanup(folder.cleanup)
        self.dir = Path(folder.name)

    def write(self, name, data):
        path = self.dir / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(as_bytes(data))
        return path

    def riffle(self, *args, **options):
        return run(*args, **{"cwd": self.dir, **options})

    def output(self, *args, **options):
        """Standard output, as bytes, of a run that must succeed."""
        return self.riffle(*args, **options).stdout

    def error(self, *args, status=1, **options):
        """Standard error, as text, of a run that must fail."""
        return self.riffle(*args, status=status, **options).stderr.decode()
