// Reads one JSON string a line, a configuration, and prints what the parser that the argument names says of it.
package main

import (
	"encoding/json"
	"errors"
	"io"
	"log"
	"os"

	"github.com/containernetworking/plugins/plugins/ipam/host-local/backend/allocator"
	"github.com/flannel-io/flannel/pkg/subnet"
)

type verdict struct {
	Refused bool   `json:"refused"`
	Reason  string `json:"reason,omitempty"`
}

var parsers = map[string]func(text string) error{
	"flannel": func(text string) error {
		_, err := subnet.ParseConfig(text)
		return err
	},
	"host-local": func(text string) error {
		_, _, err := allocator.LoadIPAMConfig([]byte(text), "")
		return err
	},
}

func main() {
	parse := parsers[os.Args[1]]
	input, output := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	for {
		var text string
		if err := input.Decode(&text); errors.Is(err, io.EOF) {
			return
		} else if err != nil {
			log.Fatal(err)
		}
		var answer verdict
		if err := parse(text); err != nil {
			answer = verdict{Refused: true, Reason: err.Error()}
		}
		if err := output.Encode(answer); err != nil {
			log.Fatal(err)
		}
	}
}
