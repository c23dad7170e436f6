// Command opa is Open Policy Agent with netvet's built-in functions.
// `npm run build:opa` builds it, after putting the module beside this file.
package main

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"strconv"

	"github.com/open-policy-agent/opa/cmd"

	netvet "netvet/engines/opa"
	"netvet/engines/opa/host"
)

//go:embed netvet-server.wasm
var wasm []byte

func main() {
	pool, err := newPool()
	if err != nil {
		fmt.Fprintln(os.Stderr, "NETVET_MEMORY_MIB:", err)
		os.Exit(2)
	}
	netvet.Register(pool)

	err = cmd.RootCommand.Execute()
	if exit, ok := errors.AsType[*cmd.ExitError](err); ok {
		os.Exit(exit.Exit)
	} else if err != nil {
		os.Exit(1)
	}
}

func newPool() (*host.Pool, error) {
	setting := cmp.Or(os.Getenv("NETVET_MEMORY_MIB"), "0")
	memoryMiB, err := strconv.Atoi(setting)
	if err != nil {
		return nil, fmt.Errorf("%q is not a whole number of MiB", setting)
	}
	return host.New(wasm, host.Limits{MemoryMiB: memoryMiB})
}
