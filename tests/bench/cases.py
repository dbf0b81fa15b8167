"""What is measured. A case gives riffle's command as a user would type it, and the same work as a
query for the peers. A target is the least ratio of the fastest rival's time to riffle's."""

import dataclasses
from pathlib import Path

HERE = Path(__file__).resolve().parent
JOBS = HERE.parent.parent / "samples" / "jobs"
BUILD = HERE.parent.parent / "build"
M = 1_000_000


@dataclasses.dataclass(frozen=True)
class Key:
    column: int
    descending: bool = False
    order: str = None  # in place of the column's own: size, natural, locale or icase


@dataclasses.dataclass(frozen=True)
class Sort:
    keys: tuple
    unique: bool = False
    top: int = None
    check: bool = False
    separator: str = None  # the output's


@dataclasses.dataclass(frozen=True)
class Count:
    rank: bool


@dataclasses.dataclass(frozen=True)
class Group:
    """By the first column, with aggregates of the second."""
    functions: tuple


@dataclasses.dataclass(frozen=True)
class Rival:
    """In place of the peers: other arguments for riffle, or a bash script from $IN to $OUT."""
    name: str
    riffle: str = None
    script: str = None
    share: float = 1  # of the case's rows
    same_output: bool = True


@dataclasses.dataclass(frozen=True)
class Case:
    name: str
    input: str
    rows: int
    riffle: str
    query: object  # a Sort, Count, Group or Rival
    target: object = 2  # or None, or one for each peer by name
    peers: tuple = ("duckdb", "clickhouse")  # those that can be the fastest
    piped: bool = False
    parts: int = None
    threads: int = None
    memory: int = None  # MiB
    portable: bool = False
    grows: bool = False  # the map puts out more than it reads, and the memory target goes by that
    shows_serial: bool = False


ALL = ("duckdb", "clickhouse", "polars", "sort")
TABLES = ("duckdb", "clickhouse", "polars")

BY_NAME = "sort -k 1 -k 2"
NAME_AGE = Sort((Key(1), Key(2)))
FIRST = Sort((Key(1),))
RANKED = Sort((Key(2, descending=True), Key(1)))
WORDS = "count --words space"
MAPPER, REDUCER = f"awk -f {HERE}/map.awk", f"awk -f {HERE}/reduce.awk"


def by_name(name, source="people", rows=10 * M, **more):
    return Case(name, source, rows, BY_NAME, NAME_AGE, **more)


def by_first(name, source, key, order=None, rows=10 * M, **more):
    return Case(name, source, rows, f"sort -k {key}", Sort((Key(1, order=order),)), **more)


MAIN = [
    by_name("names", "names", 20 * M, target=5, peers=ALL),
    by_name("people", target=5, peers=ALL),
    Case("rank", "counts", 10 * M, "rank", RANKED, 4, ALL),
    Case("lines", "lines", 3 * M, "sort", FIRST, 3, ALL),
    Case("urls", "urls", 4 * M, "sort", FIRST, 2.5, ALL),
    Case("orders", "orders", 5 * M, "sort -k customer -k date -k amount",
         Sort((Key(2), Key(3), Key(4))), 4, TABLES),
    Case("count", "text", 4 * M, f"{WORDS} --rank", Count(rank=True), 3, TABLES),
    Case("group", "readings", 20 * M, "group -k 1 --min 2 --max 2 --mean 2",
         Group(("min", "max", "mean")), 4, TABLES),
]

JOB_CASES = [
    Case("count-unicode", "prose", 4 * M, "count",
         Rival("--words space", WORDS, same_output=False), 1 / 1.5),
    Case("group-distinct", "people", 10 * M, "group -k 1 --count --sum 2", Group(("count", "sum")),
         3, TABLES),
    Case("wordcount.c", "text", 4 * M, f"run {JOBS}/wordcount.c",
         Rival("built-in", WORDS), 1 / 1.5),
    Case("wordcount.so", "text", 4 * M, f"run {BUILD}/wordcount.so",
         Rival("built-in", WORDS), 1 / 1.5),
    Case("students.c", "people", 10 * M, f"run {JOBS}/students.c",
         Sort(NAME_AGE.keys, unique=True, separator="\t")),
    Case("stream", "text", 2 * M, f"stream --mapper '{MAPPER}' --reducer '{REDUCER}'",
         Rival("pipeline", script=f'{MAPPER} "$IN" | "$SORT" | {REDUCER} > "$OUT"')),
]

SPILL = [
    Case(name, "lines", 20 * M, "sort", FIRST, {"sort": 3, "duckdb": 2}, ("sort", "duckdb"),
         memory=200, piped=piped) for name, piped in (("spill", False), ("spill-pipe", True))
]

WIDE = [
    by_name("pipes", piped=True),
    by_name("parts-1", parts=1),
    by_name("parts-64", parts=64),
    by_name("small-files", "files"),
    by_name("gzip", "gzip"),
    by_name("zstd", "zstd"),
    by_name("100-columns", "wide", M // 2, peers=ALL),
    by_name("all-quoted", "quoted"),
    by_name("crlf", "crlf"),
    by_name("non-ascii", "accents"),
    by_name("sorted", "sorted", peers=ALL),
    by_name("reversed", "reversed", peers=TABLES),
    by_name("all-equal", "equal", peers=ALL),
    by_name("hot-key", "hot"),
    by_name("portable", portable=True),
    by_name("j1", threads=1),
    by_name("j64", threads=64),
    by_first("key-int", "ints", "1:int", peers=TABLES),
    by_first("key-num", "decimals", "1:num", peers=TABLES),
    by_first("key-date", "dates", "1:date", peers=TABLES),
    by_first("key-size", "sizes", "1:size", "size", 6 * M, peers=("sort",)),
    by_first("key-natural", "versions", "1:natural", "natural", 6 * M, peers=("sort",)),
    Case("key-bytes", "people", 10 * M, "sort -k 1:bytes -k 2", NAME_AGE),
    Case("key-icase", "people", 10 * M, "sort -k 1:icase -k 2",
         Sort((Key(1, order="icase"), Key(2)))),
    Case("key-locale", "accents", 6 * M, "sort -k 1:locale=de -k 2",
         Sort((Key(1, order="locale"), Key(2))), grows=True),
    Case("unique", "names", 20 * M, f"{BY_NAME} -u", Sort(NAME_AGE.keys, unique=True), 2, TABLES),
    Case("top-10", "people", 10 * M, f"{BY_NAME} --top 10", Sort(NAME_AGE.keys, top=10), 2, TABLES),
    Case("check", "sorted", 10 * M, f"{BY_NAME} --check", Sort(NAME_AGE.keys, check=True), 2,
         ("sort",)),
    Case("sequence-in", "sequence", 10 * M, "rank", RANKED),
    Case("sequence-out", "counts", 10 * M, "rank --out-format sequencefile", RANKED),
    Case("count-default", "text", 4 * M, "count", Count(rank=False)),
    Case("count-letters", "text", 4 * M, "count --words letters", Count(rank=False)),
    Case("cat-gzip", "gzip", 10 * M, "cat", Rival("gzip", script='gzip -dc "$IN" > "$OUT"'), None),
]

SCALING = [
    dataclasses.replace(case, name=f"{case.name}-{suffix}", riffle=case.riffle + options,
                        query=rival, target=target, shows_serial=rival.same_output)
    for case in MAIN for suffix, options, rival, target in (
        ("2-threads", " -j 2", Rival("-j 1", f"{case.riffle} -j 1"), 1.8),
        ("10-times", "", Rival("a tenth", case.riffle, share=0.1, same_output=False), 1 / 12))
]


def shrunk(rows, suffix):
    """Every case again on a small input, where only the plain sorts have a target. ClickHouse is
    left out, since its time there is less than the noise in Node's start-up."""
    return [dataclasses.replace(
        case, name=f"{case.name}-{suffix}", rows=rows, peers=("sort", "duckdb"),
        target={"sort": 1 / 4} if rows == 1000 and case in MAIN else None)
        for case in MAIN + JOB_CASES + WIDE]


SETS = {
    "main": MAIN,
    "jobs": JOB_CASES,
    "spills": SPILL,
    "wide": WIDE,
    "scaling": SCALING,
    "1k": shrunk(1000, "1k"),
    "100k": shrunk(100_000, "100k"),
}
