"""Next.js, Nuxt and SvelteKit, whose routes are the paths of files."""

from firsthand_indexer.domains.http.shapes.declarations import ANY
from firsthand_indexer.domains.http.shapes.files import EACH_METHOD, Files, Place

_SCRIPT = r"(?<!\.d)(?<!\.test)(?<!\.spec)\.[cm]?[jt]sx?"
_METHOD = r"(?:\.(?P<method>get|post|put|patch|delete|head|options))?"
_PAGE = {"": "GET"}

NEXT = Files(
    "next",
    "next.config",
    (
        Place(rf"(?:src/)?app(?P<route>/(?:.*/)?)route{_SCRIPT}", EACH_METHOD),
        Place(rf"(?:src/)?app(?P<route>/(?:.*/)?)page(?:{_SCRIPT}|\.mdx)", {"default": "GET"}),
        Place(rf"(?:src/)?pages(?P<route>/api(?:/.*?)??)(?:/index)?{_SCRIPT}", {"default": ANY}),
        Place(rf"(?:src/)?pages(?P<route>(?:/.*?)??)(?:/index)?{_SCRIPT}", {"default": "GET"}),
    ),
    # Private folders, `_app` and `_document`, and routes that intercept others.
    skipped=r"/_.*/$|^/_(?:app|document|error)$|/\(\.+\)",
    unnamed=r"\(.*\)|@.*",
    base=r"""^\s*basePath:\s*["'](/[^"']*)""",
).framework("Next.js")

NUXT = Files(
    "nuxt",
    "nuxt.config",
    (
        Place(rf"server(?P<route>/api(?:/.*?)??)(?:/index)?{_METHOD}{_SCRIPT}", {"default": ANY}),
        Place(
            rf"server/routes(?P<route>(?:/.*?)??)(?:/index)?{_METHOD}{_SCRIPT}", {"default": ANY}
        ),
        Place(r"(?:app/|src/)?pages(?P<route>(?:/.*?)??)(?:/index)?\.vue", _PAGE),
    ),
).framework("Nuxt")

SVELTEKIT = Files(
    "@sveltejs/kit",
    "svelte.config",
    (
        Place(
            rf"src/routes(?P<route>/(?:.*/)?)\+server{_SCRIPT}", {**EACH_METHOD, "fallback": ANY}
        ),
        Place(
            rf"src/routes(?P<route>/(?:.*/)?)\+page\.server{_SCRIPT}",
            {"load": "GET", "actions": "POST"},
        ),
        Place(rf"src/routes(?P<route>/(?:.*/)?)\+page{_SCRIPT}", {"load": "GET"}),
        Place(r"src/routes(?P<route>/(?:.*/)?)\+page(?:@.*)?\.svelte", _PAGE),
    ),
    base=r"""^\s*base:\s*["'](/[^"']*)""",
).framework("SvelteKit")
