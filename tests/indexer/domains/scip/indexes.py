"""SCIP indexes written for a test."""

from firsthand_indexer.domains.scip.schema import message


def encoded(documents, tool="test"):
    parts = [message("Document")(**each).SerializeToString() for each in documents]
    metadata = {"tool_info": {"name": tool}}
    return message("Index")(metadata=metadata, documents=parts).SerializeToString()


def document(path, source, *uses, encoding="utf-16-le", **fields):
    """Each use is a line, the last word on it to cover, and a symbol; `=` before it defines it."""
    occurrences = []
    for line, word, symbol in uses:
        text = source.split("\n")[line - 1]
        start = len(text[: text.rindex(word)].encode(encoding)) // len("a".encode(encoding))
        occurrences.append(
            {
                "range": [line - 1, start, start + len(word)],
                "symbol": symbol.removeprefix("="),
                "symbol_roles": int(symbol.startswith("=")),
            }
        )
    return {"relative_path": path, "occurrences": occurrences, **fields}
