// Package host runs netvet's WebAssembly module in wazero, through the plain ABI.
// It does not depend on OPA.
package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
)

// wazero can stop running code only by returning to Go in every turn of every loop, which
// slows netvet several times over. A request up to this size is soon done, so it runs to its
// end; only larger ones pay for being interruptible.
const interruptibleAbove = 64 << 10

// A cluster's listed objects count for less, since the work on them grows only with their
// number: it takes 16 MiB of them to make a request interruptible.
const listedDiscount = 256

// Limits bound what a Pool may use. A zero field takes its default.
type Limits struct {
	// MemoryMiB caps the memory of one call, up to 4096. The default is 1024.
	MemoryMiB int
	// Calls is how many calls run at once; others wait. The default is GOMAXPROCS.
	Calls int
}

// Pool is safe for concurrent use: each call has an instance to itself.
type Pool struct {
	turns         chan struct{}
	fast          *program
	interruptible *program
}

// New starts to compile wasm, the bytes of netvet-server.wasm or netvet_bg.wasm, in the background.
// If they are neither, every call says so.
func New(wasm []byte, limits Limits) (*Pool, error) {
	memoryMiB := cmp.Or(limits.MemoryMiB, 1024)
	if memoryMiB < 1 || memoryMiB > 4096 {
		return nil, fmt.Errorf("the memory cap must be 1 to 4096 MiB, not %d", memoryMiB)
	}
	if limits.Calls < 0 {
		return nil, fmt.Errorf("the number of calls at once cannot be %d", limits.Calls)
	}
	pool := &Pool{
		turns:         make(chan struct{}, cmp.Or(limits.Calls, runtime.GOMAXPROCS(0))),
		fast:          newProgram(wasm, memoryMiB, false),
		interruptible: newProgram(wasm, memoryMiB, true),
	}
	pool.fast.compiled()
	return pool, nil
}

// Call sends one JSON request and returns the JSON reply, which may be netvet's own
// {"error": …}. An error means that there is no reply: ctx ended, or the module trapped, as it
// does at the memory cap. The pool stays usable.
func (p *Pool) Call(ctx context.Context, request []byte) ([]byte, error) {
	return p.CallWithListed(ctx, request, 0)
}

// CallWithListed is Call for a request of which `listed` bytes are the `live` objects of `admit`.
func (p *Pool) CallWithListed(ctx context.Context, request []byte, listed int) ([]byte, error) {
	select {
	case p.turns <- struct{}{}:
		defer func() { <-p.turns }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	program := p.fast
	if isInterruptible(len(request), listed) {
		program = p.interruptible
	}
	reply, err := program.call(ctx, request)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return reply, err
}

func isInterruptible(size, listed int) bool {
	return size-listed+listed/listedDiscount > interruptibleAbove
}

// Close frees the compiled code and every instance. No call may be running.
func (p *Pool) Close() error {
	return errors.Join(p.fast.close(), p.interruptible.close())
}
