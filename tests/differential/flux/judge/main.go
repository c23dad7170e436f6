// Reads one {object, variables} a line, and answers with the object as Flux substitutes in it.
package main

import (
	"encoding/json"
	"io"
	"log"
	"os"
	"strings"

	"github.com/fluxcd/pkg/envsubst"
	"sigs.k8s.io/yaml"
)

type question struct {
	Object    json.RawMessage
	Variables map[string]string
}

// The controller writes the object as YAML, substitutes in that text, and reads the result.
func substitute(asked question) ([]byte, error) {
	text, err := yaml.JSONToYAML(asked.Object)
	if err != nil {
		return nil, err
	}
	filled, err := envsubst.Eval(string(text), func(name string) (string, bool) {
		return strings.ReplaceAll(asked.Variables[name], "\n", ""), true
	})
	if err != nil {
		return nil, err
	}
	return yaml.YAMLToJSON([]byte(filled))
}

func main() {
	in, out := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	for {
		var asked question
		if err := in.Decode(&asked); err == io.EOF {
			return
		} else if err != nil {
			log.Fatal(err)
		}
		object, err := substitute(asked)
		if err := out.Encode(map[string]any{"refused": err != nil, "object": string(object)}); err != nil {
			log.Fatal(err)
		}
	}
}
