package dialect

import (
	"strconv"

	"github.com/toolreplay/toolreplay/replay/internal/event"
	"github.com/toolreplay/toolreplay/replay/internal/jsonscan"
)

// Error events look alike across providers, so they belong to whichever
// dialect is under way.

// failureLeads may stand before the error in an event.
var failureLeads = setOf("id", "object", "created", "model", "provider", "request_id")

// IsFailure reports an error event, as opposed to a log line about an error.
func IsFailure(payload value) bool {
	if payload.Get("type").Is("error") || payload.Get("event_type").Is("error") || payload.Get("object").Is("error") || isAWSException(payload) {
		return true
	}
	for key, member := range payload.Members() {
		if key.Is("error") {
			return !member.Empty() && member.Kind() >= jsonscan.String
		}
		if failureLeads.of(key) == "" {
			break
		}
	}
	return false
}

// OfFailure guesses the dialect of an error event that stands alone.
func OfFailure(payload value) *Dialect {
	switch {
	case payload.Get("errorText").Exists():
		return VercelUI
	case payload.Get("sequence_number").Exists():
		return Responses
	case payload.Get("event_type").Exists():
		return Interactions
	case payload.Get("type").Exists():
		return Anthropic
	case payload.Get("error").Get("status").Kind() == jsonscan.String:
		return Gemini
	}
	return Chat
}

// TranslateFailure fills b for an error event.
func (d *Dialect) TranslateFailure(payload value, b *event.Batch) {
	d.reset(b)
	b.Sequence = payload.Get("sequence_number")
	if isAWSException(payload) {
		translateConverse(payload, b)
		return
	}
	if cause := either(payload, "error", "errorText"); cause.Set() {
		payload = cause
	}
	addFailure(b, payload)
}

func addFailure(b *event.Batch, cause value) *event.Event {
	e := b.Add(event.Error)
	if e.Detail = cause.Str(); e.Detail == "" {
		e.Detail = either(cause, "message", "Message").Str()
	}
	for _, key := range []string{"status", "code", "type"} {
		if code, ok := cause.Get(key).Int(); ok && e.Word == "" {
			e.Word = strconv.Itoa(code)
		} else if word := cause.Get(key).Str(); word != "" && word != "error" {
			e.Word = word
			break
		}
	}
	return e
}
