// Reads one JSON string a line, a kOps Cluster, and prints what kOps' own validation says of it.
package main

import (
	"encoding/json"
	"errors"
	"io"
	"log"
	"os"

	"k8s.io/kops/pkg/apis/kops"
	"k8s.io/kops/pkg/apis/kops/validation"
	"k8s.io/kops/pkg/kopscodecs"
)

type verdict struct {
	Refused bool   `json:"refused"`
	Reason  string `json:"reason,omitempty"`
}

func judge(text string) error {
	object, _, err := kopscodecs.Decode([]byte(text), nil)
	if err != nil {
		return err
	}
	return validation.ValidateCluster(object.(*kops.Cluster), false, nil).ToAggregate()
}

func main() {
	input, output := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	for {
		var text string
		if err := input.Decode(&text); errors.Is(err, io.EOF) {
			return
		} else if err != nil {
			log.Fatal(err)
		}
		var answer verdict
		if err := judge(text); err != nil {
			answer = verdict{Refused: true, Reason: err.Error()}
		}
		if err := output.Encode(answer); err != nil {
			log.Fatal(err)
		}
	}
}
