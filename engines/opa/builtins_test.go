package netvet_test

import (
	"log"
	"os"
	"strings"
	"testing"

	"github.com/open-policy-agent/opa/v1/rego"

	netvet "netvet/engines/opa"
	"netvet/engines/opa/host"
)

func TestMain(m *testing.M) {
	wasm, err := os.ReadFile("../../pkg/wasm/netvet_bg.wasm")
	if err != nil {
		log.Fatal("run `npm run build` first: ", err)
	}
	pool, err := host.New(wasm, host.Limits{})
	if err != nil {
		log.Fatal(err)
	}
	netvet.Register(pool)
	m.Run()
}

func TestValidateTakesTextOrArguments(t *testing.T) {
	service := "apiVersion: v1\nkind: Service\nmetadata: {name: web}\nspec: {clusterIP: 10.0.0.256}"
	for _, query := range []string{
		`netvet.validate(input).findings[0].span.start.line == 4`,
		`netvet.validate({"input": input, "name": "web.yaml"}).findings[0].file == "web.yaml"`,
		`netvet.validate({"input": yaml.unmarshal(input)}).findings[0].path == "spec.clusterIP"`,
	} {
		results, err := rego.New(rego.Query(query), rego.Input(service)).Eval(t.Context())
		if !results.Allowed() {
			t.Errorf("%s: got %v, %v", query, results, err)
		}
	}
}

// Were the call merely undefined, each query would be true.
func TestAFailedCallStopsTheQuery(t *testing.T) {
	for _, query := range []string{
		`not netvet.validate({"input": "", "options": {"grouping": "sideways"}}).valid == false`,
		`not netvet.admit({}).allowed == false`,
	} {
		results, err := rego.New(rego.Query(query)).Eval(t.Context())
		if err == nil || !strings.Contains(err.Error(), "bad-arguments") {
			t.Errorf("%s: got %v, %v", query, results, err)
		}
	}
}
