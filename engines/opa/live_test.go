package netvet

import (
	"reflect"
	"testing"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/util"
)

func TestValuesAreWrittenAsOPAWritesThem(t *testing.T) {
	value := ast.MustParseTerm(`{"a\"": ["[", "{", "\\\n\u007fé😀", [], {}], 1: {2, "x"}, "n": [1.10, null, true]}`).Value
	var written encoder
	written.value(value)
	var got any
	if err := util.UnmarshalJSON(written.text, &got); err != nil || !reflect.DeepEqual(got, ast.MustJSON(value)) {
		t.Errorf("got %s, %v", written.text, err)
	}
}

func TestOnlyWhatALookupNamesIsPassedOn(t *testing.T) {
	const node = `{
		"apiVersion": "v1", "kind": "Node", "status": {"images": [1], "addresses": [{"address": "::1"}]},
		"metadata": {"name": "n", "labels": {"a": "b"}, "annotations": {"a.io/read": "x", "a.io/other": "y"}},
	}`
	const want = `{"live":{"nodes":[{"apiVersion":"v1","kind":"Node",` +
		`"metadata":{"name":"n","annotations":{"a.io/read":"x"}},"status":{"addresses":[{"address":"::1"}]}}]}}`
	lookups := []lookup{{Resource: "missing"}, {
		Resource:    "nodes",
		Fields:      []string{"metadata.name", "metadata.annotations", "spec.podCIDR", "status.addresses"},
		Annotations: []string{"a.io/read"},
	}}
	for _, nodes := range []string{"[" + node + "]", "{" + node + "}", `{"n": ` + node + "}", `{"ns": {"n": ` + node + "}}"} {
		var written encoder
		written.admission(ast.MustParseTerm(`{"live": {"secrets": [{}], "nodes": `+nodes+"}}").Value.(ast.Object), lookups)
		if string(written.text) != want {
			t.Errorf("%s: got %s", nodes, written.text)
		}
	}
}
