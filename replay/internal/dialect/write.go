package dialect

import (
	"cmp"
	"slices"

	"github.com/toolreplay/toolreplay/replay/internal/jsonscan"
	"github.com/toolreplay/toolreplay/replay/internal/watched"
)

// What writing a payload out again has to know.

// Unwrap returns the provider's own event from a frame's payload.
func Unwrap(payload jsonscan.Value) jsonscan.Value {
	for _, d := range All {
		if d.envelope == nil {
			continue
		}
		if inner := d.envelope(payload); inner.Exists() {
			return inner
		}
	}
	return payload
}

// FrameName returns the SSE event name that the provider sends with a payload, or nil.
func (d *Dialect) FrameName(payload jsonscan.Value) []byte {
	if !d.NamedFrames {
		return nil
	}
	name := watched.Watch(payload).Either("type", cmp.Or(d.typeField, "type")).Bytes()
	if slices.ContainsFunc(name, func(c byte) bool { return c <= ' ' }) { // it would not stay on its line
		return nil
	}
	return name
}

// Choices returns a chunk's list of choices, each of which may have an "index".
func (d *Dialect) Choices(chunk jsonscan.Value) jsonscan.Value {
	if d.choiceField == "" {
		return jsonscan.Value{}
	}
	return chunk.Get(d.choiceField)
}
