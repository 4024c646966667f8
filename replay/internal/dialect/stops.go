package dialect

import (
	"strings"

	"github.com/toolreplay/toolreplay/replay/internal/event"
)

// stopWords lists a dialect's stop reasons by meaning, in lower case with underscores.
// Any other word is a plain stop.
type stopWords map[event.Stop]string

// stops merges every dialect's words, since gateways pass one provider's through another's format.
var stops = map[string]event.Stop{}

func init() {
	for _, d := range All {
		for meaning, words := range d.stops {
			for word := range strings.FieldsSeq(words) {
				stops[word] = meaning
			}
		}
	}
}

func stopOf(reason string) event.Stop {
	return stops[strings.ReplaceAll(strings.ToLower(reason), "-", "_")]
}

// addStop adds a stop reason, or returns nil if there is none. Some servers
// write "no reason yet" as a word.
func addStop(b *event.Batch, reason value) *event.Event {
	word := reason.Str()
	if word == "" || word == "null" || word == unspecifiedReason {
		return nil
	}
	e := b.Add(event.StopReason)
	e.Word, e.Stop = word, stopOf(word)
	return e
}
