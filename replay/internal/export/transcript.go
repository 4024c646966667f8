package export

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/toolreplay/toolreplay/replay/internal/assembly"
	"github.com/toolreplay/toolreplay/replay/internal/capture"
	"github.com/toolreplay/toolreplay/replay/internal/dialect"
	"github.com/toolreplay/toolreplay/replay/internal/jsonscan"
	"github.com/toolreplay/toolreplay/replay/internal/source"
)

// Event is one event of one message.
type Event struct {
	*assembly.Message
	N int
}

// Rewriter changes what a transcript says, but not how it is framed.
type Rewriter interface {
	// Payload appends a frame's JSON. A frame is an event of each choice that it speaks of.
	Payload(dst []byte, payload jsonscan.Value, events []Event) []byte
	Name(name string) string
	Arguments(call *assembly.Block) []byte
}

// Verbatim is the Rewriter that changes nothing.
type Verbatim struct{}

// Payload implements Rewriter.
func (Verbatim) Payload(dst []byte, payload jsonscan.Value, _ []Event) []byte {
	return payload.Compact(dst)
}

// Name implements Rewriter.
func (Verbatim) Name(name string) string { return name }

// Arguments implements Rewriter.
func (Verbatim) Arguments(call *assembly.Block) []byte { return call.Raw }

// Transcript writes every event of a capture with its faults of framing and its
// relative time. It leaves out everything else: headers, requests, log text.
func Transcript(c *capture.Capture, rewriter Rewriter) []byte {
	if first := c.Messages[0]; first.Rules.Bare {
		return rewriter.Arguments(first.Calls[0])
	}
	t := transcript{rewriter: rewriter, out: make([]byte, 0, len(c.Store.Text)+len(c.Store.Text)/16)}
	responses := choicesOf(c)
	label, labelled := 0, needsLabels(c)
	for i, choices := range responses {
		if i == 0 || !responses[i-1][0].Restarted && !(responses[i-1][0].Mixed && choices[0].Mixed) {
			label++
		}
		if labelled {
			t.label = fmt.Sprintf("[request %d] ", label)
		}
		t.response(choices, i == len(responses)-1)
	}
	return t.out
}

type transcript struct {
	out        []byte
	rewriter   Rewriter
	label      string
	margin     []byte
	doc        jsonscan.Doc
	epoch, now float64
}

// needsLabels reports responses that their order alone might not keep apart.
func needsLabels(c *capture.Capture) bool {
	return slices.ContainsFunc(c.Messages, func(m capture.Message) bool {
		return m.Response > 0 && (m.Start.Event == 0 || c.Messages[0].Rules != m.Rules) || m.End.Event == 0 && !m.Restarted && m.Response < c.Messages[len(c.Messages)-1].Response
	})
}

func (t *transcript) response(choices []*assembly.Message, isLast bool) {
	events := make([]Event, 0, len(choices[0].Records))
	for _, m := range choices {
		for n := 1; n <= len(m.Records); n++ {
			events = append(events, Event{m, n})
		}
	}
	address := func(e Event) int32 { return e.Records[e.N-1].Span.Start }
	if len(choices) > 1 {
		slices.SortStableFunc(events, func(a, b Event) int { return cmp.Compare(address(a), address(b)) })
	}
	written := make(map[*assembly.Message]int) // how many of its gaps
	t.epoch, t.now = 0, 0
	for len(events) > 0 {
		shared := 1
		for shared < len(events) && address(events[shared]) == address(events[0]) {
			shared++
		}
		t.setMargin(events[0])
		for _, e := range events[:shared] {
			for ; len(e.Gaps) > 0 && written[e.Message] < len(e.Gaps) && comesBefore(e.Gaps[written[e.Message]], e.N); written[e.Message]++ {
				t.gap(e.Gaps[written[e.Message]], false)
			}
		}
		t.frame(events[:shared])
		events = events[shared:]
	}
	for _, m := range choices {
		for _, gap := range m.Gaps[written[m]:] {
			t.gap(gap, isLast)
		}
	}
}

// comesBefore moves a gap in the first event behind it: in front, it would be mere prose.
func comesBefore(gap assembly.Gap, n int) bool { return gap.After < n && (n > 1 || !gap.Within) }

func (t *transcript) setMargin(e Event) {
	t.margin = t.margin[:0]
	if e.Times != nil { // every line then needs a time, or it would not pass for an event
		t.now = cmp.Or(e.Time(e.N), t.now)
		t.epoch = cmp.Or(t.epoch, t.now)
		since := time.Duration((t.now - t.epoch + 0.5) * float64(time.Millisecond))
		t.margin = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC).Add(since).AppendFormat(t.margin, "2006-01-02T15:04:05.000 ")
	}
	t.margin = append(t.margin, t.label...)
}

func (t *transcript) line(text string) { t.out = append(append(t.out, t.margin...), text...) }

func (t *transcript) gap(gap assembly.Gap, atEnd bool) {
	switch {
	case gap.Kind == assembly.Skipped:
	case gap.Harmless:
		t.line("data: unreadable\n\n")
	case gap.Kind == assembly.Unreadable:
		t.line("data: {unreadable}\n\n")
	case gap.Kind == assembly.Cut && atEnd:
		t.line(`data: {"cut`)
	default:
		t.line(elision)
	}
}

func (t *transcript) frame(events []Event) {
	e := events[0]
	record := e.Records[e.N-1]
	marker, end := "", "\n"
	if record.Flags&source.Marked != 0 {
		marker, end = "data: ", "\n\n"
	}
	glued := record.Flags&source.Glued != 0 && e.N > 1
	if glued {
		t.out = bytes.TrimRight(t.out, "\n")
		t.margin = t.margin[:0]
	}
	if record.Name != 0 {
		separator := "\n"
		if glued {
			separator = " "
		}
		t.line("event: ")
		t.out = append(append(t.out, t.rewriter.Name(e.Store().Name(record.Name))...), separator...)
	}
	t.line(marker)
	start := len(t.out)
	if payload := dialect.Unwrap(t.doc.Parse(e.Payload(e.N))); payload.Exists() {
		t.out = t.rewriter.Payload(t.out, payload, events)
	} else {
		t.out = append(t.out, "[DONE]"...)
	}
	if record.Flags&source.Split != 0 && len(t.out) > start+2 {
		t.out = slices.Insert(t.out, start+2, slices.Concat([]byte(end), t.margin, []byte(marker))...)
	}
	t.out = append(t.out, end...)
}
