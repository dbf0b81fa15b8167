"""Runs riffle beside each installed peer, checks that their outputs agree, and prints the times.

Peers are looked for in build/peers (see `make bench-peers`) and on PATH, or named by DUCKDB,
POLARS_PYTHON, GNU_SORT and CHDB (a folder whose node_modules holds chdb).
The exit status is 1 if a command fails or outputs differ. A missed target is only reported.
"""

import argparse
import fnmatch
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import peers
from cases import BUILD, HERE, MAIN, SETS, Rival
from inputs import INPUTS, Store, remove
from measure import Failure, Runner, difference, take_turns
from report import Result, Table, print_summary

RIFFLE = os.environ.get("RIFFLE", str(BUILD / "riffle"))
PORTABLE = str(BUILD / "portable" / "riffle")
CONTENDER = 1.25  # a rival within this factor of the fastest is repeated too
SLOW = 2  # seconds; outside the main set, a rival this slow runs once


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cases", nargs="*", default=["main", "jobs", "inspector"],
                        help=f"case names or patterns, sets ({', '.join(SETS)}), inspector, or all "
                        "(default: main jobs inspector)")
    parser.add_argument("--list", action="store_true", help="list the cases and stop")
    parser.add_argument("--peers", help="run just these, with commas between them, or none "
                        "(default: for each case, those that can be the fastest)")
    parser.add_argument("--repeats", type=int, default=3, help="take the median of this many runs")
    parser.add_argument("--scale", type=float, default=1, help="multiply each case's rows by this")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--folder", metavar="DIR", default="/dev/shm",
                        help="where the inputs and outputs go (default: %(default)s)")
    parser.add_argument("--keep", metavar="DIR", type=Path, help="keep the inputs there, for reuse")
    parser.add_argument("--prepare", action="store_true", help="only make the inputs, for --keep")
    parser.add_argument("--markdown", action="store_true", help="print the table as Markdown")
    options = parser.parse_args()
    every = [case for cases in SETS.values() for case in cases]
    options.chosen = []
    for word in options.cases:
        found = SETS.get(word) or [case for case in every
                                   if word == "all" or fnmatch.fnmatch(case.name, word)]
        if not found and word != "inspector":
            parser.error(f"no case matches {word}")
        options.chosen += [case for case in found if case not in options.chosen]
    return options


class Bench:
    def __init__(self, options, folder):
        self.options, self.folder = options, folder
        self.store = Store(options.keep or folder, RIFFLE, options.seed)
        self.sort = peers.GnuSort().program
        wanted = [kind() for kind in peers.PEERS
                  if not options.peers or kind.name in options.peers.split(",")]
        self.peers = [peer for peer in wanted if peer.version]
        self.versions = [f"{peer.name} {peer.version.split()[0] if peer.version else 'not found'}"
                         for peer in wanted]
        self.idle = {peer.name: Runner(peer.name, peer.idle).repeat(5).seconds
                     for peer in self.peers if peer.idle}

    def rows(self, case, share=1):
        return max(round(case.rows * self.options.scale * share), 1)

    def riffle(self, name, case, arguments, share=1):
        path, out = self.store.path(case.input, self.rows(case, share)), self.folder / f"{name}.out"
        command = [PORTABLE if case.portable else RIFFLE, *shlex.split(arguments)]
        command += ["-j", str(case.threads)] if case.threads else []
        command += ["--memory", f"{case.memory}M", "-T", str(self.folder)] if case.memory else []
        if case.piped:
            command = peers.through_pipes(command, path, out)
        elif case.parts:
            command += ["-R", str(case.parts), "-d", str(out), str(path)]
        else:
            command += [str(path)] if "--check" in command else ["-o", str(out), str(path)]
        return Runner(name, command, out)

    def rivals(self, case):
        rival, rows = case.query, self.rows(case)
        path, out = self.store.path(case.input, rows), self.folder / "rival.out"
        if isinstance(rival, Rival) and rival.riffle:
            return [self.riffle(rival.name, case, rival.riffle, rival.share)]
        if isinstance(rival, Rival):
            env = {"IN": str(path), "OUT": str(out), "SORT": self.sort}
            return [Runner(rival.name, ["bash", "-o", "pipefail", "-c", rival.script], out, env)]
        task = peers.Task(case, INPUTS[case.input], path, self.store.plain_path(case.input, rows),
                          out, self.folder)
        return [Runner(peer.name, peer.command(task), out, idle=self.idle.get(peer.name, 0))
                for peer in self.peers
                if (self.options.peers or peer.name in case.peers) and peer.command(task)]

    def as_text(self, case, out):
        if not case.parts and "sequencefile" not in case.riffle:
            return out
        text = self.folder / "text.out"
        Runner("riffle cat", [RIFFLE, "cat", "-o", str(text), str(out)], text).run()
        return text

    def repeat_contenders(self, case, rivals):
        fastest = min((rival.seconds for rival in rivals), default=0)
        for rival in rivals:
            if rival.seconds <= fastest * CONTENDER and (case in MAIN or rival.seconds < SLOW):
                rival.repeat(self.options.repeats)

    def measure(self, case):
        # Against riffle itself, a target's margin is less than the machine's drift.
        in_turns = getattr(case.query, "riffle", None)
        riffle = self.riffle("riffle", case, case.riffle)
        if in_turns:
            riffle.run()
        else:
            riffle.repeat(self.options.repeats)
        stats = riffle.stats() if case.shows_serial or case.grows else None
        ours, rivals = self.as_text(case, riffle.out), self.rivals(case)
        compares = getattr(case.query, "same_output", True) and "--check" not in case.riffle
        for rival in rivals:
            rival.run()
            fault = compares and difference(ours, rival.out, INPUTS[case.input].header)
            if fault:
                raise Failure(f"riffle and {rival.name} disagree: {fault}")
        if in_turns:
            take_turns([riffle, *rivals], self.options.repeats)
        else:
            self.repeat_contenders(case, rivals)
        size = self.store.plain_path(case.input, self.rows(case)).stat().st_size
        return Result(case, self.rows(case), size, riffle, rivals, stats)

    def tidy(self, later):
        """Frees the outputs, and the inputs that no later case needs: tmpfs is memory."""
        needed = {self.store.place(name, self.rows(case)) for case in later
                  for name in (case.input, INPUTS[case.input].base) if name}
        for path in set(self.folder.iterdir()) - needed:
            remove(path)

    def run(self):
        cases, results, failed = self.options.chosen, [], False
        print(f"{len(os.sched_getaffinity(0))} CPUs, seed {self.options.seed}, median of "
              f"{self.options.repeats}; {', '.join(self.versions) or 'no peers'}\n")
        table = Table([peer.name for peer in self.peers], self.options.markdown)
        table.print_head()
        for index, case in enumerate(cases):
            try:
                results.append(self.measure(case))
                table.print_result(results[-1])
            except (Failure, subprocess.CalledProcessError) as failure:
                print(f"{case.name}: FAILED: {failure}", flush=True)
                failed = True
            self.tidy(cases[index + 1:])
        print_summary(results, MAIN)
        return failed


def run_inspector(options, folder):
    if not shutil.which("tmux"):
        print("\nThe inspector's benchmark needs tmux.")
        return False
    print(flush=True)
    rows = str(round(20_000_000 * options.scale))
    return subprocess.run([sys.executable, HERE / "inspector.py", RIFFLE, folder, rows]).returncode


def main():
    options = parse_arguments()
    if options.list:
        for name, cases in SETS.items():
            print(f"{name}: {' '.join(case.name for case in cases)}")
        return 0
    if options.keep:
        options.keep = options.keep.resolve()
        options.keep.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="riffle-bench-", dir=options.folder) as folder:
        bench = Bench(options, Path(folder))
        if options.prepare:
            for case in options.chosen:
                bench.store.path(case.input, bench.rows(case))
            return 0
        failed = options.chosen and bench.run()
        if {"inspector", "all"} & set(options.cases):
            failed = run_inspector(options, folder) or failed
    return int(bool(failed))


if __name__ == "__main__":
    sys.exit(main())
