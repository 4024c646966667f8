// Package assembly is the one state machine over neutral events. It builds
// messages, their calls and the history of each, and records every departure
// from the protocol for the checks to explain.
package assembly

import (
	"github.com/toolreplay/toolreplay/replay/internal/event"
	"github.com/toolreplay/toolreplay/replay/internal/source"
)

// NoBlock is the Block of a record that concerns none.
const NoBlock = -1

// Record is one event of a message. It holds no pointer; see source.Span.
type Record struct {
	Span  source.Span
	Line  int32
	Block int32
	Name  uint16
	Flags source.Flags
	Kind  event.Kind
}

// Signal is a life-cycle event and what it said. Event is 0 if it never came.
type Signal struct {
	Event        int
	Word, Detail string
}

// GapKind says how events went missing.
type GapKind uint8

// The kinds of gap.
const (
	Unreadable GapKind = iota
	Cut                // the capture ends inside a frame
	Elided
	Shallow // Node printed [Object]
	Skipped // sequence numbers jump
)

// Gap is a place where the message lacks data.
type Gap struct {
	Kind     GapKind
	After    int // the event before it
	Line     int
	Span     source.Span
	From, To int  // the sequence numbers around it
	Harmless bool // too short to have held a fragment
	Within   bool // the data is missing from the next event itself
}

// Message is one streamed response, or one choice of it. Events count from 1.
type Message struct {
	Rules    *event.Rules
	Exchange *source.Exchange // nil outside HAR files and cassettes
	Response int              // shared by the choices of one response
	Choice   int
	ID       string
	Model    string
	Stream   string

	Records []Record
	Times   []float64 // per record, in milliseconds; nil without timestamps, 0 where one lacks it
	Blocks  []*Block
	Calls   []*Block

	Start, Role, StopReason, End, Failure, Cancel Signal
	Stop                                          event.Stop
	OutputTokens                                  int
	Tools                                         [][]byte // tool lists that the stream itself carries

	Departures []*Departure
	Gaps       []Gap

	Excerpt     bool // made of the inner pieces of events
	MidCall     bool // begins inside a call, in a dialect with no start event
	RestartLine int  // where a new message began before this one ended
	Restarted   bool
	Mixed       bool // holds events of several requests

	progress
}

// progress is what only the state machine needs.
type progress struct {
	store       *source.Store
	frame       int // the serial number of the frame last recorded
	byIndex     map[int]*Block
	byKey       map[string]*Block
	byID        map[string]*Block
	latest      *Block
	latestCall  *Block
	nextIndex   int
	uncancelled int // blocks before this have seen every cancellation
	summarised  int // calls before this cannot match a summary by their input
	sequence    int
	sequenced   bool
	logClock    bool
	rightName   uint16 // with rightType, the pair last found to agree
	rightType   string
	ends        int
	stops       int
	changes     int    // counts the departures, repeats included
	kinds       uint32 // a bit for each kind of departure
	departed    map[departureKey]*Departure
}

// Store holds the text that the message's spans point into.
func (m *Message) Store() *source.Store { return m.store }

// Payload returns the JSON text of event n.
func (m *Message) Payload(n int) []byte { return m.store.Bytes(m.Records[n-1].Span) }

// Line returns the line of event n in the user's text, or 0.
func (m *Message) Line(n int) int {
	if n < 1 || n > len(m.Records) {
		return 0
	}
	return int(m.Records[n-1].Line)
}

// Time returns the time of event n in milliseconds, or 0.
func (m *Message) Time(n int) float64 {
	if n < 1 || n > len(m.Times) {
		return 0
	}
	return m.Times[n-1]
}

// StartMissing reports that the capture begins after the message did.
func (m *Message) StartMissing() bool { return m.Rules.Start != "" && m.Start.Event == 0 || m.MidCall }

// Interrupted reports a cause that explains a missing stop or end.
func (m *Message) Interrupted() bool { return m.Failure.Event > 0 || m.Cancel.Event > 0 || m.Restarted }

// over reports that a new message would be no surprise.
func (m *Message) over() bool {
	stopSuffices := m.Rules.EndOptional || m.Rules.End == ""
	return m.End.Event > 0 || m.Failure.Event > 0 || m.Cancel.Event > 0 || stopSuffices && m.StopReason.Event > 0
}

// now is the number of the event being applied.
func (m *Message) now() int { return len(m.Records) }

// withRoom doubles a full slice. append grows a long one by a quarter, which
// would copy it five times over.
func withRoom[T any](list []T) []T {
	if len(list) < cap(list) {
		return list
	}
	return append(make([]T, 0, 2*len(list)+8), list...)
}

// touch makes a block the one that an event with no address goes to.
func (m *Message) touch(b *Block) {
	if m.latest = b; b.Kind.IsCall() && b.Implicit {
		m.latestCall = b
	}
}
