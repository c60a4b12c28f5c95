"""What the readers make of rule files, decision records, docs, commits and exported Markdown."""

from datetime import UTC, datetime
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from firsthand.messages.memory import Kind, Memory
from firsthand_gateway.adopt import rule_files
from firsthand_gateway.adopt.readers import auto_memory, commits, decisions, docs, exported, rules
from firsthand_gateway.adopt.readers.other_markup import AS_MARKDOWN
from firsthand_gateway.ingest import notes

NOW = datetime(2026, 6, 1, tzinfo=UTC)
RULES = """\
# CLAUDE.md

This file provides guidance to Claude Code (claude.ai/code) when working in this repository.

@docs/style.md

## Testing

- Never mock the database,
  because mocks hid a broken migration.
- Run the tests with:
  ```sh
  make test
  ```

### Forbidden in CI
Do not do these:
* Calling the payment sandbox from a test
* Sleeping to wait for a queue

## Releasing
1. Tag the commit.
2. Push the tag.

Supported targets:
- Linux
- macOS

## Never push to main

## Style
Use tabs in Makefiles.
Otherwise make fails.
Prefer early returns.
<!-- Not for agents. -->
"""


def note(text, name="a.md"):
    return notes.parse(Path(name), text, NOW)


def test_each_rule_is_whole_with_its_context():
    found = [(it.lines, it.kind, it.text) for it in rules.read(note(RULES), "CLAUDE.md")]
    forbidden = "Testing > Forbidden in CI: Do not do these: "
    assert found == [
        (
            (9, 10),
            "constraint",
            "Testing: Never mock the database,\nbecause mocks hid a broken migration.",
        ),
        ((11, 14), "procedure", "Testing: Run the tests with:\n```sh\nmake test\n```"),
        ((18, 18), "constraint", f"{forbidden}Calling the payment sandbox from a test"),
        ((19, 19), "constraint", f"{forbidden}Sleeping to wait for a queue"),
        ((22, 23), "procedure", "Releasing:\n1. Tag the commit.\n2. Push the tag."),
        ((25, 27), "fact", "Releasing: Supported targets:\n- Linux\n- macOS"),
        ((29, 29), "constraint", "Never push to main"),
        ((32, 33), "constraint", "Style: Use tabs in Makefiles.\nOtherwise make fails."),
        ((34, 34), "constraint", "Style: Prefer early returns."),
    ]


@pytest.mark.parametrize(
    ("name", "front", "globs", "at_start"),
    [
        (
            ".cursor/rules/a.mdc",
            "globs: *.ts,src/**/*.{js,jsx}",
            ("*.ts", "src/**/*.{js,jsx}"),
            False,
        ),
        (".cursor/rules/a.mdc", "description: x: y\nglobs:\nalwaysApply: true", (), True),
        ("web/.cursor/rules/a.mdc", 'globs: ["*.ts"]', ("web/**/*.ts",), False),
        (".claude/rules/a.md", "paths:\n  - **/*.py\n  - 'db/*'", ("**/*.py", "db/*"), False),
        (".github/instructions/a.instructions.md", 'applyTo: "**"', (), True),
        ("api/AGENTS.md", "title: x", ("api/**",), True),
    ],
)
def test_path_globs(name, front, globs, at_start):
    reach = rule_files.reach(note(f"---\n{front}\n---\nBe brief."), *rule_files.convention(name))
    assert (reach.globs, reach.at_start) == (globs, at_start)


@pytest.mark.parametrize(
    "text",
    [
        "---\ncreated: 2024-02-03\n---\nx",
        "---\nupdated: 2025-01-01\ncreated_at: '2024-02-03T09:00:00Z'\n---\nx",
        "+++\npubDate = 2024-02-03\n+++\nx",
        "# A\n\n**Date:** February 3rd, 2024\n",
        "# A\n\n_Written on 3 Feb 2024_\n",
        "# A\n\n- Last updated: 2024/2/3 (by the web team)\n",
        "# A\n\n| Status | Done |\n|---|---|\n| Date | 2024-02-03 |\n",
        "# A\n\n## Status\n\nDone\n\n## Date\n\n3 February 2024\n",
        "# A\n```\nDate: 2020-01-01\n```\nCreated: 2024-02-03\n",
    ],
)
def test_a_notes_date_in_the_forms_that_people_write(text):
    assert note(text).date.date().isoformat() == "2024-02-03"


def test_dates_in_names_and_what_is_no_date():
    assert note("x", "20240203-standup.md").date == datetime(2024, 2, 3, tzinfo=UTC)
    assert note("# Standup, Feb 3, 2024\nx").sections[1].date == datetime(2024, 2, 3, tzinfo=UTC)
    assert note("# A\nCreated: 2000\nUpdated: often\nDate: 2030-01-01\n").date is None


def nygard(number, title, status, date, decision):
    return (
        f"# {number}. {title}\n\nDate: {date}\n\n## Status\n\n{status}\n\n"
        f"## Context\n\nHashes must resist GPUs.\n\n## Decision\n\n{decision}\n"
    )


def decided(files):
    records = [decisions.record(note(text, name), f"adr/{name}") for name, text in files.items()]
    return list(decisions.passages(records, NOW))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Superceded by [2. Use Argon2](0002-argon2.md)", "Accepted"),
        ("~~Accepted~~ Superseded by ADR-0002", "Accepted"),
        ("Accepted", "Accepted\n\nSupercedes [1. Use bcrypt, now deprecated](0001-bcrypt.md)"),
        ("Accepted", "Supersedes ADR 1"),
    ],
)
def test_a_superseded_record_ends_when_its_heir_begins(old, new):
    first, second = decided(
        {
            "0001-bcrypt.md": nygard(1, "Use bcrypt", old, "2023-01-05", "We use bcrypt."),
            "0002-argon2.md": nygard(2, "Use Argon2", new, "3 March 2024", "We use Argon2id."),
        }
    )
    assert second.text == (
        "Use Argon2. We use Argon2id.\nWhy: Hashes must resist GPUs.\nAccepted (2024-03-03)."
    )
    assert (first.valid_to, first.superseded_by, second.valid_to) == (second.date, second, None)
    assert not second.tentative


@pytest.mark.parametrize("word", ["Partly", "Partially"])
def test_a_record_that_is_superseded_in_part_still_holds(word):
    status = f"{word} superseded by [2. Use Argon2](0002-argon2.md)"
    first, _ = decided(
        {
            "0001-bcrypt.md": nygard(1, "Use bcrypt", status, "2023-01-05", "We use bcrypt."),
            "0002-argon2.md": nygard(2, "Use Argon2", "Accepted", "2024-03-03", "We use Argon2."),
        }
    )
    assert (first.valid_to, first.tentative) == (None, False)
    assert first.text.endswith(f"Since then: {word} superseded by 2. Use Argon2")


def test_a_table_of_contents_is_no_rule():
    contents = "# Contents\n1. [Testing](#testing)\n2. [Style](#style)\n"
    assert list(rules.read(note(contents), "AGENTS.md")) == []


def test_only_what_was_chosen_is_a_decision():
    madr = (
        "---\nstatus: {}\ndate: 2024-01-02\n---\n# Queue\n## Considered Options\n* Kafka\n* Redis\n"
        '## Decision Outcome\nChosen option: "Redis", because we run it.\n'
        "### Consequences\nKafka is out.\n## Pros and Cons of the Options\n### Kafka\nIt scales.\n"
    )
    (accepted,) = decided({"1.md": madr.format("accepted")})
    assert accepted.text == (
        'Queue. Chosen option: "Redis", because we run it.\nAccepted (2024-01-02).'
    )
    assert [it.tentative for it in decided({"1.md": madr.format("on hold")})] == [True]
    assert [it.valid_to for it in decided({"1.md": madr.format("deprecated")})] == [NOW]
    (rejected,) = decided({"1.md": madr.format("rejected")})
    assert (rejected.source, rejected.text) == ("doc", "")
    assert "(rejected, and not a decision)" in rejected.excerpt
    assert decisions.record(note(madr), "adr/adr-template.md") is None


def test_docs_are_cut_between_blocks_and_say_something():
    filler = "The worker retries a failed job three times. " * 30
    text = (
        f"# Guide\n\nDate: 2024-01-01\n\n## Jobs\n\n{filler}\n\n{filler}Run:\n\n```sh\nwork\n```\n"
    )
    first, second = docs.read(note(text), "guide.md")
    assert (first.lines, second.lines) == ((5, 7), (9, 13))
    assert second.excerpt == f"Guide > Jobs\n{filler}Run:\n\n```sh\nwork\n```"


def test_auto_memory():
    kept = note(
        "---\nname: No mocks\nmetadata:\n  type: feedback\n---\nUse a real one.\n\nWhy: x.\n"
    )
    assert [(it.kind, it.text) for it in auto_memory.read(kept, "a.md")] == [
        ("constraint", "No mocks: Use a real one.\n\nWhy: x.")
    ]
    index = note("- [No mocks](a.md) - on tests\n- The staging host is called borg\n")
    assert [it.text for it in auto_memory.read(index, "MEMORY.md")] == [
        "The staging host is called borg"
    ]


def test_commits_that_explain_and_reverts():
    why = "\n\nThe pool ran dry under load, so each worker gets its own."
    messages = [
        f'Revert "Pool per worker"\n\nThis reverts commit {"b" * 40}.',
        f"Pool per worker{why}\n\nSigned-off-by: Author One <one@example.com>",
        "Fix typo\n\nCo-authored-by: Author One Two Three Four <one@example.com>",
        "Tidy (#4)\n\n* fix the first of the tests\n\n* fix the second of the tests",
        f'Add mail (#5)\n\n* Revert "try SMTP"\n\nThis reverts commit {"9" * 40}.',
    ]
    log = [commits.Commit(c * 40, NOW, "One", it) for c, it in zip("abcdf", messages, strict=True)]
    log.append(commits.Commit("e" * 40, NOW, "dependabot[bot]", f"Bump{why}"))
    assert [said for _, said in commits.explaining(log)] == [
        'Reverts commit bbbbbbbbbb (Pool per worker).\nRevert "Pool per worker"',
        f"Reverted on 2026-06-01, by commit aaaaaaaaaa.\nPool per worker{why}",
    ]


PARTS = ["# a", "## Fact", "> b", "- Symptom: c", "```", "---", "<!-- d", "e", "", "  f", "===="]
TEXTS = st.lists(st.sampled_from(PARTS), max_size=8).map("\n".join)


@given(st.lists(TEXTS.map(str.strip).filter(bool), min_size=1, max_size=3))
def test_exported_markdown_reads_back(texts):
    memories = [
        Memory(kind=Kind.FIX, text=it, valid_from=NOW, symptom="E1\nE2", applies_to="v2")
        for it in texts
    ]
    back = exported.read(note("\n".join(exported.write(memories))), "team.md")
    assert [(it.kind, it.text, it.date, it.symptom, it.applies_to) for it in back] == [
        ("fix", it, NOW, "E1\nE2", "v2") for it in texts
    ]


@given(st.lists(st.sampled_from([*PARTS, "- g:", "  - h", "1.", "-", "Never i", "|j|\n|-|"])))
def test_no_rule_file_loses_a_word(lines):
    parsed = note("\n".join(["x", "", *lines]))
    said = "\n".join(it.text for it in rules.read(parsed, "AGENTS.md"))
    bodies = "".join(map(parsed.body, parsed.sections))
    assert set(filter(str.isalpha, bodies)) <= set(said)


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        (".rst", "=====\nQueue\n=====\n:Status: Proposed\n\nDecision\n--------\nUse Redis.\n"),
        (".adoc", "= Queue\n\n\n:status: Proposed\n\n== Decision\n\nUse Redis.\n"),
    ],
)
def test_other_markup(suffix, text):
    found = decisions.record(note(AS_MARKDOWN[suffix](text)), f"adr/1{suffix}").passage
    assert (found.text, found.lines) == ("Queue. Use Redis.\nProposed, and not decided.", (1, 8))
