package schema

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

const location = "mem:///tool.json"

// refuseLoading is the loader: an outside $ref is never read, from network or disk.
type refuseLoading struct{}

func (refuseLoading) Load(string) (any, error) { return nil, errors.ErrUnsupported }

func (v *Validator) compile(text []byte) (*jsonschema.Schema, error) {
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	if err != nil {
		return nil, err
	}
	normalise(document)
	// Tool schemas seldom name their draft, and older ones spell some keywords differently.
	var first error
	for _, draft := range []*jsonschema.Draft{jsonschema.Draft2020, jsonschema.Draft7, jsonschema.Draft4} {
		compiler := jsonschema.NewCompiler()
		compiler.DefaultDraft(draft)
		compiler.UseLoader(refuseLoading{})
		compiler.UseRegexpEngine(v.compilePattern)
		compiler.RegisterFormat(&jsonschema.Format{Name: meterFormat, Validate: v.meter})
		compiler.AssertFormat()
		if err = compiler.AddResource(location, document); err != nil {
			return nil, err
		}
		compiled, err := compiler.Compile(location)
		if err == nil {
			return compiled, nil
		}
		if first == nil {
			first = err
		}
	}
	if outside, ok := errors.AsType[*jsonschema.LoadURLError](first); ok {
		return nil, fmt.Errorf("it refers to %s, and outside references are never loaded", strings.TrimPrefix(outside.URL, "mem:///"))
	}
	if invalid, ok := errors.AsType[*jsonschema.SchemaValidationError](first); ok {
		if cause, ok := errors.AsType[*jsonschema.ValidationError](invalid.Err); ok {
			leaf := deepest(cause)
			return nil, fmt.Errorf("at /%s: %s", strings.Join(leaf.InstanceLocation, "/"), leaf.ErrorKind.LocalizedString(english))
		}
	}
	return nil, errors.New(strings.ReplaceAll(first.Error(), location, ""))
}

// meterFormat replaces every format, which JSON Schema treats as a remark. The
// library has no other hook that is called on each step of a validation.
const meterFormat = "toolreplay-meter"

var geminiSpellings = map[string]string{"any_of": "anyOf", "min_items": "minItems", "max_items": "maxItems", "min_length": "minLength", "max_length": "maxLength"}

// normalise rewrites Gemini's OpenAPI style as JSON Schema, in place.
func normalise(node any) {
	if list, ok := node.([]any); ok {
		for _, item := range list {
			normalise(item)
		}
	}
	schema, ok := node.(map[string]any)
	if !ok {
		return
	}
	for snake, camel := range geminiSpellings {
		if value, found := schema[snake]; found {
			schema[camel] = value
		}
	}
	for keyword, value := range schema {
		switch keyword {
		case "properties", "patternProperties", "$defs", "definitions", "dependentSchemas", "dependencies":
			members, _ := value.(map[string]any)
			for _, member := range members {
				normalise(member)
			}
		case "items", "prefixItems", "additionalItems", "unevaluatedItems", "contains", "additionalProperties", "unevaluatedProperties",
			"propertyNames", "allOf", "anyOf", "oneOf", "not", "if", "then", "else":
			normalise(value)
		case "minItems", "maxItems", "minLength", "maxLength", "minProperties", "maxProperties":
			if digits, isText := value.(string); isText {
				schema[keyword] = json.Number(digits)
			}
		}
		if value == nil && keyword != "const" {
			delete(schema, keyword) // an SDK's unset field
		}
	}
	normaliseType(schema)
	schema["format"] = meterFormat
}

func normaliseType(schema map[string]any) {
	kind, typed := schema["type"].(string)
	choices, _ := schema["enum"].([]any)
	if kind == "INTEGER" || kind == "NUMBER" { // Gemini's enums hold strings only
		for i, choice := range choices {
			if digits, isText := choice.(string); isText && json.Valid([]byte(digits)) {
				choices[i] = json.Number(digits)
			}
		}
	}
	if kind = strings.ToLower(kind); kind == "type_unspecified" {
		delete(schema, "type")
	} else if typed {
		schema["type"] = kind
	}
	if schema["nullable"] != true {
		return
	}
	if schema["type"] != nil && typed && kind != "null" {
		schema["type"] = []any{kind, "null"}
	}
	if choices != nil {
		schema["enum"] = append(choices, nil)
	}
	if branches, ok := schema["anyOf"].([]any); ok {
		schema["anyOf"] = append(branches, map[string]any{"type": "null"})
	}
}

// pattern is a regular expression that Go may be unable to judge: one with a
// look-ahead, say. The validator then tries both answers.
type pattern struct {
	source    string
	compiled  *regexp.Regexp
	validator *Validator
}

// patternEscape finds JavaScript's \u escapes, which Go spells otherwise. Surrogates are left to fail.
var patternEscape = regexp.MustCompile(`\\\\|\\u([0-9a-ce-fA-CE-F][[:xdigit:]]|[dD][0-7])[[:xdigit:]]{2}`)

func (v *Validator) compilePattern(source string) (jsonschema.Regexp, error) {
	compiled, _ := regexp.Compile(patternEscape.ReplaceAllStringFunc(source, func(escape string) string {
		if len(escape) == len(`\u0000`) {
			return `\x{` + escape[2:] + `}`
		}
		return escape
	}))
	return pattern{source, compiled, v}, nil
}

func (p pattern) String() string { return p.source }

func (p pattern) MatchString(text string) bool {
	// JavaScript's \s takes in Unicode spaces; Go's does not.
	unsure := strings.Contains(strings.ToLower(p.source), `\s`) && strings.ContainsFunc(text, isWideSpace)
	if p.compiled == nil || unsure {
		p.validator.guessed = true
		return p.validator.guess
	}
	return p.compiled.MatchString(text)
}

func isWideSpace(r rune) bool {
	return r > 0x7F && unicode.In(r, unicode.Z) || r == '\v' || r == 0xFEFF
}
