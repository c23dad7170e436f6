"""Runs netvet in Wasmtime: one JSON request a line in, one reply a line out.

python examples/wasmtime/call.py pkg/wasm/netvet_bg.wasm < requests.jsonl
"""

import sys

from wasmtime import Engine, Linker, Module, Store

MEMORY_CAP = 1_000_000_000
U32 = 0xFFFF_FFFF  # Wasmtime hands integers over as signed.


class Netvet:
    """One instance of the module. After a trap, drop it and make another."""

    def __init__(self, engine: Engine, module: Module) -> None:
        self.store = Store(engine)
        self.store.set_limits(memory_size=MEMORY_CAP)
        linker = Linker(engine)
        # The imports serve JavaScript; the plain ABI never calls them.
        linker.define_unknown_imports_as_traps(module)
        self.exports = linker.instantiate(self.store, module).exports(self.store)

    def call(self, request: bytes) -> bytes:
        store, exports = self.store, self.exports
        request_at = exports["netvet_alloc"](store, len(request)) & U32
        exports["memory"].write(store, request, request_at)
        packed = exports["netvet_call"](store, request_at, len(request))
        reply_at, length = packed >> 32 & U32, packed & U32
        reply = exports["memory"].read(store, reply_at, reply_at + length)
        exports["netvet_free"](store, request_at, len(request))
        exports["netvet_free"](store, reply_at, length)
        return bytes(reply)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    engine = Engine()
    netvet = Netvet(engine, Module.from_file(engine, sys.argv[1]))
    for line in sys.stdin.buffer:
        sys.stdout.buffer.write(netvet.call(line) + b"\n")
        sys.stdout.buffer.flush()
