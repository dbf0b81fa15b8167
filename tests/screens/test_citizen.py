"""How the inspector treats the terminal."""

import os
import re
import signal
import time
from pathlib import Path

from screens import ScreenTest

STALLED = "riffle sort -o out < pipe"


def status(pid, pattern):
    try:
        return re.findall(pattern, Path(f"/proc/{pid}/status").read_text())
    except OSError:
        return []


class Citizen(ScreenTest):
    def setUp(self):
        super().setUp()
        self.write("in.txt", "pear\nfig\n张三\n")

    def open_pipe(self):
        """A job that reads it keeps running until the test closes it."""
        os.mkfifo(self.dir / "pipe")
        pipe = open(self.dir / "pipe", "r+b", buffering=0)
        self.addCleanup(pipe.close)
        pipe.write(b"b\na\n")
        return pipe

    def assert_restored(self, terminal):
        terminal.until(lambda _: terminal.ask("alternate_on") == "0", "the normal screen")
        self.assertEqual(terminal.ask("cursor_flag") + terminal.ask("keypad_cursor_flag"), "10")

    def test_the_terminal_is_restored_however_it_ends(self):
        self.open_pipe()
        terminal = self.start()
        endings = [lambda: terminal.press("q"), lambda: terminal.press("C-c"),
                   lambda: os.kill(terminal.pid(), signal.SIGTERM)]
        for number, end in enumerate(endings):
            terminal.type(f'was=$(stty -g); {STALLED}; '
                          f'echo "{number} gave $?, $([ $was = $(stty -g) ] && echo same)."')
            terminal.wait("◐ running")
            end()
            terminal.wait(f"{number} gave 1, same.")
            self.assert_restored(terminal)
            self.assertEqual(sorted(os.listdir(self.dir)), ["in.txt", "pipe"])

    def test_suspend_and_resume(self):
        terminal = self.start()
        terminal.type("riffle sort in.txt")
        terminal.wait("✔ done")
        terminal.press("C-z")
        terminal.wait("Stopped")
        self.assert_restored(terminal)
        terminal.type("fg")
        terminal.wait("✔ done", "q quit")
        terminal.press("q")
        terminal.wait("fig\npear\n张三\nready>")

    def test_a_job_sent_to_the_background_finishes_there(self):
        pipe = self.open_pipe()
        terminal = self.start()
        terminal.type(STALLED)
        terminal.wait("◐ running")
        terminal.press("C-z")
        terminal.wait("Stopped")
        terminal.type('bg; wait %1; echo "status $?."')
        pipe.close()
        terminal.wait("status 0.")
        self.assertEqual((self.dir / "out").read_text(), "a\nb\n")

    def test_a_script_never_waits_for_a_key(self):
        pipe = self.open_pipe()
        terminal = self.start(STALLED, "◐ running")
        pipe.close()
        terminal.wait("status 0.")
        self.assert_restored(terminal)

    def test_it_idles_and_leaves_on_a_hang_up(self):
        terminal = self.start("trap '' HUP; ASAN_OPTIONS=detect_leaks=0 riffle sort in.txt",
                              "✔ done", "q quit")
        pid = terminal.pid()

        def sleeps_on(_):
            before = status(pid, "switches.*")
            time.sleep(0.3)
            return before and before == status(pid, "switches.*")

        terminal.until(sleeps_on, "it to stop waking up")
        terminal.frame = lambda: ("", True)
        terminal.tmux("kill-server")
        terminal.until(lambda _: not status(pid, r"State:\s[^Z\s]"), "it to exit")

    def test_every_view_survives_a_tiny_window(self):
        terminal = self.start("riffle sort -R 2 in.txt", "✔ done", "q quit")
        before = terminal.text()
        for size in [(40, 10), (1, 1), (10, 3)]:
            terminal.resize(*size)
            terminal.press(*"t Enter c p ? e + r End Down f Enter o / x Enter".split())
        terminal.wait(" riffle")
        terminal.resize(80, 24)
        terminal.press("o")
        terminal.until(lambda screen: screen == before, before)

    def test_ascii_outside_a_utf8_locale(self):
        terminal = self.start("LC_ALL=C riffle sort in.txt", "+ done", "q quit")
        self.assertTrue(terminal.text().isascii())
        terminal.press("r", "End")
        self.assertTrue(terminal.wait("became", "pear").isascii())

    def test_colour_is_optional_and_never_a_background(self):
        for setting, coloured in [("", True), ("NO_COLOR=1", False)]:
            terminal = self.start(f"{setting} riffle sort in.txt", "✔ done", "q quit")
            screen = terminal.text(colour=True)
            self.assertEqual(bool(re.search(r"\x1b\[3[0-8]", screen)), coloured)
            self.assertNotRegex(screen, r"\x1b\[4[0-8]")

    def test_an_unknown_or_dumb_terminal_gets_plain_output(self):
        for name in ("dumb", "no-such-terminal", ""):
            self.start(f"TERM={name} riffle sort in.txt", "fig\npear\n张三\nstatus 0.")

    def test_a_piped_result_stays_clean(self):
        terminal = self.start("riffle sort --tui in.txt > out", "✔ done")
        terminal.press("q")
        terminal.wait("status 0.")
        self.assertEqual((self.dir / "out").read_text(encoding="utf-8"), "fig\npear\n张三\n")
