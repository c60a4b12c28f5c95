"""The operation table as an agent sees it: instructions, and a flat schema for each tool."""

from typing import Any

from firsthand.confidence import RESOLVED
from firsthand_gateway.operations import OPERATIONS
from firsthand_gateway.operations.entry import Operation, Profile

INSTRUCTIONS = {
    Profile.LOCAL: (
        "Code, parsed on this machine and current after each save. Use it before grep and file "
        "reads.\n"
        "1. Orient: `graph_report`, once, in a repository that is new to you.\n"
        "2. Find: `search` with the task's own words, an error or the whole issue. For exact text "
        "or a regex, `refs` with text=true.\n"
        "3. Read: `defs` with source=true, several symbols in one call. Then `callers`, and "
        "`impact` on what you will change.\n"
        '4. Review: after editing, `impact` with no symbol, or base="main" for the whole branch. '
        "Fix what it says is broken, and run the test command that it gives.\n"
        "A symbol is a name, a dotted name, path:line or `GET /route`. `repo` is any path inside "
        f"a repository, by default the project. Confidence {RESOLVED} and above is resolved; "
        "anything lower, and any search result, is a lead to check."
    ),
    Profile.MEMORY: (
        "Memory, across projects: `recall` any unfamiliar name, error or problem before you work "
        "on it. STRONG: read the memory and check that it fits. WEAK: check the leads first. MISS: "
        "work unaided. Before changing a live system, look at the system itself. `remember` what "
        "will matter later (a fix, a decision and its reason, a limit), and `correct` what proves "
        "wrong."
    ),
}
BEYOND_CORE = "`context` with no query orients you, and `episodes` opens a memory's evidence."
CORE = (
    "graph_report",
    "search",
    "defs",
    "refs",
    "callers",
    "impact",
    "tests",
    "recall",
    "remember",
    "correct",
)
# The core profile takes these arguments too, but spends no tokens on listing them.
UNLISTED_IN_CORE = frozenset(
    "user container known_at mode request_id subject relation object alias other memories "  # noqa: SIM905
    "valid_to guesses".split()
)
# Claude Code hides a tool behind a search unless it says this.
KEEP_IN_VIEW = {"anthropic/alwaysLoad": True}


def instructions(profile: Profile) -> str:
    text = "\n".join(text for part, text in INSTRUCTIONS.items() if part in profile)
    has_more = Profile.MEMORY in profile and profile != Profile.CORE
    return f"{text} {BEYOND_CORE}" if has_more else text


def offered(profile: Profile) -> dict[str, Operation[Any, Any]]:
    if profile == Profile.CORE:
        return {name: OPERATIONS[name] for name in CORE}
    return {name: each for name, each in OPERATIONS.items() if each.profile & profile}


def definition(operation: Operation[Any, Any], profile: Profile = Profile.ALL) -> dict[str, Any]:
    """Some hosts reject `$ref`, unions and `const`, so a schema uses none of them."""
    is_core = profile == Profile.CORE
    properties: dict[str, dict[str, Any]] = {}
    for name, argument in operation.arguments.items():
        if name in operation.cli_only or (is_core and name in UNLISTED_IN_CORE):
            continue
        schema = properties.setdefault(name, {"type": argument.json_type})
        if argument.json_type == "array":
            schema["items"] = {"type": "string"}
        if argument.choices:
            schema["enum"] = argument.choices
        if name in operation.hints:
            schema["description"] = operation.hints[name]
    required = {"required": list(operation.required)} if operation.required else {}
    return {
        "name": operation.name,
        "description": operation.summary,
        "inputSchema": {"type": "object", "properties": properties, **required},
        # Hosts assume the worst of a hint that is missing, and Codex then asks before each call.
        "annotations": {
            "readOnlyHint": not operation.writes,
            "destructiveHint": operation.destroys,
            "openWorldHint": operation.leaves_machine,
        },
        **({"_meta": KEEP_IN_VIEW} if is_core else {}),
    }
