// Package event defines the neutral events that every provider's stream is
// translated into. They keep the wire's facts, faults included.
package event

import "github.com/toolreplay/toolreplay/replay/internal/jsonscan"

// Kind is what an event does. Where one frame holds several, the highest names the frame.
type Kind uint8

// The kinds of event.
const (
	Other    Kind = iota // a ping, usage, or anything else without content
	Role                 // the speaker is named, in dialects with no start event
	Text                 // text or thinking for a block
	Snapshot             // a call's whole input, said to be final
	BlockStop
	Fragment  // argument text for a started block
	PathValue // one value of the input, at a JSONPath
	Entry     // a piece of a call, in dialects that never start calls
	BlockStart
	StopReason
	End
	Start
	Unknown // a type that the dialect does not define
	Cancel
	Error
)

func (k Kind) String() string {
	return [...]string{"other", "role", "text", "snapshot", "block stop", "fragment", "value", "fragment",
		"block start", "stop reason", "end", "start", "unknown", "cancel", "error"}[k]
}

// BlockKind is what a block holds.
type BlockKind uint8

// The kinds of block. Those from ClientCall on are tool calls.
const (
	OtherBlock BlockKind = iota
	TextBlock
	ThinkingBlock
	ClientCall
	ServerCall   // the provider runs it
	FreeTextCall // its input is not JSON
)

// IsCall reports a tool call.
func (k BlockKind) IsCall() bool { return k >= ClientCall }

// Stop is the meaning of a stop reason.
type Stop uint8

// The meanings. From Paused on, a call may have been cut.
const (
	Plain Stop = iota
	ToolUse
	Failed
	Aborted
	Paused
	Limit
	Filter
	Refusal
)

// Cuts reports a reason under which the provider may stop in mid-call.
func (s Stop) Cuts() bool { return s >= Paused }

// Field is an id or name. Absent and null are the same; "" is not.
type Field struct {
	Text  string
	Blank bool
}

// FieldOf reads a field.
func FieldOf(v jsonscan.Value) Field {
	if v.Kind() == jsonscan.Number {
		_, _ = v.Float() // so that a repeat must match it
		return Field{Text: string(v.Raw())}
	}
	text := v.Str()
	return Field{text, text == "" && v.Kind() == jsonscan.String}
}

// Address says which block an event is about: by key, by index, or with
// neither, the latest.
type Address struct {
	Key     string
	Index   int
	Indexed bool
}

// At is the address for an index that may be absent.
func At(index jsonscan.Value) Address {
	n, ok := index.Int()
	return Address{Index: n, Indexed: ok}
}

// AllChoices is the Choice of an event that concerns the whole response.
const AllChoices = -1

// Event is one neutral event.
type Event struct {
	Kind   Kind
	Block  BlockKind
	Stop   Stop
	Choice int
	Address
	ID, Name Field

	// Value is the text or input. A dialect passes it on unread, looking at
	// its kind at most, so that a frame with other text can reuse the event.
	Value jsonscan.Value

	Word   string // the provider's word: a block or event type, stop reason, or path
	Detail string // an error's message, or the upstream reason behind a gateway's

	Implicit     bool // the block needs no start and no stop
	StartsItself bool // the block needs no start, but does need a stop
	Incomplete   bool // BlockStop: the provider withdrew the block. Cancel: only open blocks are dropped
	Summary      bool // Snapshot: part of the closing event, found by id and not by position
}

// Batch is the translation of one frame.
type Batch struct {
	Rules    *Rules
	Events   []Event
	Response string // the id of the response, if the frame has it
	Stream   string // tells apart agents that share a capture
	Type     string // what the SSE event name should be

	Sequence, Time jsonscan.Value // passed on unread, like Event.Value
	Model, Tools   jsonscan.Value
	OutputTokens   int

	NoUsage bool // it lacks the usage that clients read
	Piece   bool // only the inner part of an event was pasted
	Echo    bool // a finished block, which may have been streamed already
}

// Add appends an event and returns it for filling in.
func (b *Batch) Add(kind Kind) *Event {
	b.Events = append(b.Events, Event{Kind: kind, Choice: AllChoices})
	return &b.Events[len(b.Events)-1]
}

// AddAt appends an event about a block.
func (b *Batch) AddAt(kind Kind, at Address, block BlockKind, value jsonscan.Value) *Event {
	e := b.Add(kind)
	e.Address, e.Block, e.Value = at, block, value
	return e
}
