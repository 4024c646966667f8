package schema

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/toolreplay/toolreplay/replay/internal/jsonscan"
	"github.com/toolreplay/toolreplay/replay/internal/phrase"
	"github.com/toolreplay/toolreplay/replay/internal/wtf8"
)

var english = message.NewPrinter(language.English)

// Violation is one broken rule.
type Violation struct {
	Path    string // such as edits[2].text; "" for the input itself
	Rule    string // the schema keyword
	Problem string
	Cause   string // a common cause that fits, or ""
	Offset  int    // of the value in the input's text
}

// describer turns the library's error tree into violations.
type describer struct {
	schema     *jsonschema.Schema
	input      jsonscan.Value
	children   map[jsonscan.Value]map[string]jsonscan.Value
	violations []Violation
}

func describe(schema *jsonschema.Schema, err error, input jsonscan.Value) []Violation {
	failure, failed := errors.AsType[*jsonschema.ValidationError](err)
	if !failed {
		return nil
	}
	d := describer{schema: schema, input: input, children: map[jsonscan.Value]map[string]jsonscan.Value{}}
	d.walk(failure)
	slices.SortFunc(d.violations, func(a, b Violation) int {
		return cmp.Or(cmp.Compare(a.Offset, b.Offset), cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Problem, b.Problem))
	})
	return slices.Compact(d.violations)
}

func (d *describer) walk(e *jsonschema.ValidationError) {
	switch e.ErrorKind.(type) {
	case *kind.Schema, *kind.Group, *kind.Reference, *kind.AllOf:
		for _, cause := range e.Causes {
			d.walk(cause)
		}
	case *kind.AnyOf, *kind.OneOf:
		d.walkChoice(e)
	default:
		d.add(e.InstanceLocation, e.ErrorKind)
	}
}

// walkChoice reports the one branch that the value was meant for, if its type
// singles one out.
func (d *describer) walkChoice(e *jsonschema.ValidationError) {
	var fitting []*jsonschema.ValidationError
	types := &kind.Type{}
	for _, branch := range e.Causes {
		leaf := deepest(branch)
		if wrong, ok := leaf.ErrorKind.(*kind.Type); ok && len(leaf.InstanceLocation) == len(e.InstanceLocation) {
			types.Got, types.Want = wrong.Got, append(types.Want, wrong.Want...)
		} else {
			fitting = append(fitting, branch)
		}
	}
	switch {
	case len(fitting) == 1:
		d.walk(fitting[0])
	case len(fitting) == 0 && len(e.Causes) > 0:
		d.add(e.InstanceLocation, types)
	default:
		d.add(e.InstanceLocation, e.ErrorKind)
	}
}

func deepest(e *jsonschema.ValidationError) *jsonschema.ValidationError {
	for len(e.Causes) > 0 {
		e = slices.MaxFunc(e.Causes, func(a, b *jsonschema.ValidationError) int {
			return cmp.Or(cmp.Compare(len(a.InstanceLocation), len(b.InstanceLocation)),
				slices.Compare(a.InstanceLocation, b.InstanceLocation))
		})
	}
	return e
}

// How many bytes of a name, and of the library's own wording, are shown.
const shownName, shownProblem = 80, 240

func quote(name string) string { return phrase.Quote(name, shownName) }

func (d *describer) add(location []string, problem jsonschema.ErrorKind) {
	value, path := d.locate(location)
	start, end := value.Span()
	v := Violation{Path: path, Rule: "false", Offset: start}
	if keywords := problem.KeywordPath(); len(keywords) > 0 {
		v.Rule = keywords[0]
	}
	switch k := problem.(type) {
	case *kind.Required:
		declared := d.propertiesAt(location)
		unexpected := slices.DeleteFunc(keysOf(value), func(key string) bool { return slices.Contains(declared, key) })
		for _, name := range k.Missing {
			v.Problem, v.Cause, v.Offset = fmt.Sprintf("the property %s is missing", quote(name)), "", end-1
			if near := NearMiss(name, unexpected); near != "" {
				v.Cause = fmt.Sprintf("The input has %s, which is a near miss.", quote(near))
			}
			d.violations = append(d.violations, v)
		}
		return
	case *kind.AdditionalProperties:
		declared := d.propertiesAt(location)
		for _, name := range k.Properties {
			v.Problem, v.Cause = fmt.Sprintf("the property %s is not allowed", quote(name)), ""
			if member := d.child(value, name); member.Exists() {
				v.Offset, _ = member.Span()
			}
			if near := NearMiss(name, declared); near != "" {
				v.Cause = fmt.Sprintf("The schema has %s, which is a near miss.", quote(near))
			}
			d.violations = append(d.violations, v)
		}
		return
	case *kind.Type:
		v.Problem = fmt.Sprintf("it is of type %s, not %s", k.Got, strings.Join(k.Want, " or "))
		v.Cause = quotedValue(value, k.Want)
	case *kind.AnyOf:
		v.Problem = "it fits none of the alternatives"
	case *kind.Not:
		v.Rule, v.Problem = "not", "it fits a schema that it must not"
	default:
		v.Problem = strings.ReplaceAll(wtf8.Head(problem.LocalizedString(english), shownProblem), "`", "'")
	}
	d.violations = append(d.violations, v)
}

// quotedValue recognises a string that holds a value of the wanted type.
func quotedValue(value jsonscan.Value, want []string) string {
	if value.Kind() != jsonscan.String {
		return ""
	}
	switch inner := jsonscan.Parse(value.Text()).Kind(); {
	case inner == jsonscan.Array && slices.Contains(want, "array"):
		return "The array was sent as a string."
	case inner == jsonscan.Object && slices.Contains(want, "object"):
		return "The object was sent as a string."
	case inner == jsonscan.Number && (slices.Contains(want, "number") || slices.Contains(want, "integer")):
		return "The number was sent in quotes."
	case (inner == jsonscan.True || inner == jsonscan.False) && slices.Contains(want, "boolean"):
		return "The boolean was sent in quotes."
	}
	return ""
}

func keysOf(object jsonscan.Value) (keys []string) {
	for key := range object.Members() {
		keys = append(keys, string(key.Text()))
	}
	return keys
}

// locate follows the library's location to the value and its path.
func (d *describer) locate(location []string) (value jsonscan.Value, path string) {
	value = d.input
	for _, step := range location {
		next := d.child(value, step)
		if !next.Exists() {
			break
		}
		if index, _ := strconv.Atoi(step); value.Kind() == jsonscan.Array {
			path = jsonscan.ItemPath(path, index)
		} else {
			path = jsonscan.KeyPath(path, []byte(step))
		}
		value = next
	}
	return value, path
}

// child indexes each container once, since every item of a long array may be at fault.
func (d *describer) child(parent jsonscan.Value, step string) jsonscan.Value {
	index := d.children[parent]
	if index == nil {
		index = map[string]jsonscan.Value{}
		for item := range parent.Items() {
			index[strconv.Itoa(len(index))] = item
		}
		for key, member := range parent.Members() {
			index[string(key.Text())] = member
		}
		d.children[parent] = index
	}
	return index[step]
}

// propertiesAt lists the names that the schema declares for an object, where
// properties and items lead straight to it.
func (d *describer) propertiesAt(location []string) (names []string) {
	schema := resolve(d.schema)
	for _, step := range location {
		items, _ := schema.Items.(*jsonschema.Schema)
		schema = resolve(cmp.Or(schema.Properties[step], schema.Items2020, items))
		if schema == nil {
			return nil
		}
	}
	for name := range schema.Properties {
		names = append(names, name)
	}
	slices.Sort(names)
	return names
}

func resolve(schema *jsonschema.Schema) *jsonschema.Schema {
	if schema != nil && schema.Ref != nil && schema.Properties == nil {
		return schema.Ref
	}
	return schema
}
