"""How many changed functions an anchor catches, and how many unchanged ones it flags.

    python -m bench.staleness REPOSITORY [--commits 50] [--list]
    python -m bench.staleness FOLDER --reformat 'COMMAND' [--list]

The first form replays a git repository's history. Before each commit, every Python function in
the files that it touches is anchored; after it, the anchors are checked. The truth is Python's own
`ast`, without docstrings, followed through the renames that git finds. The second form anchors
every function in any language, runs a formatter, and expects nothing to be flagged.
Both work on a temporary copy.
"""

import argparse
import ast
import shlex
import shutil
import subprocess
import tempfile
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import structlog

from firsthand.messages.anchors import AnchorCheck, CheckAnchorsRequest, ResolveAnchorsRequest
from firsthand.messages.common import Anchor
from firsthand_indexer.analysis.facts import CALLABLE_KINDS
from firsthand_indexer.server.anchors import check_anchors, resolve_anchors
from firsthand_indexer.workspace.registry import WorkTrees
from tests.harness import git

BUDGET_SECONDS = 600
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


class WithoutDocstrings(ast.NodeTransformer):
    def visit_Expr(self, node: ast.Expr) -> ast.AST | None:
        is_text = isinstance(node.value, ast.Constant) and isinstance(node.value.value, str)
        return None if is_text else self.generic_visit(node)

    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        node.kind = None  # The `u` of `u"text"`.
        return node


def functions(node: ast.AST, prefix: str = "") -> Iterator[tuple[str, ast.AST]]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, FUNCTIONS):
            yield prefix + child.name, child
        else:
            name = f"{child.name}." if isinstance(child, ast.ClassDef) else ""
            yield from functions(child, prefix + name)


def forms_in(file: Path) -> dict[str, list[str]] | None:
    """Each function's syntax trees by its name; None for a file that Python cannot parse."""
    try:
        tree = WithoutDocstrings().visit(ast.parse(file.read_bytes() if file.exists() else ""))
    except SyntaxError:
        return None
    forms = defaultdict(list)
    for name, node in functions(tree):
        forms[name].append(ast.dump(node))
    return {name: sorted(each) for name, each in forms.items()}


class Copy:
    def __init__(self, trees: WorkTrees, root: Path) -> None:
        self.trees, self.root = trees, root

    def anchors(self, targets: Sequence[str]) -> Sequence[Anchor]:
        request = ResolveAnchorsRequest(
            repo=str(self.root), about=tuple(targets), budget_seconds=BUDGET_SECONDS
        )
        return resolve_anchors(self.trees, request).anchors

    def check(self, anchors: Sequence[Anchor]) -> Sequence[AnchorCheck]:
        request = CheckAnchorsRequest(
            repo=str(self.root), anchors=tuple(anchors), budget_seconds=BUDGET_SECONDS
        )
        return check_anchors(self.trees, request).checks


def place(anchor: Anchor) -> tuple[str, str]:
    """The file of an anchor's target, and its name there."""
    (fingerprint,) = anchor.fingerprints
    return fingerprint.path, fingerprint.digest.split(":", 2)[2]


def touched(root: Path, before: str, after: str) -> Iterator[tuple[str, str]]:
    """Each Python file's path before and after; an added one has none before."""
    for line in git(root, "diff", "-M", "--name-status", before, after, "--", "*.py").splitlines():
        status, *paths = line.split("\t")
        yield "" if status == "A" else paths[0], paths[-1]


def replay(copy: Copy, commits: int, listing: bool) -> None:
    root, counts = copy.root, Counter[str]()
    history = git(root, "log", "--first-parent", "--format=%H", f"-{commits}", "--", "*.py")
    for commit in reversed(history.split()):
        if not (parents := git(root, "log", "-1", "--format=%P", commit).split()):
            continue
        paths = list(touched(root, parents[0], commit))
        git(root, "checkout", "--force", "--detach", parents[0])
        before = {old: forms_in(root / old) or {} for old, _ in paths if old}
        named = [(old, name) for old, forms in before.items() for name in forms]
        made = {place(each): each for each in copy.anchors(list(map("::".join, named)))}
        counts["not anchored"] += len(set(named) - made.keys())
        git(root, "checkout", "--force", "--detach", commit)
        now = {new: forms_in(root / new) for _, new in paths}
        after = {old: now[new] for old, new in paths if old}
        everywhere = [forms or {} for forms in now.values()]
        range_of_commit = set(git(root, "rev-list", f"{parents[0]}..{commit}").split())
        cases = [(*each, made[each]) for each in named if each in made]
        checks = copy.check([anchor for *_, anchor in cases])
        for (path, name, _), check in zip(cases, checks, strict=True):
            if (forms := after[path]) is None:
                continue
            # One that left its file is the same if another of the commit's files has it as it was.
            homes = [forms] if name in forms else everywhere
            has_changed = all(each.get(name) != before[path][name] for each in homes)
            is_flagged = check.drift in ("changed", "gone")
            truth = "changed" if has_changed else "unchanged"
            counts.update([truth, *[f"{truth} flagged"] * is_flagged])
            counts["traced"] += has_changed and check.commit in range_of_commit
            if listing and is_flagged != has_changed:
                print(f"{commit[:7]} {path} {name}: {truth}, but {check.drift}")
    print(f"changed functions caught    {share(counts['changed flagged'], counts['changed'])}")
    print(f"unchanged functions flagged {share(counts['unchanged flagged'], counts['unchanged'])}")
    print(f"traced to their commit      {share(counts['traced'], counts['changed flagged'])}")
    print(f"could not be anchored       {counts['not anchored']}")


def reformat(copy: Copy, command: str, listing: bool) -> None:
    view = copy.trees.view(str(copy.root), seconds=BUDGET_SECONDS)
    anchors = copy.anchors([each.id for each in view.symbols() if each.kind in CALLABLE_KINDS])
    subprocess.run(shlex.split(command), cwd=copy.root, capture_output=True, check=False)
    now = copy.trees.view(str(copy.root), seconds=BUDGET_SECONDS)
    edited = {path for path in view.sources if view.digest(path) != now.digest(path)}
    checks = copy.check([each for each in anchors if each.fingerprints[0].path in edited])
    flagged = [each for each in checks if each.drift != "unchanged"]
    for each in flagged if listing else ():
        print(f"{each.path}:{each.line} {each.message}")
    print(f"flagged, in {len(edited)} reformatted files: {share(len(flagged), len(checks))}")


def share(part: int, whole: int) -> str:
    return f"{part / max(whole, 1):.4f} ({part:,} of {whole:,})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("repository", type=Path)
    parser.add_argument("--commits", type=int, default=50)
    parser.add_argument("--reformat", metavar="COMMAND", help="a formatter to run in the copy")
    parser.add_argument("--list", action="store_true", help="print each disagreement")
    options = parser.parse_args()
    warnings.simplefilter("ignore", SyntaxWarning)
    structlog.configure(logger_factory=structlog.ReturnLoggerFactory())

    with tempfile.TemporaryDirectory() as scratch, WorkTrees(Path(scratch, "home"), ()) as trees:
        copy = Copy(trees, Path(scratch, "copy").resolve())
        if options.reformat:
            skipped = shutil.ignore_patterns(".git", "node_modules")
            shutil.copytree(options.repository, copy.root, symlinks=True, ignore=skipped)
            reformat(copy, options.reformat, options.list)
        else:
            git(scratch, "clone", "--quiet", options.repository.resolve(), copy.root)
            replay(copy, options.commits, options.list)


if __name__ == "__main__":
    main()
