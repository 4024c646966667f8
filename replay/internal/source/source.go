// Package source unwraps containers, framings and pastes into frames, each
// with its place in the user's text. It knows nothing of providers: a Sink
// says which payloads are events.
package source

import (
	"github.com/toolreplay/toolreplay/replay/internal/jsonscan"
	"github.com/toolreplay/toolreplay/replay/internal/refusal"
)

// Flags say how a frame was written.
type Flags uint8

// The frame flags.
const (
	Marked    Flags = 1 << iota // follows an SSE data: marker
	Split                       // rejoined from pieces that no client would join
	Glued                       // shares its line with the frame before
	Nested                      // found inside another value
	InPlace                     // parsed where it stands, so its shape may repeat
	Shallow                     // holds Node's [Object] or [Array]
	Decoded                     // was a whole frame of a binary framing
	Multiline                   // has line breaks between its tokens
)

// Frame is the place and labels of one event's payload.
type Frame struct {
	Span   Span
	Line   int32
	Name   uint16 // the SSE event name, as an index for Store.Name
	Flags  Flags
	Time   float64 // milliseconds; 0 if the capture has no time for it
	Stream string  // a request id that the log gives
	Hint   string  // the rest of the log prefix, which may tell requests apart
}

// DamageKind says why a stretch of the capture gave no event.
type DamageKind uint8

// The kinds of damage.
const (
	Unreadable DamageKind = iota // not JSON
	Unfinished                   // JSON that stops short
	Elided                       // replaced with an ellipsis
)

// Damage is a place where an event should have been.
type Damage struct {
	Frame
	Kind DamageKind
}

// Exchange is one recorded HTTP exchange. It holds no headers and no URL
// query, since those carry keys.
type Exchange struct {
	Path    string
	Status  int
	Line    int
	Request []byte // the request body, for its tool schemas
	Failure string // the browser's word for a failed transfer
}

// Sink receives a capture's frames in order.
type Sink interface {
	// Begin starts a body; nothing continues from the one before.
	Begin(*Exchange)
	// Knows reports whether Event would take this payload.
	Knows(payload jsonscan.Value, flags Flags) bool
	// Event takes the payload if it is an event.
	Event(frame *Frame, payload jsonscan.Value) bool
	// Repeat takes the payload at text[at:] if it is like a recent one. It
	// completes the frame's span and flags, and returns the payload's end, or 0.
	Repeat(frame *Frame, text []byte, at int) int
	// Unknown takes a payload that stands where events stand, if a message is under way.
	Unknown(frame *Frame, payload jsonscan.Value) bool
	// Done takes a [DONE] frame, if a message is under way.
	Done(frame *Frame) bool
	// Remark reports whether a value, framed unlike the event before it, is no part of the stream.
	Remark(value jsonscan.Value, unlike Unlike) bool
	// Stray reports whether a value is known to be no event and to hold none.
	Stray(value jsonscan.Value) bool
	// Resembles reports whether text that does not parse starts as events do.
	Resembles(text []byte) bool
	// Damage reports a place where an event should have been.
	Damage(Damage)
	// Full asks for reading to stop.
	Full() bool
}

// Unlike says how a value's framing differs from that of the event before it.
type Unlike struct {
	Margin  bool // its line starts otherwise
	Framing bool // it lacks the data: marker, or is written in another notation
}

// run is the state that all readers of one capture share.
type run struct {
	store    *Store
	sink     Sink
	events   int
	unpacked int // bytes of recorded bodies so far
	err      error
}

// headSize is how far into the text a container must begin. Prose or a fence may come first.
const headSize = 512

// containers are tried in order on the capture's text. Each reports whether
// the text is its own.
var containers = []func(*run, []byte) bool{
	(*run).readJSONArchive,
	(*run).readYAMLCassette,
}

// Read sends every frame of a capture to sink. It keeps data, and never changes it.
func Read(data []byte, store *Store, sink Sink) error {
	if len(data) > refusal.MaxBytes {
		return refusal.ErrTooLarge
	}
	r := &run{store: store, sink: sink}
	data, err := r.unpack(afterHeaders(data))
	if err != nil {
		return err
	}
	if isEventStream(data) {
		sink.Begin(nil)
		r.readEventStream(data, 0)
		return r.err
	}
	store.Text = Decode(data)
	for _, read := range containers {
		if store.Container = read(r, store.Text); store.Container {
			return r.err
		}
	}
	sink.Begin(nil)
	r.readText(passage{text: store.Text, line: 1, exact: true})
	return r.err
}

func (r *run) stopped() bool { return r.err != nil || r.store.overflowed() || r.sink.Full() }
