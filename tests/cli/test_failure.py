"""When something goes wrong: one clear message, earlier output intact, and nothing left behind."""

import gzip
import os
import resource
import signal
import stat
import subprocess
import threading
import time
import unittest

import support
from support import limit, parts

LINES = b"".join(b"%d\n" % (n * 7919 % 300_007) for n in range(300_000))
SORTED = b"".join(sorted(LINES.splitlines(keepends=True)))


class Case(support.TestCase):
    def names(self):
        return sorted(str(path.relative_to(self.dir)) for path in self.dir.rglob("*"))

    def start(self, *args, **options):
        process = subprocess.Popen([support.RIFFLE, *args], cwd=self.dir, stdin=subprocess.PIPE,
                                   stderr=subprocess.PIPE, bufsize=0, **options)
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def wait_until(self, condition):
        deadline = time.monotonic() + support.TIMEOUT
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.005)

    def wait_for_temporary(self):
        self.wait_until(lambda: list(self.dir.glob(".riffle-*")))


class Files(Case):
    def test_output_onto_an_input_keeps_its_mode(self):
        self.write("in", LINES).chmod(0o640)
        self.riffle("sort", "-o", "in", "in")
        self.assertEqual((self.dir / "in").read_bytes(), SORTED)
        self.assertEqual(stat.S_IMODE((self.dir / "in").stat().st_mode), 0o640)
        self.assertEqual(self.names(), ["in"])

    def test_links_are_written_through(self):
        self.write("data/in", "b\na\n")
        (self.dir / "link").symlink_to("data/in")
        (self.dir / "dangling").symlink_to("data/new")
        for name, target in (("link", "in"), ("dangling", "new")):
            self.riffle("sort", "-o", name, "data/in")
            self.assertTrue((self.dir / name).is_symlink())
            self.assertEqual((self.dir / "data" / target).read_bytes(), b"a\nb\n")

    def test_a_fifo_is_written_in_place(self):
        os.mkfifo(self.dir / "fifo")
        process = self.start("sort", "-o", "fifo")
        process.stdin.write(b"b\na\n")
        process.stdin.close()
        self.assertEqual((self.dir / "fifo").read_bytes(), b"a\nb\n")
        self.assertEqual(process.wait(), 0)
        self.assertTrue((self.dir / "fifo").is_fifo())

    def test_dev_stdout_appends_where_the_shell_does(self):
        with open(self.write("log", "earlier\n"), "ab") as log:
            self.riffle("sort", "-o", "/dev/stdout", input="b\na\n", stdout=log)
        self.assertEqual((self.dir / "log").read_bytes(), b"earlier\na\nb\n")

    def test_only_a_jobs_output_is_overwritten(self):
        self.riffle("sort", "-R", 2, "-d", "out", input="b\na\n")
        self.assertIn("--overwrite", self.error("sort", "-d", "out", input="c\n"))
        self.write("out/notes.txt", "mine")
        self.assertIn("notes.txt", self.error("sort", "-d", "out", "--overwrite", input="c\n"))
        self.assertEqual(parts(self.dir / "out"), [b"a\n", b"b\n"])
        (self.dir / "out/notes.txt").rename(self.dir / "out/.part-r-00000.crc")
        self.riffle("sort", "-r", "-d", "out/", "--overwrite", "out")
        self.assertEqual(self.names(), ["out", "out/_SUCCESS", "out/part-r-00000"])
        self.assertEqual(parts(self.dir / "out"), [b"b\na\n"])

    def test_rejects_cannot_replace_an_input_or_the_output(self):
        self.write("in", "1\nx\n")
        for name in ("in", "./out"):
            self.error("sort", "-k", "1:int", "--rejects", name, "-o", "out", "in", status=2)
        self.assertEqual(self.names(), ["in"])


class Faults(Case):
    def setUp(self):
        super().setUp()
        self.write("in", LINES)
        self.write("old", "earlier\n")
        self.riffle("sort", "-d", "parts", input="earlier\n")
        self.before = self.names()

    def assertUntouched(self):
        self.assertEqual(self.names(), self.before)
        self.assertEqual([(self.dir / "old").read_bytes()], parts(self.dir / "parts"))
        self.assertEqual(parts(self.dir / "parts"), [b"earlier\n"])

    OUTPUTS = (("-o", "old"), ("-o", "new"), ("-d", "new"), ("-d", "parts", "--overwrite"))

    def test_bad_input(self):
        for output in self.OUTPUTS:
            message = self.error("sort", "-k", "1:int", *output, input=LINES + b"x\n")
            self.assertIn(':300001: column 1: "x"', message)
            self.assertUntouched()

    def test_a_full_disk(self):
        for output in self.OUTPUTS:
            message = self.error("sort", *output, "in",
                                 preexec_fn=limit(resource.RLIMIT_FSIZE, 100_000))
            self.assertRegex(message, r"^riffle: cannot write \w+: File too large\n$")
            self.assertUntouched()
        self.assertIn("No space left", self.error("sort", "-o", "/dev/full", "in"))

    def test_a_full_temporary_disk(self):
        message = self.error("sort", "--memory", "1M", "--temp-dir", ".", "-o", "old", "in",
                             preexec_fn=limit(resource.RLIMIT_FSIZE, 100_000))
        self.assertRegex(message, r"(?s)cannot write a temporary file.*--temp-dir")
        self.assertIn("gone", self.error("sort", "--memory", "1M", "in", env={"TMPDIR": "gone"}))
        self.assertUntouched()

    def test_inputs_that_cannot_be_read(self):
        self.assertIn("missing: No such file", self.error("sort", "-o", "old", "in", "missing"))
        self.assertIn("cannot read /proc", self.error("sort", "-o", "old", "/proc/self/mem"))
        self.assertIn("hdfs dfs -cat", self.error("sort", "hdfs://host/in"))
        self.assertUntouched()

    def test_a_file_that_shrinks(self):
        # The file is listed at the start, and read only after the pipe before it has ended.
        process = self.start("sort", "-o", "old", "-", "in")
        self.wait_for_temporary()
        os.truncate(self.dir / "in", 1_000_000)
        process.stdin.close()
        self.assertIn(b"in: the file shrank", process.stderr.read())
        self.assertEqual(process.wait(), 1)
        self.assertUntouched()

    def test_a_closed_pipe_ends_the_job_silently(self):
        process = self.start("sort", "in", stdout=subprocess.PIPE)
        self.assertEqual(process.stdout.read(2), b"0\n")
        process.stdout.close()
        self.assertEqual(process.stderr.read(), b"")
        self.assertIn(process.wait(), (0, 1, -signal.SIGPIPE))

    def test_signals_while_waiting_for_input(self):
        for number, output in zip((signal.SIGINT, signal.SIGTERM) * 2, self.OUTPUTS):
            process = self.start("sort", *output)
            process.stdin.write(LINES * (1 + (number == signal.SIGINT)))
            self.wait_for_temporary()
            process.send_signal(number)
            self.assertEqual(process.wait(), 1)
            self.assertUntouched()

    def test_signals_at_any_moment(self):
        for step in range(12):
            process = self.start("sort", "--memory", "1M", "-o", "new", "in")
            self.wait_until(lambda: list(self.dir.glob(".riffle-*")) or process.poll() is not None)
            time.sleep(step * 0.003)
            process.send_signal(signal.SIGINT if step % 2 else signal.SIGTERM)
            if process.wait() == 0:
                self.assertEqual((self.dir / "new").read_bytes(), SORTED)
                (self.dir / "new").unlink()
            self.assertIn(process.returncode, (0, 1))
            self.assertUntouched()

    def test_after_sigkill_nothing_looks_finished(self):
        for output in self.OUTPUTS:
            process = self.start("sort", *output)
            process.stdin.write(LINES)
            process.kill()
            process.wait()
        left = set(self.names()) - set(self.before)
        self.assertEqual(len(left), len(self.OUTPUTS))
        self.assertTrue(all(name.startswith(".riffle-unfinished-") for name in left), left)
        self.assertEqual(parts(self.dir / "parts"), [b"earlier\n"])


@unittest.skipIf(support.SANITIZED, "a sanitizer cannot start under a memory cap")
class Limits(Case):
    def capped(self, *args, **options):
        cap = limit(resource.RLIMIT_AS, 1536 << 20)
        return self.riffle(*args, "-j", 2, preexec_fn=cap, **options)

    def test_a_bomb_of_one_endless_record(self):
        self.write("bomb.gz", gzip.compress(b"a" * (1 << 24)) * 1000)
        for job in (("sort",), ("sort", "-k", 1), ("count",)):
            self.assertIn(b"limit of 256 MiB", self.capped(*job, "bomb.gz", status=1).stderr)

    def test_a_quote_that_never_closes_in_an_endless_pipe(self):
        reader, writer = os.pipe()

        def pour():
            with open(writer, "wb", buffering=0) as pipe:
                try:
                    pipe.write(b"a,1\n" * 5000 + b'"')
                    for _ in range(2000):
                        pipe.write(b"b,2\n" * (1 << 18))
                except BrokenPipeError:
                    pass
        pourer = threading.Thread(target=pour)
        pourer.start()
        with open(reader, "rb") as pipe:
            message = self.capped("sort", "-k", 1, stdin=pipe, status=1).stderr.decode()
        pourer.join()
        self.assertRegex(message, r":5001: a quote opens.*256 MiB")

    def test_counts_past_a_limit(self):
        for options, named in ((("-R", 10_001), "10,000"), (("-j", 1025), "1,024"),
                               (("-k", 1) * 65, "64")):
            self.assertIn(named, self.error("sort", *options, input="a\n", status=2))

    def test_counts_at_a_limit(self):
        self.riffle("sort", "-R", 10_000, "-j", 1024, *("-k", "1:text") * 64, "--no-header",
                    "-d", "out", input=LINES[:200_000] + b"\n")
        got = b"".join(parts(self.dir / "out"))
        self.assertEqual(got.split(), sorted(LINES[:200_000].split()))


if __name__ == "__main__":
    unittest.main()
