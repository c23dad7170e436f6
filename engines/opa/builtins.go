// Package netvet adds netvet's operations to Rego as built-in functions.
package netvet

import (
	"context"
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
		value, err := call(evaluation.Context, pool, op, args.Value)
		if err != nil {
			// OPA turns an ordinary error into "undefined", and an undefined `deny` allows.
			return nil, rego.NewHaltError(err)
		}
		return ast.NewTerm(value), nil
	})
}

func call(ctx context.Context, pool *host.Pool, op string, args ast.Value) (ast.Value, error) {
	if _, isText := args.(ast.String); isText {
		args = ast.NewObject(ast.Item(ast.InternedTerm("input"), ast.NewTerm(args)))
	}
	request := encoder{text: fmt.Appendf(nil, `{"op":%q,"args":`, op)}
	listed := 0
	if object, ok := args.(ast.Object); ok && op == "admit" && hasLive(object) {
		lookups, err := lookUp(ctx, pool, object)
		if err != nil {
			return nil, err
		}
		listed = request.admission(object, lookups)
	} else {
		request.value(args)
	}
	request.text = append(request.text, '}')

	var result any
	if err := send(ctx, pool, request, listed, &result); err != nil {
		return nil, err
	}
	return ast.InterfaceToValue(result)
}

// lookUp asks what netvet will read of the live objects among these arguments of admit.
func lookUp(ctx context.Context, pool *host.Pool, args ast.Object) ([]lookup, error) {
	request := encoder{text: []byte(`{"op":"lookups","args":{`)}
	for _, key := range []string{"request", "options"} {
		if value := args.Get(ast.InternedTerm(key)); value != nil {
			request.key(key)
			request.value(value.Value)
		}
	}
	request.text = append(request.text, "}}"...)
	var result struct{ Lookups []lookup }
	err := send(ctx, pool, request, 0, &result)
	return result.Lookups, err
}

// send decodes the reply's result. Of the request's bytes, `listed` are the cluster's own objects.
func send(ctx context.Context, pool *host.Pool, request encoder, listed int, result any) error {
	if request.err != nil {
		return request.err
	}
	text, err := pool.CallWithListed(ctx, request.text, listed)
	if err != nil {
		return err
	}
	reply := struct {
		Result any
		Error  *struct{ Code, Message string }
	}{Result: result}
	if err := util.UnmarshalJSON(text, &reply); err != nil {
		return err
	}
	if reply.Error != nil {
		return fmt.Errorf("%s: %s", reply.Error.Code, reply.Error.Message)
	}
	return nil
}
