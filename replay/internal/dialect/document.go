package dialect

import (
	"slices"

	"github.com/toolreplay/toolreplay/replay/internal/jsonscan"
	"github.com/toolreplay/toolreplay/replay/internal/watched"
)

// Document is a value of a provider's that is no event and holds none.
type Document uint8

// The kinds of document.
const (
	NoDocument Document = iota
	AgentLine           // a line of an agent's output that is no part of a model's response
	Request
	ErrorBody
	WholeResponse
)

// documentFacts recognises a dialect's documents.
type documentFacts struct {
	isResponse, isRequest, isAgentLine func(value) bool

	// restates returns the id of the response whose finished blocks a payload holds, if it does.
	restates func(value) string
}

// DocumentOf names a value that is no event.
func DocumentOf(json jsonscan.Value) Document {
	if json.Kind() != jsonscan.Object {
		return NoDocument
	}
	v := watched.Watch(json)
	anyDialect := func(test func(*documentFacts) func(value) bool) bool {
		return slices.ContainsFunc(All, func(d *Dialect) bool {
			is := test(&d.documents)
			return is != nil && is(v)
		})
	}
	switch {
	case anyDialect(func(f *documentFacts) func(value) bool { return f.isResponse }):
		return WholeResponse
	case anyDialect(func(f *documentFacts) func(value) bool { return f.isRequest }):
		return Request
	case IsFailure(json):
		return ErrorBody
	case anyDialect(func(f *documentFacts) func(value) bool { return f.isAgentLine }):
		return AgentLine
	}
	return NoDocument
}

// Restates returns the id of the response whose finished blocks the payload holds, or "".
func (d *Dialect) Restates(payload jsonscan.Value) string {
	if d.documents.restates == nil {
		return ""
	}
	return d.documents.restates(watched.Watch(payload))
}

// hasMessagesAnd reports a request that lists its messages, and has one of these settings.
func hasMessagesAnd(v value, settings ...string) bool {
	return v.Get("messages").First().Has("role") && slices.ContainsFunc(settings, v.Has)
}
