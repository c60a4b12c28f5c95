"""Readies the replica for a request, and notes what keeps the gate from being sure."""

from firsthand_gate.replica.protocols import Corpus
from firsthand_gate.replica.retriever import MEMORIES
from firsthand_gate.retrieval.query import Query
from firsthand_gate.retrieval.request import Request
from firsthand_gate.text import languages


def prepare(index: Corpus, request: Request) -> Query:
    models, limits = index.models, list(request.caveats)
    if models is None:
        limits.append(f"matched by words alone, so at most WEAK: {index.why_no_models}")
    elif not models.is_multilingual and (language := languages.other_than_english(request.text)):
        models = models if models.reads_script(request.text) else None
        limits.append(
            f"the query seems to be in {language}, and the embedder reads only English, so this is "
            "at most WEAK and may miss memories: ask in English, or set gate.multilingual = true"
        )
    if models:
        index.embed_recent(request.view.audiences)
    store = index.retriever(request.view.audiences)
    # A margin over rivals that have not been compared means nothing.
    if models and (waiting := store.unembedded(MEMORIES)):
        limits.append(
            f"{waiting:,} passages are not embedded yet and match by words alone, so at most WEAK"
        )
    return Query(request, store, models, tuple(limits))
