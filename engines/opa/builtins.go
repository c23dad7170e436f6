// Package netvet adds netvet's operations to Rego as built-in functions.
package netvet

import (
	"encoding/json"
	"fmt"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/rego"
	"github.com/open-policy-agent/opa/v1/types"
	"github.com/open-policy-agent/opa/v1/util"

	"netvet/engines/opa/host"
)

// Register makes netvet.validate, netvet.admit and netvet.lookups known to every policy in this process.
// Call it once, before any policy is compiled.
func Register(pool *host.Pool) {
	object := types.NewObject(nil, types.NewDynamicProperty(types.S, types.A))
	register(pool, "validate", "Checks the network addressing of cluster configuration.",
		types.Named("sources", types.NewAny(types.S, object)).Description("text, or the operation's arguments"),
		types.Named("report", object).Description("`valid`, `findings` and `summary`"))
	register(pool, "admit", "Judges the network addressing of an object under admission.",
		types.Named("arguments", object).Description("`request`, and optionally `context`, `live` and `options`"),
		types.Named("response", object).Description("an AdmissionResponse"))
	register(pool, "lookups", "Says which of the cluster's objects netvet.admit needs as `live`.",
		types.Named("arguments", object).Description("`request`, and optionally `options`"),
		types.Named("result", object).Description("`lookups`, each with its `resource` and `fields`"))
}

func register(pool *host.Pool, op, description string, argument, result types.Type) {
	declaration := &rego.Function{
		Name:        "netvet." + op,
		Description: description,
		Decl:        types.NewFunction(types.Args(argument), result),
	}
	rego.RegisterBuiltin1(declaration, func(evaluation rego.BuiltinContext, args *ast.Term) (*ast.Term, error) {
		value, err := call(evaluation, pool, op, args.Value)
		if err != nil {
			// OPA turns an ordinary error into "undefined", and an undefined `deny` allows.
			return nil, rego.NewHaltError(err)
		}
		return ast.NewTerm(value), nil
	})
}

func call(evaluation rego.BuiltinContext, pool *host.Pool, op string, value ast.Value) (ast.Value, error) {
	args, err := ast.JSON(value)
	if err != nil {
		return nil, err
	}
	if text, ok := args.(string); ok {
		args = map[string]string{"input": text}
	}
	request, err := json.Marshal(map[string]any{"op": op, "args": args})
	if err != nil {
		return nil, err
	}
	text, err := pool.Call(evaluation.Context, request)
	if err != nil {
		return nil, err
	}
	var reply struct {
		Result any
		Error  *struct{ Code, Message string }
	}
	if err := util.UnmarshalJSON(text, &reply); err != nil {
		return nil, err
	}
	if reply.Error != nil {
		return nil, fmt.Errorf("%s: %s", reply.Error.Code, reply.Error.Message)
	}
	return ast.InterfaceToValue(reply.Result)
}
