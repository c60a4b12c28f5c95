"""Cuts a rule file into rules. Each keeps its headings, its lead-in and its example."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import median

from markdown_it.tree import SyntaxTreeNode

from firsthand.messages.memory import Kind
from firsthand.text.redaction import redact
from firsthand_gateway.adopt.texts import LONGEST_STATEMENT, Passage, pieces
from firsthand_gateway.ingest.notes import Note, Section, span

LISTS = ("bullet_list", "ordered_list")
MARKER = re.compile(r"^\s*(?:[-+*]|\d+[.)])\s+(?:\[[ xX]\]\s+)?")
BOLD_LABEL = re.compile(r"(\*\*|__)[^*_\n]+\1:?")
OBLIGES = re.compile(
    r"\b(?:must|never|always|do not|don['’]t|avoid|should(?:n['’]t)?|only|prefer|required?"
    r"|forbidden|ensure|make sure)\b|(?:^|[.:*] )(?:use|no|keep|follow|write|put|name)\b",
    re.IGNORECASE,
)
LISTS_RULES = re.compile(r"\b(?:rule|guideline|convention|principle|standard|practice)s\b", re.I)
# A sentence that begins so makes no sense without the one before it.
CONTINUES = re.compile(
    r"[*_]*(?:this|that|these|those|it|they|otherwise|instead|so|but|and|or|then|because|however"
    r"|if (?:not|so)|for (?:example|instance)|e\.g|(?:why|reason|rationale|exceptions?|examples?"
    r"|good|bad|correct|wrong|incorrect)[*_]*:)(?!\w)",
    re.IGNORECASE,
)
# What hosts write at the top of a new file; lines that only import, link or mark up.
SAYS_NOTHING = re.compile(
    r"This (?:file|document) provides guidance (?:to|for) [^\n]*"
    r"|(?:\s*(?:@\S+|</?[\w-]+>|(?:[-+*]|\d+[.)])? ?!?\[[^\]\n]*\]\([^)\n]*\)))+"
)
FILE_TITLE = re.compile(r"\W*(?:claude|agents|gemini|memory)(?:\W*|(?:\.local)?\.md\b.*)", re.I)
# Items of at most this many words, after a lead-in, are the parts of one sentence.
FRAGMENT_WORDS = 3
LONGEST_LEAD = 400


@dataclass(frozen=True)
class Rule:
    start: int
    end: int
    text: str
    leads: tuple[str, ...] = ()
    is_procedure: bool = False


def read(note: Note, path: str, globs: Sequence[str] = ()) -> Iterator[Passage]:
    for at, section in enumerate(note.sections):
        trail = [each for each in section.trail if each and not FILE_TITLE.fullmatch(each)]
        rules = list(_rules(note, section))
        is_leaf = all(each.level <= section.level for each in note.sections[at + 1 : at + 2])
        if not section.blocks and is_leaf and trail and OBLIGES.search(trail[-1]):
            rules = [Rule(section.start, section.body_start, trail.pop())]
        heading = " > ".join(trail)
        for rule in (each for each in rules if not SAYS_NOTHING.fullmatch(each.text)):
            context = "".join(f"{each.rstrip(':.')}: " for each in (heading, *rule.leads) if each)
            for text in pieces(redact(rule.text), LONGEST_STATEMENT // 2):
                yield Passage(
                    source="rule",
                    path=path,
                    lines=(rule.start + 1, rule.end),
                    heading=heading,
                    excerpt=text,
                    date=section.date or note.date,
                    text=_joined(context, text),
                    kind=_kind(rule, f"{context}{text}"),
                    applies_to=", ".join(globs),
                )


def _joined(context: str, text: str) -> str:
    is_block = text.startswith(("```", "~~~", "|")) or MARKER.match(text)
    return f"{context.rstrip()}\n{text}".lstrip() if is_block else context + text


def _kind(rule: Rule, text: str) -> Kind:
    prose = text.partition("```")[0]
    if rule.is_procedure:
        return Kind.PROCEDURE
    if OBLIGES.search(prose):
        return Kind.CONSTRAINT
    return Kind.PROCEDURE if re.search(r"```(?:ba|z)?sh|```console|\b[Rr]un `", text) else Kind.FACT


def _rules(note: Note, section: Section) -> list[Rule]:
    rules: list[Rule] = []
    after_list = False
    for block in (each for each in section.blocks if each.type != "hr"):
        whole = _whole(note, block)
        last = rules[-1] if rules and not after_list else None
        after_list = block.type in LISTS
        if after_list:
            lead = rules.pop() if last and _leads_in(last.text) else None
            if lead and lead.start < (line := lead.end - 1) and "```" in lead.text:
                # A lead-in that had joined the example before it.
                rules.append(replace(lead, end=line, text=lead.text.rpartition("\n")[0].rstrip()))
                lead = Rule(line, lead.end, note.text(line, lead.end))
            rules += _list(note, block, lead, " ".join(section.trail[-1:]))
        elif last and (
            block.type in ("fence", "code_block")
            or _leads_in(last.text)
            or CONTINUES.match(whole.text)
        ):
            rules[-1] = replace(last, end=whole.end, text=f"{last.text}\n{whole.text}")
        else:
            rules += _lines(whole) if block.type == "paragraph" else [whole]
    return rules


def _whole(note: Note, block: SyntaxTreeNode) -> Rule:
    start, end = span(block)
    text = textwrap.dedent(note.text(start, end))
    return Rule(start, start + text.count("\n") + 1, text)


def _leads_in(text: str) -> bool:
    last = text.rpartition("\n")[2]
    return last.rstrip("*_").endswith((":", "：")) or bool(BOLD_LABEL.fullmatch(last))


def _lines(paragraph: Rule) -> list[Rule]:
    """Some files give one rule on each line, with no list marks."""
    lines = paragraph.text.split("\n")
    stopped = [line.rstrip().endswith((".", "!", "。")) for line in lines]
    stand_alone = all(line[:1].isupper() or not line.isascii() for line in lines)
    is_wrapped = any(len(line) > 60 and not stop for line, stop in zip(lines, stopped, strict=True))
    if is_wrapped or not stand_alone or any(map(_leads_in, lines[:-1])):
        return [paragraph]
    rules: list[Rule] = []
    for at, line in enumerate(lines, paragraph.start):
        if rules and CONTINUES.match(line):
            rules[-1] = replace(rules[-1], end=at + 1, text=f"{rules[-1].text}\n{line}")
        else:
            rules.append(Rule(at, at + 1, line.strip()))
    return rules


def _list(note: Note, block: SyntaxTreeNode, lead: Rule | None, heading: str) -> list[Rule]:
    items = [_item(note, each) for each in block.children]
    is_steps = block.type == "ordered_list" and not _are_rules(items, lead, heading)
    is_fragments = median(len(each.text.split()) for each in items) <= FRAGMENT_WORDS
    is_fragments &= not any(OBLIGES.search(each.text) for each in items)
    if is_steps or is_fragments or (lead and len(lead.text) > LONGEST_LEAD):
        whole = replace(_whole(note, block), is_procedure=is_steps)
        if lead:
            whole = replace(whole, start=lead.start, text=f"{lead.text}\n{whole.text}")
        return [replace(whole, leads=lead.leads if lead else ())]
    leads = (
        (*lead.leads, " ".join(lead.text.replace("**", "").rstrip(":： ").split())) if lead else ()
    )
    rules = []
    for node, item in zip(block.children, items, strict=True):
        item = replace(item, leads=leads)
        label = _label(note, node, item)
        rules += _list(note, node.children[1], label, heading) if label else [item]
    return rules


def _are_rules(items: Sequence[Rule], lead: Rule | None, heading: str) -> bool:
    """Whether a numbered list holds rules, and not the steps of one procedure."""
    firm = sum(
        bool(re.search(r"(?i)\b(?:must|never|always|do not|don't)\b", it.text)) for it in items
    )
    return bool(LISTS_RULES.search(lead.text if lead else heading)) or 2 * firm >= len(items)


def _item(note: Note, node: SyntaxTreeNode) -> Rule:
    whole = _whole(note, node)
    first, _, rest = whole.text.partition("\n")
    return replace(whole, text=f"{MARKER.sub('', first)}\n{textwrap.dedent(rest)}".strip() or "-")


def _label(note: Note, node: SyntaxTreeNode, item: Rule) -> Rule | None:
    """The words of an item that only introduces a list of its own."""
    if len(node.children) != 2 or node.children[1].type not in LISTS:
        return None
    words = MARKER.sub("", _whole(note, node.children[0]).text)
    # "Never do X, except:" must not be parted from its exceptions.
    is_label = _leads_in(words) and not OBLIGES.search(words)
    return replace(item, text=words) if is_label else None
