// Runs netvet in wazero: one JSON request a line in, one reply a line out.
//
//	go run . ../../pkg/wasm/netvet_bg.wasm < requests.jsonl
//
// It stops at the first trap. A server wants the pool in engines/opa/host instead.
package main

import (
	"bufio"
	"context"
	"fmt"
	"log"
	"os"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
)

const (
	memoryCap = 1_000_000_000
	pageSize  = 65536
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("give the path of netvet_bg.wasm")
	}
	ctx := context.Background()
	netvet := instantiate(ctx, must(os.ReadFile(os.Args[1])))
	lines := bufio.NewScanner(os.Stdin)
	lines.Buffer(nil, memoryCap)
	for lines.Scan() {
		fmt.Println(call(ctx, netvet, lines.Bytes()))
	}
	if err := lines.Err(); err != nil {
		log.Fatal(err)
	}
}

func instantiate(ctx context.Context, wasm []byte) api.Module {
	config := wazero.NewRuntimeConfig().WithMemoryLimitPages(memoryCap / pageSize)
	runtime := wazero.NewRuntimeWithConfig(ctx, config)
	compiled := must(runtime.CompileModule(ctx, wasm))

	// The imports serve JavaScript; the plain ABI never calls them.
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
		must(module.Instantiate(ctx))
	}
	return must(runtime.InstantiateModule(ctx, compiled, wazero.NewModuleConfig()))
}

func call(ctx context.Context, netvet api.Module, request []byte) string {
	invoke := func(name string, args ...uint64) []uint64 {
		return must(netvet.ExportedFunction(name).Call(ctx, args...))
	}
	requestLen := uint64(len(request))
	requestAt := invoke("netvet_alloc", requestLen)[0]
	netvet.Memory().Write(uint32(requestAt), request)
	packed := invoke("netvet_call", requestAt, requestLen)[0]
	replyAt, replyLen := uint32(packed>>32), uint32(packed)
	view, _ := netvet.Memory().Read(replyAt, replyLen)
	reply := string(view) // A copy: the view dies with netvet_free.
	invoke("netvet_free", requestAt, requestLen)
	invoke("netvet_free", uint64(replyAt), uint64(replyLen))
	return reply
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
