"""A large output file is lengthened ahead of its writes. None of that room may be left in it."""

import resource
import subprocess
import tempfile
from pathlib import Path

from support import RIFFLE, TIMEOUT, TestCase, limit, parts

KIB = 1 << 10
MIB = 1 << 20


def sorted_lines(size):
    """Lines in order, of exactly `size` bytes."""
    count = size // 100 - 1
    return b"".join(b"%099d\n" % i for i in range(count)) + b"x" * (size - 100 * count - 1) + b"\n"


class RoomTest(TestCase):
    def folders(self):
        """The usual temporary folder, and one on a tmpfs, where room is made differently."""
        with tempfile.TemporaryDirectory(dir="/dev/shm", prefix="riffle-test-") as memory:
            yield from (self.dir, Path(memory))

    def test_a_file_ends_where_its_rows_do(self):
        for size in (512 * KIB - 1, 512 * KIB, 2 * MIB - 1, 2 * MIB, 2 * MIB + 1, 5 * MIB):
            text = sorted_lines(size)
            self.write("in", text)
            for folder in self.folders():
                with self.subTest(size=size, folder=folder):
                    self.riffle("sort", "-o", folder / "out", "in")
                    self.assertTrue((folder / "out").read_bytes() == text)
                    self.assertLess((folder / "out").stat().st_blocks * 512, size + 256 * KIB)

    def test_so_does_each_part(self):
        text = sorted_lines(7 * MIB)
        self.write("in", text)
        for folder in self.folders():
            self.riffle("sort", "-R", 3, "-d", folder / "out", "in")
            self.assertTrue(b"".join(parts(folder / "out")) == text)

    def test_and_output_that_stops_early(self):
        text = sorted_lines(3 * MIB)
        self.write("in", text)
        for folder in self.folders():
            self.riffle("sort", "--top", 10_000, "-o", folder / "out", "in")
            self.assertTrue((folder / "out").read_bytes() == text[:1_000_000])
            self.riffle("sort", "--top", 10_000, "-R", 2, "-d", folder / "parts", "in")
            self.assertTrue(b"".join(parts(folder / "parts")) == text[:1_000_000])

    def test_a_file_that_just_fits_is_written(self):
        text = sorted_lines(3 * MIB)
        self.write("in", text)
        for folder in self.folders():
            self.riffle("sort", "-o", folder / "out", "in",
                        preexec_fn=limit(resource.RLIMIT_FSIZE, len(text)))
            self.assertTrue((folder / "out").read_bytes() == text)

    def test_a_file_may_fill_its_file_system(self):
        def in_a_small_tmpfs(*command):
            script = 'mount -t tmpfs -o size=3m none small && "$@" && cat small/out'
            return subprocess.run(["unshare", "-rm", "sh", "-c", script, "sh", *command],
                                  cwd=self.dir, capture_output=True, timeout=TIMEOUT)

        text = sorted_lines(3 * MIB)
        self.write("in", text)
        (self.dir / "small").mkdir()
        if in_a_small_tmpfs("cp", "in", "small/out").stdout != text:
            self.skipTest("this user may not mount a tmpfs")
        result = in_a_small_tmpfs(RIFFLE, "sort", "-o", "small/out", "in")
        self.assertTrue(result.stdout == text, result.stderr)

    def test_a_file_that_the_shell_opened_is_only_written_to(self):
        text = sorted_lines(MIB)
        for folder in self.folders():
            (folder / "out").write_bytes(b"earlier\n")
            with open(folder / "out", "ab") as out:
                self.riffle("sort", input=text, stdout=out)
            self.assertTrue((folder / "out").read_bytes() == b"earlier\n" + text)
