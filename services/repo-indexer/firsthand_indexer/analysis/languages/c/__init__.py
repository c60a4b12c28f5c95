"""C: `#include`, `static` and linkage, macros, and fields by their structs' types."""
