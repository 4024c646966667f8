// Package capture holds a diagnosed capture, and the words that the command
// and the page both use for it. Every task starts from here.
package capture

import (
	"slices"

	"github.com/toolreplay/toolreplay/replay/internal/assembly"
	"github.com/toolreplay/toolreplay/replay/internal/check"
	"github.com/toolreplay/toolreplay/replay/internal/container"
	"github.com/toolreplay/toolreplay/replay/internal/refusal"
	"github.com/toolreplay/toolreplay/replay/internal/store"
)

// Capture is a parsed and diagnosed capture.
type Capture struct {
	Messages []Message
	Findings []*check.Finding // of all messages and of the capture itself, the worst first
	Store    *store.Store
	Unread   []container.Unread
}

// Message is one response, with what the checks made of it.
type Message struct {
	*assembly.Message
	check.Diagnosis
}

// Verdict judges the capture.
func (c *Capture) Verdict() check.Verdict { return check.VerdictOf(c.Findings) }

// Verdict judges the message.
func (m Message) Verdict() check.Verdict { return check.VerdictOf(m.Findings) }

// Message returns the message with this index, from 0.
func (c *Capture) Message(index int) (Message, error) {
	if index < 0 || index >= len(c.Messages) {
		return Message{}, refusal.New(refusal.OutOfRange,
			"there is no message %d; the capture's messages are 0 to %d", index, len(c.Messages)-1)
	}
	return c.Messages[index], nil
}

// FirstFaulty returns the index of the message to look at first.
func (c *Capture) FirstFaulty() int {
	isFaulty := func(m Message) bool { return m.Verdict() != check.OK }
	isWorst := func(m Message) bool { return isFaulty(m) && m.Verdict() == c.Verdict() }
	hasCalls := func(m Message) bool { return len(m.Calls) > 0 }
	for _, matters := range []func(Message) bool{isWorst, isFaulty, hasCalls} {
		if i := slices.IndexFunc(c.Messages, matters); i >= 0 {
			return i
		}
	}
	return 0
}

// Handle is what replay.Capture is made of. It shows nothing to other modules,
// while the command and the page can get the whole capture back with Of.
type Handle struct{ capture *Capture }

// NewHandle wraps a capture.
func NewHandle(c *Capture) Handle { return Handle{c} }

// Of unwraps a capture.
func Of(h Handle) *Capture { return h.capture }
