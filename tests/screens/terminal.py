"""A real terminal to run riffle in: a shell in a tmux server of its own."""

import contextlib
import os
import shlex
import signal
import subprocess
import tempfile
import time
import unicodedata
from pathlib import Path

PATIENCE = 60
PROMPT = "ready>"


def width(text):
    """In terminal cells."""
    return sum(1 + (unicodedata.east_asian_width(char) in "WF")
               for char in text if not unicodedata.combining(char))


class Terminal:
    def __init__(self, riffle, folder, columns=80, lines=24):
        self.home = tempfile.TemporaryDirectory(prefix="riffle-tmux-")
        home = Path(self.home.name)
        (home / "riffle").symlink_to(Path(riffle).resolve())
        (home / "config").write_text("set -g status off\nset -s escape-time 0\n"
                                     "set -g default-terminal screen-256color\n")
        self.command = ["tmux", "-u", "-S", str(home / "socket"), "-f", str(home / "config")]
        shell = ["env", "-u", "NO_COLOR", "-u", "LINES", "-u", "COLUMNS", "LC_ALL=C.UTF-8",
                 f"PS1={PROMPT} ", f"PATH={home}:{os.environ['PATH']}", "HISTFILE=",
                 "bash", "--norc", "--noprofile"]
        self.tmux("new-session", "-d", "-x", columns, "-y", lines, "-c", folder, shlex.join(shell))
        self.shell = self.ask("pane_pid")
        self.wait(PROMPT)

    def close(self):
        # A hang-up that arrives during LeakSanitizer's check would leave it spinning for ever.
        for pid in self.children():
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        subprocess.run([*self.command, "kill-server"], capture_output=True)
        self.home.cleanup()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def tmux(self, *args):
        return subprocess.run([*self.command, *map(str, args)], check=True, capture_output=True,
                              env={**os.environ, "LC_ALL": "C.UTF-8"}).stdout.decode()

    def ask(self, variable):
        return self.tmux("display-message", "-p", "#{%s}" % variable).strip()

    def text(self, colour=False):
        return self.tmux("capture-pane", "-p", *(["-e", "-N"] if colour else []))

    def press(self, *keys):
        """Keys by tmux's names: q, Space, Right, C-c."""
        self.tmux("send-keys", "--", *keys)

    def type(self, line):
        self.tmux("send-keys", "-l", "--", line, ";", "send-keys", "Enter")

    def resize(self, columns, lines):
        self.tmux("resize-window", "-x", columns, "-y", lines)

    def frame(self):
        """The text, and whether it is whole: riffle rests its hidden cursor in the corner."""
        cursor = "#{?cursor_flag,shown,#{cursor_x} #{cursor_y}}"
        said = self.tmux("display-message", "-p", cursor, ";", "capture-pane", "-p")
        place, screen = said.split("\n", 1)
        return screen, place in ("shown", "0 0")

    def until(self, test, what="a condition"):
        """Returns the first whole screen that passes `test`."""
        deadline = time.monotonic() + PATIENCE
        while True:
            screen, is_whole = self.frame()
            if is_whole and test(screen):
                return screen
            if time.monotonic() > deadline:
                raise AssertionError(f"gave up waiting for {what}; the screen shows:\n{screen}")
            time.sleep(0.005)

    def wait(self, *texts):
        return self.until(lambda screen: all(text in screen for text in texts), repr(texts))

    def children(self):
        try:
            listed = Path(f"/proc/{self.shell}/task/{self.shell}/children").read_text()
        except OSError:
            return []
        return [int(pid) for pid in listed.split()]

    def pid(self):
        """Of the shell's latest child."""
        return self.children()[-1]
