package netvet

import (
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"
)

var apiVersion = ast.InternedTerm("apiVersion")

// lookup is what netvet reads of one kind.
type lookup struct {
	Resource    string
	Fields      []string
	Annotations []string
}

// mask names the parts of a value to pass on. One with no parts takes the whole value.
type mask struct {
	name  string
	key   *ast.Term
	parts []*mask
}

func (l lookup) mask() *mask {
	root := &mask{}
	// The type tells a list of something else from the one that was asked for.
	for _, field := range append([]string{"apiVersion", "kind"}, l.Fields...) {
		leaf := root
		for name := range strings.SplitSeq(field, ".") {
			leaf = leaf.part(name)
		}
		if field == "metadata.annotations" {
			for _, name := range l.Annotations {
				leaf.part(name)
			}
		}
	}
	return root
}

// part adds the part, if it is new.
func (m *mask) part(name string) *mask {
	if at := slices.IndexFunc(m.parts, func(part *mask) bool { return part.name == name }); at >= 0 {
		return m.parts[at]
	}
	part := &mask{name: name, key: ast.StringTerm(name)}
	m.parts = append(m.parts, part)
	return part
}

func hasLive(args ast.Object) bool {
	live := args.Get(ast.InternedTerm("live"))
	if live == nil {
		return false
	}
	_, isObject := live.Value.(ast.Object)
	return isObject
}

// admission writes the arguments of admit, with no more of `live` than netvet reads. It returns the size of that.
func (e *encoder) admission(args ast.Object, lookups []lookup) (listed int) {
	e.object(args, func(key string, value ast.Value) {
		if key != "live" {
			e.value(value)
			return
		}
		start := len(e.text)
		e.live(value.(ast.Object), lookups)
		listed = len(e.text) - start
	})
	return listed
}

// A kind that is missing stays so, and netvet refuses the request.
func (e *encoder) live(live ast.Object, lookups []lookup) {
	e.text = append(e.text, '{')
	for _, lookup := range lookups {
		if objects := live.Get(ast.StringTerm(lookup.Resource)); objects != nil {
			e.key(lookup.Resource)
			e.list(objects.Value, lookup.mask())
		}
	}
	e.text = append(e.text, '}')
}

// list takes an array or a set of objects, or kube-mgmt's tree of them: by name, or by namespace and name.
func (e *encoder) list(objects ast.Value, fields *mask) {
	write := func(object *ast.Term) {
		e.separate()
		e.masked(object.Value, fields)
	}
	switch objects := objects.(type) {
	case interface{ Foreach(func(*ast.Term)) }:
		e.text = append(e.text, '[')
		objects.Foreach(write)
		e.text = append(e.text, ']')
	case ast.Object:
		e.text = append(e.text, '[')
		objects.Foreach(func(_, entry *ast.Term) {
			if namespace, ok := entry.Value.(ast.Object); ok && namespace.Get(apiVersion) == nil {
				namespace.Foreach(func(_, object *ast.Term) { write(object) })
			} else {
				write(entry)
			}
		})
		e.text = append(e.text, ']')
	default:
		e.value(objects)
	}
}

func (e *encoder) masked(value ast.Value, fields *mask) {
	object, isObject := value.(ast.Object)
	if !isObject || len(fields.parts) == 0 {
		e.value(value)
		return
	}
	e.text = append(e.text, '{')
	for _, part := range fields.parts {
		if entry := object.Get(part.key); entry != nil {
			e.key(part.name)
			e.masked(entry.Value, part)
		}
	}
	e.text = append(e.text, '}')
}
