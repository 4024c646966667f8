package capture

import (
	"fmt"
	"slices"
	"strings"

	"github.com/toolreplay/toolreplay/replay/internal/assembly"
	"github.com/toolreplay/toolreplay/replay/internal/check"
	"github.com/toolreplay/toolreplay/replay/internal/phrase"
	"github.com/toolreplay/toolreplay/replay/internal/wtf8"
)

// AfterCapture is what a healthy stream implies.
const AfterCapture = "Any fault lies after the point of capture: in the client, or in a later hop."

// Summary is the verdict in one sentence, led by the finding that matters most.
func (c *Capture) Summary() string {
	title, sentence := c.SummaryParts()
	return title + ": " + sentence
}

var verdictTitles = map[check.Verdict]string{
	check.OK: "OK", check.Review: "Review", check.Incomplete: "Incomplete", check.Broken: "Broken",
}

// SummaryParts is the Summary before and after its colon.
func (c *Capture) SummaryParts() (title, sentence string) {
	title = verdictTitles[c.Verdict()]
	lead := slices.IndexFunc(c.Findings, (*check.Finding).Tells)
	if lead < 0 {
		return title, c.whatIsSound() + "."
	}
	f := c.Findings[lead]
	if f.Message != nil && len(c.Messages) > 1 {
		title += fmt.Sprintf(" (message %d of %d)", *f.Message+1, len(c.Messages))
	}
	if f.Severity == check.Note {
		return title, "no call is damaged, but " + f.Clause
	}
	return title, f.Clause
}

func (c *Capture) whatIsSound() string {
	var calls []*assembly.Block
	for _, m := range c.Messages {
		calls = append(calls, m.Calls...)
	}
	switch {
	case len(c.Messages) > 1 && len(calls) > 0:
		return fmt.Sprintf("the %s are sound, and their %s arrived whole",
			phrase.Count(len(c.Messages), "message"), phrase.Count(len(calls), "call"))
	case c.Messages[0].Rules.ArgumentsOnly:
		return "this argument text is one whole JSON object"
	case len(calls) == 0:
		return "the stream is sound, and holds no tool call"
	case len(calls) == 1:
		return "the stream is sound, and " + phrase.Quote(calls[0].Name, shownText) + " arrived whole"
	case len(calls) == 2:
		return "the stream is sound, and both calls arrived whole"
	}
	return "the stream is sound, and all " + phrase.Count(len(calls), "call") + " arrived whole"
}

// Label tells a message from the others: its dialect, model, request and size.
func (m Message) Label() string {
	const shownModel, shownPath, shownRequest = 60, 100, 40
	parts := []string{m.Rules.Title, wtf8.Head(m.Model, shownModel)}
	if m.Exchange != nil {
		parts = append(parts, wtf8.Head(m.Exchange.Path, shownPath))
		if m.Exchange.Status != 0 {
			parts = append(parts, fmt.Sprintf("HTTP %d", m.Exchange.Status))
		}
	}
	if m.Request != "" {
		parts = append(parts, "request "+wtf8.Head(strings.Trim(m.Request, `"`), shownRequest))
	}
	if m.Choice > 0 {
		parts = append(parts, fmt.Sprintf("choice %d", m.Choice))
	}
	parts = append(parts, phrase.Count(len(m.Records), "event"))
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " · ")
}
