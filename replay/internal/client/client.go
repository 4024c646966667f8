// Package client tells what common clients would make of a message: the
// official TypeScript SDKs, and the usual hand-written mistakes.
package client

import (
	"fmt"
	"slices"

	"github.com/toolreplay/toolreplay/replay/internal/assembly"
	"github.com/toolreplay/toolreplay/replay/internal/dialect"
	"github.com/toolreplay/toolreplay/replay/internal/event"
	"github.com/toolreplay/toolreplay/replay/internal/jsonscan"
	"github.com/toolreplay/toolreplay/replay/internal/phrase"
	"github.com/toolreplay/toolreplay/replay/internal/wtf8"
)

// The SDK versions that are modelled. scripts/package.json pins the same ones,
// and a differential test runs them.
const (
	AnthropicSDK = "@anthropic-ai/sdk 1.25.0"
	OpenAISDK    = "openai 7.83.0"
)

// Result is how a client fares.
type Result string

// The results.
const (
	Same   Result = "same"   // it gets the calls as they were sent
	Throws Result = "throws" // it fails, loudly
	Silent Result = "silent" // it gets something else, with no error
)

// Outcome is one client's view of a message.
type Outcome struct {
	Client  string `json:"client"`
	Result  Result `json:"result"`
	Summary string `json:"summary"`
	Error   string `json:"error,omitempty"`
	Event   int    `json:"event,omitempty"`
	Calls   []Call `json:"calls,omitempty"`
}

// Call is what an SDK hands to its caller. Text may be the SDK's own repair;
// it is never the call's input.
type Call struct {
	ID    string    `json:"id"`
	Name  string    `json:"name"`
	Text  wtf8.Text `json:"text"`
	Error string    `json:"error,omitempty"` // thrown when the input is read or parsed
}

// Outcomes returns nothing for a dialect without a model here, or for a
// capture that no client would have received in this form.
func Outcomes(m *assembly.Message) []Outcome {
	lacksEvents := slices.ContainsFunc(m.Gaps, func(g assembly.Gap) bool { return g.Kind == assembly.Elided || g.Kind == assembly.Shallow })
	var sdk Outcome
	switch {
	case m.Excerpt || m.Mixed || lacksEvents:
		return nil
	case m.Rules == &dialect.Anthropic.Rules:
		sdk = anthropic(m)
		sdk.Client = AnthropicSDK + ", finalMessage()"
	case m.Rules == &dialect.Chat.Rules && !m.Restarted:
		sdk = openAI(m)
		sdk.Client = OpenAISDK + ", finalChatCompletion()"
	default:
		return nil
	}
	sdk.judge(m)
	calls := slices.DeleteFunc(slices.Clone(m.Calls), func(b *assembly.Block) bool { return b.Kind == event.FreeTextCall })
	if len(calls) == 0 {
		return []Outcome{sdk}
	}
	return []Outcome{sdk, eachFragment(calls), oneBuffer(calls), firstOnly(calls)}
}

func thrown(event int, message string) Outcome {
	return Outcome{Result: Throws, Event: event, Error: message}
}

func quote[T ~string | ~[]byte](text T) string { return phrase.Code(wtf8.Head(text, 160)) }

// judge compares what the SDK returns with what was sent.
func (o *Outcome) judge(m *assembly.Message) {
	if o.Result == Throws {
		o.Summary = fmt.Sprintf("Throws at event %d: %s", o.Event, quote(o.Error))
		return
	}
	o.Result = Silent
	if len(o.Calls) != len(m.Calls) {
		o.Summary = fmt.Sprintf("Returns %s where %s sent, with no error.", phrase.Count(len(o.Calls), "call"), were(len(m.Calls)))
		return
	}
	for i, got := range o.Calls {
		sent := m.Calls[i]
		switch {
		case got.Error != "":
			o.Result, o.Summary = Throws, fmt.Sprintf("Returns, but parsing the input of %s then throws %s", quote(got.Name), quote(got.Error))
		case sent.Kind == event.FreeTextCall:
			continue
		case sent.Input() == nil && sent.State != assembly.Complete:
			o.Summary = fmt.Sprintf("Returns %s with no error, although the input of %s is not whole. That object is the SDK's repair; the model never sent it.", quote(got.Text), quote(got.Name))
		case !jsonscan.SameValue(got.Text, sent.Input()):
			o.Summary = fmt.Sprintf("Returns %s for %s with no error, where %s was sent.", quote(got.Text), quote(got.Name), quote(sent.Input()))
		case got.Name != sent.Name:
			o.Summary = fmt.Sprintf("Returns the name %s with no error, where %s was sent.", quote(got.Name), quote(sent.Name))
		case got.ID != sent.ID && sent.ID != "":
			o.Summary = fmt.Sprintf("Returns the id %s with no error, where the call opened with %s.", quote(got.ID), quote(sent.ID))
		default:
			continue
		}
		return
	}
	o.Result, o.Summary = Same, "Returns the calls as they were sent."
	if len(o.Calls) == 0 {
		o.Summary = "Returns a message with no call."
	}
}

func were(n int) string {
	if n == 1 {
		return "1 was"
	}
	return phrase.Number(n) + " were"
}

// badFrame returns the first event at or before which a frame was not JSON, or 0.
func badFrame(m *assembly.Message, cutCounts bool) int {
	first := len(m.Records) + 2
	for _, gap := range m.Gaps {
		if gap.Kind == assembly.Unreadable || gap.Kind == assembly.Cut && cutCounts {
			first = min(first, gap.After+1)
		}
	}
	for _, d := range m.Departures {
		if d.Kind == assembly.FrameSplit {
			first = min(first, d.Event)
		} else if d.Kind == assembly.FramesGlued {
			first = min(first, max(1, d.Event-1))
		}
	}
	return first % (len(m.Records) + 2)
}
