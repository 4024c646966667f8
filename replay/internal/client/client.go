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

// model is an official SDK's way through a message.
type model struct {
	name           string
	run            func(*assembly.Message) Outcome
	followsRestart bool // what it does at a restart is known
}

var models = map[*event.Rules]model{
	&dialect.Anthropic.Rules: {name: AnthropicSDK + ", finalMessage()", run: anthropic, followsRestart: true},
	&dialect.Chat.Rules:      {name: OpenAISDK + ", finalChatCompletion()", run: openAI},
}

// IsModelled reports a message in a dialect whose SDK has a model here.
func IsModelled(m *assembly.Message) bool { return models[m.Rules].run != nil }

// Outcomes returns nothing for a dialect without a model, or for a capture that
// no client would have received in this form.
func Outcomes(m *assembly.Message) []Outcome {
	model := models[m.Rules]
	isAbridged := m.InnerParts || slices.ContainsFunc(m.Holes, func(h assembly.Hole) bool { return h.Kind.IsElision() })
	if model.run == nil || isAbridged || m.Mixed || m.Restarted && !model.followsRestart {
		return nil
	}
	sdk := model.run(m)
	sdk.Client = model.name
	sdk.judge(m)
	isFreeText := func(b *assembly.Block) bool { return b.Kind == event.FreeTextCall }
	calls := slices.DeleteFunc(slices.Clone(m.Calls), isFreeText)
	if len(calls) == 0 {
		return []Outcome{sdk}
	}
	return []Outcome{sdk, eachFragment(calls), oneBuffer(calls), firstOnly(calls)}
}

func thrown(event int, message string) Outcome {
	return Outcome{Result: Throws, Event: event, Error: message}
}

const shownText = 160

func quote[T ~string | ~[]byte](text T) string { return phrase.Quote(text, shownText) }

// judge compares what the SDK returns with what was sent.
func (o *Outcome) judge(m *assembly.Message) {
	if o.Result == Throws {
		o.Summary = fmt.Sprintf("Throws at event %d: %s", o.Event, quote(o.Error))
		return
	}
	if len(o.Calls) != len(m.Calls) {
		o.Result = Silent
		o.Summary = fmt.Sprintf("Returns %s where %s sent, with no error.",
			phrase.Count(len(o.Calls), "call"), were(len(m.Calls)))
		return
	}
	for i, got := range o.Calls {
		if got.Error != "" {
			o.Result = Throws
			o.Summary = fmt.Sprintf("Returns, but parsing the input of %s then throws %s", quote(got.Name),
				quote(got.Error))
			return
		}
		if difference := silentDifference(got, m.Calls[i]); difference != "" {
			o.Result, o.Summary = Silent, difference
			return
		}
	}
	o.Result, o.Summary = Same, "Returns the calls as they were sent."
	if len(o.Calls) == 0 {
		o.Summary = "Returns a message with no call."
	}
}

func silentDifference(got Call, sent *assembly.Block) string {
	switch {
	case sent.Kind == event.FreeTextCall:
		return ""
	case sent.Input() == nil:
		return fmt.Sprintf("Returns %s with no error, although the input of %s is not whole. "+
			"That object is the SDK's repair; the model never sent it.", quote(got.Text), quote(got.Name))
	case !jsonscan.SameValue(got.Text, sent.Input()):
		return fmt.Sprintf("Returns %s for %s with no error, where %s was sent.",
			quote(got.Text), quote(got.Name), quote(sent.Input()))
	case got.Name != sent.Name:
		return fmt.Sprintf("Returns the name %s with no error, where %s was sent.", quote(got.Name), quote(sent.Name))
	case got.ID != sent.ID && sent.ID != "":
		return fmt.Sprintf("Returns the id %s with no error, where the call opened with %s.", quote(got.ID),
			quote(sent.ID))
	}
	return ""
}

func were(n int) string {
	if n == 1 {
		return "1 was"
	}
	return phrase.Number(n) + " were"
}

// badFrame returns the first event at or before which a frame was not JSON, or 0.
func badFrame(m *assembly.Message, cutCounts bool) int {
	var events []int
	for _, hole := range m.Holes {
		if hole.Kind == assembly.Unreadable || hole.Kind == assembly.Cut && cutCounts {
			events = append(events, hole.After+1)
		}
	}
	for _, d := range m.Departures {
		switch d.Kind {
		case assembly.FrameSplit:
			events = append(events, d.Event)
		case assembly.FramesGlued: // it spoils the frame that it is glued to
			events = append(events, max(1, d.Event-1))
		}
	}
	if events == nil {
		return 0
	}
	return slices.Min(events)
}
