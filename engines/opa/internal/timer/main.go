// Command timer times admission in wazero and in OPA, a batch at a time, for benches/engines.mjs.
//
//	timer MODULE DATA_FILE REGO_PATH...
//
// It answers each line {"query"?, "payload", "count"} with {"nanoseconds", "reply"}. With a query,
// the payload is OPA's input; without, it is a request for the module.
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"log"
	"os"
	"time"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/loader"
	"github.com/open-policy-agent/opa/v1/rego"
	"github.com/open-policy-agent/opa/v1/storage/inmem"
	"github.com/open-policy-agent/opa/v1/util"

	netvet "netvet/engines/opa"
	"netvet/engines/opa/host"
)

// A subject takes the bytes of a request and gives those of the answer, as a webhook must.
type subject func(payload []byte) []byte

func main() {
	ctx := context.Background()
	pool := must(host.New(must(os.ReadFile(os.Args[1])), host.Limits{}))
	netvet.Register(pool)
	subjects := map[string]subject{
		"": func(payload []byte) []byte { return must(pool.Call(ctx, payload)) },
	}

	batches, results := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	for {
		var batch struct {
			Query, Payload string
			Count          int
		}
		if err := batches.Decode(&batch); err == io.EOF {
			return
		} else if err != nil {
			log.Fatal(err)
		}
		if subjects[batch.Query] == nil {
			subjects[batch.Query] = prepare(ctx, batch.Query, os.Args[2], os.Args[3:])
		}
		run, payload := subjects[batch.Query], []byte(batch.Payload)
		nanoseconds := make([]time.Duration, batch.Count)
		var reply []byte
		for i := range nanoseconds {
			start := time.Now()
			reply = run(payload)
			nanoseconds[i] = time.Since(start)
		}
		check(results.Encode(map[string]any{"nanoseconds": nanoseconds, "reply": string(reply)}))
	}
}

func prepare(ctx context.Context, query, dataFile string, paths []string) subject {
	data := must(os.ReadFile(dataFile))
	store := inmem.NewFromReaderWithOpts(bytes.NewReader(data), inmem.OptReturnASTValuesOnRead(true))
	options := []func(*rego.Rego){rego.Query(query), rego.Store(store)}
	for _, module := range must(loader.AllRegos(paths)).Modules {
		options = append(options, rego.ParsedModule(module.Parsed))
	}
	prepared := must(rego.New(options...).PrepareForEval(ctx))
	return func(payload []byte) []byte {
		var input any
		check(util.UnmarshalJSON(payload, &input))
		results := must(prepared.Eval(ctx, rego.EvalParsedInput(must(ast.InterfaceToValue(input)))))
		return must(json.Marshal(results[0].Expressions[0].Value))
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
