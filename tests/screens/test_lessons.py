"""The lessons and their menu, on the screen and as handouts."""

import collections
import re
import unittest

import support
from screens import SIZES, ScreenTest


class Lessons(ScreenTest):
    def test_menu(self):
        self.tour("menu", "riffle demo", ("", "Five million"), ("Down j", "▶  3"))

    def test_students(self):
        self.tour("students", "riffle demo students", ("", "composite key"),
                  ("s s s Right Right", "Bob,20 goes to partition 0"),
                  ("End Down Down f", "Following Bob,20"), ("Right", "Inside the key"),
                  ("Right", "Before"))

    def test_wordcount(self):
        self.tour("wordcount", "riffle demo wordcount", ("End", "became"),
                  ("Right s s n n n n n", "folds"), ("End Right", "6 pairs"),
                  ("Right End", "数据 3"))

    def test_rank(self):
        self.tour("rank", "riffle demo rank", ("End BTab f", "Following"), ("[", "job 1 of 2"),
                  ("End Right", "inverted"), ("Right", "sections:4"))

    def test_partitions(self):
        self.tour("partitions", "riffle demo partitions", ("End", "not a sorted whole"),
                  ("Right", "91%"), ("Right", "sampling"))

    def test_secondary(self):
        self.tour("secondary", "riffle demo secondary", ("s s s s s n n", "nothing"),
                  ("End Right", "secondary sort"), ("Right", "8 groups"))

    @unittest.skipIf(support.SANITIZED, "five million rows are slow under a sanitizer")
    def test_big(self):
        terminal = self.start("riffle demo big", "● paused", "5,000,000 rows")
        terminal.press("Space")
        for size in reversed(SIZES):
            terminal.resize(*size)
            screen = terminal.until(lambda screen: "✔ done" in screen and "q quit" in screen
                                    and len(screen.splitlines()[-2]) == size[0])
            self.assertIn("Output · 5,000,000 rows", screen)
            self.assertEqual(screen.count("✔ written"), 4)

    def test_one_arrow_leads_from_the_menu_through_a_lesson_and_back(self):
        terminal = self.start("riffle demo", "q quit")
        terminal.press("Right")
        steps = int(re.search(r"step 0 of (\d+)", terminal.wait("step 0 of"))[1])
        terminal.press(*["Right"] * (steps + 1))
        terminal.wait("2 of 3")
        terminal.press("Left")
        terminal.wait("1 of 3")
        terminal.press("End", "Right", "Right", "Right")
        terminal.wait("Five million rows")

    def test_sentences_follow_an_experiment(self):
        terminal = self.start("riffle demo students", "q quit")
        terminal.press("e", "+", "p")
        terminal.wait("3 reducers, hash", "Parts joined    not sorted")
        terminal.press("Enter", "s", "s", "s", "n")
        terminal.wait("the hash of (Tilda, 22)", "divided by 3")


class Handouts(support.TestCase):
    def handout(self, name, **options):
        return " ".join(self.output("demo", name, "--headless", **options).decode().split())

    def test_each_lesson_makes_its_point(self):
        points = {
            "students": ["age decides, and 20 is after 9", "00 00 00 14", "7 rows instead of 8"],
            "wordcount": ["folds the two into (to, 2)", "6 pairs instead of 11", "数据 3"],
            "rank": ["job 2 of 2: rank", "in the fixed section", "3 is below 5"],
            "partitions": ["not a sorted whole", "gets 91% of the records", "now sorted"],
            "secondary": ['the hash of "Oslo"', "joins the same group", "8 groups instead of 3"],
        }
        for name, texts in points.items():
            handout = self.handout(name)
            for text in texts:
                self.assertIn(text, handout)

    def test_a_handout_is_the_same_under_any_locale(self):
        self.assertEqual(*(self.output("demo", "wordcount", env={"LC_ALL": name})
                           for name in ("C", "C.UTF-8")))

    def test_an_unknown_lesson_is_refused_with_the_list(self):
        self.assertIn("students, wordcount", self.error("demo", "algebra", status=2))


class Trace(support.TestCase):
    def test_the_walk_through_agrees_with_the_parts(self):
        words = [f"w{number * number % 23}" for number in range(60)]
        self.write("words", "".join(" ".join(words[at:at + 6]) + "\n" for at in range(0, 60, 6)))
        for number, options in enumerate([["--no-combiner"], ["--partition", "hash"], []]):
            said = self.riffle("count", "--trace", "-R", 3, "-d", number, *options, "words").stderr
            said = " ".join(said.decode().split())
            self.assertEqual(re.findall(r"emits \((\w+), 1\)", said), words)
            parts = support.parts(self.dir / str(number))
            sent = collections.Counter()
            moves = re.findall(r"\((\w+), (\d+)\)[^(]*? goes to partition (\d)", said)
            for word, count, part in moves:
                self.assertIn(f"{word}\t".encode(), parts[int(part)])
                sent[word] += int(count)
            self.assertEqual(sent, collections.Counter(words))

    def test_tracing_leaves_the_result_alone_and_escapes_data(self):
        result = self.riffle("sort", "--trace", input=b"b\x1b[2J\na\n")
        self.assertEqual(result.stdout, b"a\nb\x1b[2J\n")
        self.assertIn(b"b\\x1b[2J", result.stderr)
        self.assertNotIn(b"\x1b", result.stderr)

    def test_empty_input_and_no_reducers(self):
        self.assertIn(b"0 lines became 0 rows", self.riffle("count", "--trace").stderr)
        said = self.riffle("count", "--trace", "-R", 0, input="a b\n").stderr
        self.assertIn(b'emits "b 1" from line 1', said)
        self.assertIn(b"no reducers", said)

    def test_the_limit(self):
        result = self.riffle("count", "--trace", "--words", "space", input="a\n" * 100001)
        self.assertEqual(result.stdout, b"a\t100001\n")
        self.assertIn(b"too large to trace", result.stderr)
