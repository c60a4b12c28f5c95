import gc
import os

from firsthand import home
from firsthand.rpc import server

if __name__ == "__main__":
    # One thread beats two on a busy machine. NumPy reads this when it is first imported.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")
    # The catalog is millions of objects that live for good, and each full collection walks them.
    gc.set_threshold(50_000, 10, 100)
    from firsthand_gate.server import opened

    server.run(home.GATE, opened)
