"""The operation table as an agent sees it: instructions, and a flat schema for each tool."""

from typing import Any

from firsthand.confidence import RESOLVED
from firsthand_gateway.operations import OPERATIONS
from firsthand_gateway.operations.entry import Operation, Profile

INSTRUCTIONS = {
    Profile.MEMORY: (
        "Memory, across projects: call `context` with no query to get oriented. `recall` any "
        "unfamiliar name, error or problem before you work on it. STRONG: read the memory and "
        "check that it fits. WEAK: check the leads first. MISS: work unaided. Before changing a "
        "live system, open the episode (`episodes`) and look at the system itself. `remember` "
        "what will matter later (a fix, a decision and its reason, a limit), and `correct` what "
        "proves wrong."
    ),
    Profile.LOCAL: (
        "Code, parsed from this machine's files and current after each save: on entering a "
        "repository read `graph_report`, then ask narrow questions (`defs`, `callers`, `refs`, "
        "`impact`) instead of grepping. A symbol is a name, a dotted name, path:line or `GET "
        "/route`; for a message or a key, use `refs` with text=true. `repo` is any path inside a "
        "repository, by default the project. Each result says how it was derived: confidence "
        f"{RESOLVED} and above is resolved, and anything lower is a guess to check."
    ),
}


def instructions(profile: Profile) -> str:
    return "\n".join(text for part, text in INSTRUCTIONS.items() if part in profile)


def offered(profile: Profile) -> dict[str, Operation[Any, Any]]:
    return {name: each for name, each in OPERATIONS.items() if each.profile & profile}


def definition(operation: Operation[Any, Any]) -> dict[str, Any]:
    """Some hosts reject `$ref`, unions and `const`, so a schema uses none of them."""
    properties: dict[str, dict[str, Any]] = {}
    for name, argument in operation.arguments.items():
        if name in operation.cli_only:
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
    }
