package netvet

import (
	"encoding/json"
	"errors"

	"github.com/open-policy-agent/opa/v1/ast"
)

// encoder writes Rego values as JSON, without first making Go values of them as OPA's own functions do.
type encoder struct {
	text []byte
	err  error
}

func (e *encoder) value(value ast.Value) {
	switch value := value.(type) {
	case ast.String:
		e.string(string(value))
	case *ast.Array:
		e.text = append(e.text, '[')
		value.Foreach(func(item *ast.Term) {
			e.separate()
			e.value(item.Value)
		})
		e.text = append(e.text, ']')
	case ast.Object:
		e.object(value, func(_ string, entry ast.Value) { e.value(entry) })
	default:
		plain, err := ast.JSON(value)
		e.err = errors.Join(e.err, err)
		e.marshal(plain)
	}
}

// object writes the keys, and leaves each value to `write`.
func (e *encoder) object(object ast.Object, write func(key string, value ast.Value)) {
	e.text = append(e.text, '{')
	object.Foreach(func(key, value *ast.Term) {
		name, isText := key.Value.(ast.String)
		if !isText {
			name = ast.String(key.String())
		}
		e.key(string(name))
		write(string(name), value.Value)
	})
	e.text = append(e.text, '}')
}

func (e *encoder) key(name string) {
	e.separate()
	e.string(name)
	e.text = append(e.text, ':')
}

// separate comes before each item or key.
func (e *encoder) separate() {
	if last := e.text[len(e.text)-1]; last != '[' && last != '{' {
		e.text = append(e.text, ',')
	}
}

func (e *encoder) string(text string) {
	for _, character := range []byte(text) {
		if character < ' ' || character > '~' || character == '"' || character == '\\' {
			e.marshal(text)
			return
		}
	}
	e.text = append(append(append(e.text, '"'), text...), '"')
}

func (e *encoder) marshal(value any) {
	text, err := json.Marshal(value)
	e.text, e.err = append(e.text, text...), errors.Join(e.err, err)
}
