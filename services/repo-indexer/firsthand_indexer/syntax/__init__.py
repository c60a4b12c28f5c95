"""The one way into tree-sitter: decoding, limits, grammars and repairs."""
