"""How many secrets redaction misses, and how much harmless text it changes, on others' text.

    python -m bench.redaction --gitleaks config/gitleaks.toml --noseyparker CHECKOUT \
        --credsweeper CHECKOUT --kingfisher CHECKOUT --trufflehog CHECKOUT \
        --prose FOLDER --code FOLDER... [--baseline OLD_REDACTION.py]

The secrets are other scanners' rules and samples, taken at their word, though some are ids or
placeholders. The rules were developed on the first four. TruffleHog's tests are held out, so
`--show` prints the failures of every set but that one.
"""

import argparse
import json
import random
import re
import runpy
import string
import time
import tomllib
from pathlib import Path
from re import _parser as parser

import regex
import yaml

from firsthand.text.storable import storable

# CredSweeper also reports things that are not secrets.
NOT_SECRETS = re.compile(r"UUID|Salt|Nonce|\bID\b|Bucket|Domain|Multi|PEM|JKS|PKCS")
HELD_OUT = "missed: TruffleHog's tests"
ON_TOPIC = re.compile(r"passw|secret|token|\bkeys?\b|_key|credential|cookie|authoriz", re.I)
SOURCES = {".py", ".go", ".java", ".kt", ".cs", ".rb", ".rs", ".php", ".ts", ".js"}
CLASSES = {
    parser.CATEGORY_DIGIT: string.digits,
    parser.CATEGORY_WORD: string.ascii_letters + string.digits + "_",
    parser.CATEGORY_SPACE: " ",
    parser.CATEGORY_NOT_SPACE: string.ascii_letters + string.digits,
}
# gitleaks' rules for a vendor's name share this middle part, and most rules this end.
ASSIGNED = re.compile(r"\(\?:\[ \\t\\w\.-\]\{0,20\}\)\[\\s'\"\]\{0,3\}(\)?)\(\?:=\|>.*?\{0,5\}")
END = r"""(?:[\x60'"\s;]|\\[nr]|$)"""


def made_from(nodes, chance):
    """Random text that a parsed pattern matches."""
    for kind, value in nodes:
        if kind is parser.LITERAL:
            yield chr(value)
        elif kind is parser.IN:
            spelt = {
                parser.LITERAL: chr,
                parser.CATEGORY: CLASSES.get,
                parser.RANGE: lambda ends: "".join(map(chr, range(ends[0], ends[1] + 1))),
            }
            negated = value[0][0] is parser.NEGATE
            yield " " if negated else chance.choice("".join(spelt[k](v) for k, v in value))
        elif kind in (parser.MAX_REPEAT, parser.MIN_REPEAT):
            least, most, body = value
            for _ in range(least if kind is parser.MIN_REPEAT else min(most, max(least, 24))):
                yield from made_from(body, chance)
        elif kind is parser.SUBPATTERN:
            yield from made_from(value[3], chance)
        elif kind is parser.BRANCH:
            yield from made_from(chance.choice(value[1]), chance)
        elif kind in (parser.ANY, parser.NOT_LITERAL):
            yield chance.choice(string.ascii_letters)


def gitleaks(path):
    """Five made-up secrets for each rule. A rule that needs a vendor's name gets `VENDOR_KEY=`."""
    chance = random.Random(0)
    for rule in tomllib.loads(path.read_text())["rules"]:
        pattern = ASSIGNED.sub(r"_KEY\1=", rule.get("regex", "")).replace(END, "")
        for old, new in (("(?i)", ""), ("[[:alnum:]]", "[a-zA-Z0-9]"), (r"\z", r"\Z")):
            pattern = pattern.replace(old, new)
        for _ in range(5 if pattern else 0):
            text = "".join(made_from(parser.parse(pattern), chance))
            if found := re.search(pattern, text):
                yield text, max(filter(None, found.groups()), key=len, default=text)


def noseyparker(folder):
    """The examples of its rules for secrets. The secret is the last capture, or a URL's second."""
    for path in sorted(folder.glob("crates/noseyparker/data/default/builtin/rules/*.yml")):
        for rule in yaml.safe_load(path.read_text())["rules"]:
            kinds = set(rule.get("categories", ()))
            for example in rule["examples"] if "secret" in kinds and "hashed" not in kinds else ():
                if found := regex.search(rule["pattern"], example):
                    in_url = "://" in found[0] and len(found.groups()) > 2
                    yield example, found[2 if in_url else found.lastindex or 0]


def kingfisher(folder):
    """The examples of its rules, less the hidden ones that only find a secret's id or host."""
    for path in sorted(folder.glob("data/rules/*.yml")):
        for rule in yaml.safe_load(path.read_text())["rules"]:
            for example in map(str, rule["examples"]) if rule.get("visible", True) else ():
                if found := regex.search(rule["pattern"], example):
                    yield example, found[1 if any(found.groups()[:1]) else 0]


def trufflehog(folder):
    """The cases of its detectors' tests that spell out both a text and one secret in it."""
    case = re.compile(r'input: +`([^`]*)`,\s+want: +\[\]string\{\s*"([^"\\]+)",?\s*\}')
    for path in sorted(folder.glob("pkg/detectors/**/*_test.go")):
        yield from ((text, key) for text, key in case.findall(path.read_text()) if key in text)


def credsweeper(folder, report):
    """The lines of its samples in which its tests expect a credential."""
    lines = {}
    for finding in json.loads((folder / f"tests/data/{report}.json").read_text()):
        data = finding["line_data_list"][-1]
        if not NOT_SECRETS.search(finding["rule"]) and data["value"] in data["line"]:
            lines[data["line"]] = data["value"]
    return lines.items()


def prose(folder):
    """Paragraphs and list items about credentials, outside code blocks."""
    for path in sorted(folder.rglob("*.md")):
        for line in re.sub(r"(?s)```.*?```", "", path.read_text()).splitlines():
            if ON_TOPIC.search(line):
                yield line, None


def code(folders):
    """Distinct lines about credentials, outside tests. A few hold real examples of secrets."""
    paths = (path for folder in folders for path in sorted(folder.rglob("*")))
    sources = (
        it for it in paths if it.suffix in SOURCES and not re.search("(?i)test|spec", str(it))
    )
    lines = (line.strip() for it in sources for line in it.read_text(errors="replace").split("\n"))
    wanted = dict.fromkeys(line for line in lines if ON_TOPIC.search(line) and len(line) < 300)
    return ((line, None) for line in wanted)


def fails(redactor, text, secret):
    """A secret is missed if its middle or its end is left. Harmless text must not change at all."""
    result = redactor(text)
    if secret is None:
        return result != text
    middle = max(len(secret) // 2 - 4, 0)
    pieces = (secret[middle : middle + 8], secret[-8:])
    return any(result.count(piece) >= text.count(piece) for piece in pieces)


def main():
    options = argparse.ArgumentParser(description=__doc__)
    scanners = ("gitleaks", "noseyparker", "credsweeper", "kingfisher", "trufflehog")
    for name in (*scanners, "prose", "baseline"):
        options.add_argument(f"--{name}", type=Path, required=name != "baseline")
    options.add_argument("--code", type=Path, nargs="+", required=True)
    options.add_argument("--show", action="store_true")
    given = options.parse_args()
    redactors = {"now": storable}
    if given.baseline:
        redactors["baseline"] = runpy.run_path(str(given.baseline))["redact"]
    sets = {
        "missed: gitleaks' rules": gitleaks(given.gitleaks),
        "missed: Nosey Parker's examples": noseyparker(given.noseyparker),
        "missed: CredSweeper, code": credsweeper(given.credsweeper, "output"),
        "missed: CredSweeper, documents": credsweeper(given.credsweeper, "doc"),
        "missed: Kingfisher's examples": kingfisher(given.kingfisher),
        HELD_OUT: trufflehog(given.trufflehog),
        "changed: prose": prose(given.prose),
        "changed: code": code(given.code),
    }
    for title, found in sets.items():
        cases, cells = list(found), []
        for name, redactor in redactors.items():
            started = time.process_time()
            failed = [case for case in cases if fails(redactor, *case)]
            seconds = time.process_time() - started
            cells.append(f"{name} {len(failed)} ({len(failed) / len(cases):.1%}, {seconds:.2f} s)")
            for text, secret in (
                failed if given.show and name == "now" and title != HELD_OUT else ()
            ):
                print(f"    {storable(text)[:230]!r}", repr((secret or text)[:60]))
        print(f"{title}, of {len(cases)}: {'; '.join(cells)}")


if __name__ == "__main__":
    main()
