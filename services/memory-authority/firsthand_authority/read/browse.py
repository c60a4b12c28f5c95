"""Lists all that is stored, for the review page."""

from firsthand import paging
from firsthand.errors import BadInput, quoted
from firsthand.messages.memory import Kind
from firsthand.messages.review import BrowseEntry, BrowseRequest, BrowseResponse
from firsthand_authority.access import limits, scopes
from firsthand_authority.read import public_forms
from firsthand_authority.read.memories import ON_PAGE
from firsthand_authority.storage import browse as stored
from firsthand_authority.storage import episodes, memories, words
from firsthand_authority.storage.store import Store

KINDS = (*filter(None, Kind), "episode")


def browse(store: Store, request: BrowseRequest) -> BrowseResponse:
    query = limits.tidied(request.query, limits.QUERY, "query")
    if request.kind and request.kind not in KINDS:
        raise BadInput(f"There is no kind {quoted(request.kind)}.", f"Use: {', '.join(KINDS)}.")
    with store.reading() as tx:
        reader = scopes.reader(tx, request)
        origins = stored.origins(tx, reader.audiences)
        places = reader.joins.described(tx, {repository for repository, _ in origins})
        named = [each for each, place in places.items() if place.name == request.repository]
        scope = request.written_to
        audiences = [
            each for each in reader.audiences if not scope or scopes.scope_of(each) == scope
        ]
        wanted = stored.Filter(
            audiences=audiences if named or not request.repository else (),
            ids=request.ids,
            repositories=named if request.repository else (),
            words=words.expression(query, every=True) if query else None,
            kind=request.kind,
            author=request.author,
            state=request.state,
        )
        found = stored.listed(
            tx, wanted, by_valid_time=request.by_valid_time, oldest_first=request.oldest_first
        )
        page = paging.paginate(found, request.limit, request.page, ON_PAGE)
        ids = [each for each, _ in page.items]
        stated = {each.id: each for each in public_forms.memories(tx, memories.get(tx, ids))}
        told = {each.id: each for each in public_forms.episodes(tx, episodes.get(tx, ids))}
        return BrowseResponse(
            entries=tuple(
                BrowseEntry(memory=stated.get(each), episode=told.get(each), author=author)
                for each, author in page.items
            ),
            total=page.total,
            next_page=page.next_page,
            repositories=tuple(sorted({place.name for place in places.values()} - {""})),
            authors=tuple(sorted({author for _, author in origins} - {""})),
        )
