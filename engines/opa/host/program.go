package host

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
)

const (
	pagesPerMiB = 16
	// WebAssembly memory never shrinks, so an instance that has grown past this is not kept.
	idleMemoryLimit = 64 << 20
)

// program is one compilation of the module, with its idle instances.
type program struct {
	wasm      []byte
	memoryMiB int
	runtime   wazero.Runtime

	start  sync.Once
	ready  chan struct{} // Closed once module and err are set.
	module wazero.CompiledModule
	err    error

	mutex sync.Mutex
	idle  []*instance
}

func newProgram(wasm []byte, memoryMiB int, interruptible bool) *program {
	config := wazero.NewRuntimeConfig().
		WithMemoryLimitPages(uint32(memoryMiB * pagesPerMiB)).
		WithCloseOnContextDone(interruptible)
	return &program{
		wasm:      wasm,
		memoryMiB: memoryMiB,
		runtime:   wazero.NewRuntimeWithConfig(context.Background(), config),
		ready:     make(chan struct{}),
	}
}

// compiled starts the compilation, once, and returns a channel that is closed at its end.
// It runs under no caller's context, since all callers share the outcome.
func (p *program) compiled() <-chan struct{} {
	p.start.Do(func() {
		go func() {
			defer close(p.ready)
			if p.module, p.err = p.runtime.CompileModule(context.Background(), p.wasm); p.err == nil {
				p.err = linkImportsAsTraps(p.runtime, p.module)
			}
		}()
	})
	return p.ready
}

// The imports serve JavaScript; the plain ABI never calls them.
func linkImportsAsTraps(runtime wazero.Runtime, compiled wazero.CompiledModule) error {
	trap := api.GoFunc(func(context.Context, []uint64) { panic("netvet called an import") })
	imports := map[string]wazero.HostModuleBuilder{}
	for _, function := range compiled.ImportedFunctions() {
		module, name, _ := function.Import()
		if imports[module] == nil {
			imports[module] = runtime.NewHostModuleBuilder(module)
		}
		imports[module].NewFunctionBuilder().
			WithGoFunction(trap, function.ParamTypes(), function.ResultTypes()).
			Export(name)
	}
	for _, module := range imports {
		if _, err := module.Instantiate(context.Background()); err != nil {
			return err
		}
	}
	return nil
}

func (p *program) call(ctx context.Context, request []byte) ([]byte, error) {
	instance, err := p.take(ctx)
	if err != nil {
		return nil, fmt.Errorf("cannot load the module: %w", err)
	}
	reply, err := instance.call(ctx, request)
	// A trap leaves the stack and the heap half used, and an ended context may yet close the instance.
	if err != nil || ctx.Err() != nil || instance.outgrew(idleMemoryLimit) {
		err = errors.Join(err, instance.module.Close(context.Background()))
	} else {
		p.mutex.Lock()
		p.idle = append(p.idle, instance)
		p.mutex.Unlock()
	}
	if err != nil {
		return nil, fmt.Errorf("the module stopped, perhaps at its memory cap of %d MiB: %w", p.memoryMiB, err)
	}
	return reply, nil
}

func (p *program) take(ctx context.Context) (*instance, error) {
	select {
	case <-p.compiled():
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if p.err != nil {
		return nil, p.err
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if last := len(p.idle) - 1; last >= 0 {
		instance := p.idle[last]
		p.idle = p.idle[:last]
		return instance, nil
	}
	return instantiate(p.runtime, p.module)
}

func (p *program) close() error {
	p.start.Do(func() {
		p.err = errors.New("the pool is closed")
		close(p.ready)
	})
	<-p.ready
	return p.runtime.Close(context.Background())
}
