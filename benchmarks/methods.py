"""python -m benchmarks.methods [NAME ...] times the methods in races/, on one thread."""

import pkgutil
import sys
from importlib import import_module

from threadpoolctl import threadpool_limits

from benchmarks import races

if __name__ == "__main__":
    print("| case | peer | ours, ms | peer, ms | peer / ours | our peak, MB |\n|---|---|--:|--:|--:|--:|")
    for name in sys.argv[1:] or [module.name for module in pkgutil.iter_modules(races.__path__)]:
        for race in import_module(f"benchmarks.races.{name}").races():
            with threadpool_limits(1):
                print(race.run(), flush=True)
