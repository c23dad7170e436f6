package host

import (
	"bytes"
	"context"
	"errors"
	"math"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
)

var errOutOfBounds = errors.New("a buffer lies outside the module's memory")

// instance speaks the plain ABI, for one caller at a time.
type instance struct {
	module           api.Module
	alloc, run, free api.Function
}

func instantiate(runtime wazero.Runtime, compiled wazero.CompiledModule) (*instance, error) {
	functions := compiled.ExportedFunctions()
	if functions["netvet_alloc"] == nil || functions["netvet_call"] == nil || functions["netvet_free"] == nil {
		return nil, errors.New("it lacks netvet's plain ABI: use netvet_bg.wasm")
	}
	// Only unnamed instances can be many.
	module, err := runtime.InstantiateModule(context.Background(), compiled, wazero.NewModuleConfig().WithName(""))
	if err != nil {
		return nil, err
	}
	return &instance{
		module: module,
		alloc:  module.ExportedFunction("netvet_alloc"),
		run:    module.ExportedFunction("netvet_call"),
		free:   module.ExportedFunction("netvet_free"),
	}, nil
}

func (i *instance) call(ctx context.Context, request []byte) ([]byte, error) {
	requestLen := uint64(len(request))
	if requestLen > math.MaxUint32 {
		return nil, errOutOfBounds
	}
	allocated, err := i.alloc.Call(ctx, requestLen)
	if err != nil {
		return nil, err
	}
	requestAt := allocated[0]
	if !i.module.Memory().Write(uint32(requestAt), request) {
		return nil, errOutOfBounds
	}
	packed, err := i.run.Call(ctx, requestAt, requestLen)
	if err != nil {
		return nil, err
	}
	replyAt, replyLen := uint32(packed[0]>>32), uint32(packed[0])
	view, ok := i.module.Memory().Read(replyAt, replyLen)
	if !ok {
		return nil, errOutOfBounds
	}
	reply := bytes.Clone(view)
	if _, err := i.free.Call(ctx, requestAt, requestLen); err != nil {
		return nil, err
	}
	_, err = i.free.Call(ctx, uint64(replyAt), uint64(replyLen))
	return reply, err
}

func (i *instance) outgrew(limit uint32) bool {
	size := i.module.Memory().Size()
	return size > limit || size == 0 // A full 4 GiB reads as 0.
}
