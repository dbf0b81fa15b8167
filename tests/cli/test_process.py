"""The headless program among its neighbours: pipes, terminals and signals."""

import os
import pty
import resource
import select
import signal
import subprocess

import support

PIPE = subprocess.PIPE


class Process(support.TestCase):
    def start(self, *args, **options):
        options = {"stdin": PIPE, "stdout": PIPE, "stderr": PIPE, "cwd": self.dir, **options}
        process = subprocess.Popen([support.RIFFLE, *args], **options)
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def feed(self, process):
        """Writes more than a pipe holds, so that on return the job is known to be reading."""
        process.stdin.write(b"line\n" * 500_000)
        process.stdin.flush()

    def terminal(self):
        ends = pty.openpty()
        for end in ends:
            self.addCleanup(os.close, end)
        return ends

    def test_usage_in_place_of_waiting_for_a_terminal(self):
        self.assertIn("Usage: riffle sort", self.error("sort", status=2, stdin=self.terminal()[1]))

    def test_a_closed_pipe_ends_it_silently(self):
        self.write("in", self.output("gen", "people", "200k"))
        for args in (["sort", "in"], ["gen", "people", "1G"]):
            process = self.start(*args)
            process.stdout.readline()
            process.stdout.close()
            self.assertEqual((process.wait(support.TIMEOUT), process.stderr.read()), (0, b""))

    def test_closed_standard_streams(self):
        for fd in (0, 1):
            message = self.error("sort", input="a\n", preexec_fn=lambda: os.close(fd))
            self.assertIn("Bad file", message)
        self.write("in", "b,b\na,a\n")
        self.riffle("sort", "-k", "1", "--trace", "-o", "out", "in",
                    preexec_fn=lambda: os.closerange(0, 3))
        self.assertEqual((self.dir / "out").read_text(), "a,a\nb,b\n")

    def test_a_signal_cancels_it_and_keeps_earlier_output(self):
        self.write("out", "earlier\n")
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            process = self.start("sort", "-o", "out",
                                 preexec_fn=lambda: signal.signal(number, signal.SIG_DFL))
            self.feed(process)
            process.send_signal(number)
            self.assertEqual(process.wait(support.TIMEOUT), 1)
            self.assertIn(b"cancelled", process.stderr.read())
            self.assertEqual(os.listdir(self.dir), ["out"])
            self.assertEqual((self.dir / "out").read_text(), "earlier\n")

    def test_a_signal_ends_it_though_nobody_reads_its_output(self):
        self.write("in", self.output("gen", "people", "200k"))
        process = self.start("sort", "in")
        process.stdout.readline()
        process.terminate()
        self.assertEqual(process.wait(support.TIMEOUT), 1)

    def test_an_ignored_hangup_stays_ignored(self):
        process = self.start("sort", "-u",
                             preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN))
        self.feed(process)
        process.send_signal(signal.SIGHUP)
        self.feed(process)
        self.assertEqual(process.communicate(), (b"line\n", b""))

    def test_a_file_size_limit_is_an_error_not_a_kill(self):
        message = self.error("sort", "-o", "out", input=b"line\n" * 10_000,
                             preexec_fn=support.limit(resource.RLIMIT_FSIZE, 1000))
        self.assertIn("File too large", message)
        self.assertEqual(os.listdir(self.dir), [])

    def test_a_long_job_draws_progress_on_a_terminal_and_erases_it(self):
        ours, theirs = self.terminal()
        process = self.start("sort", "-u", "-o", "out", stderr=theirs)
        self.feed(process)
        self.assertTrue(select.select([ours], [], [], support.TIMEOUT)[0])
        process.communicate()
        shown = b""
        while select.select([ours], [], [], 0.1)[0]:
            shown += os.read(ours, 65536)
        self.assertRegex(shown, rb"^\rriffle: map .*\r +\r$")
