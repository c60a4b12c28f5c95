import gc
import os
import sys

from firsthand import home
from firsthand.rpc import server
from firsthand_indexer.jobs.workers import ALLOCATIONS_BETWEEN_COLLECTIONS

# A reader that needs the interpreter's lock waits this long for it each time, behind an update.
SWITCH_SECONDS = 0.0005

if __name__ == "__main__":
    # NumPy only sorts here, and its linear algebra would start a thread for each core.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    sys.setswitchinterval(SWITCH_SECONDS)
    gc.set_threshold(ALLOCATIONS_BETWEEN_COLLECTIONS)

    from firsthand_indexer.server import opened

    server.run(home.INDEXER, opened)
