// Package export writes a capture out again: as a fixture, as a transcript
// that keeps its faults, or as a Markdown bug report.
package export

import (
	"errors"
	"fmt"
	"slices"

	"github.com/toolreplay/toolreplay/replay/internal/assembly"
	"github.com/toolreplay/toolreplay/replay/internal/capture"
	"github.com/toolreplay/toolreplay/replay/internal/dialect"
	"github.com/toolreplay/toolreplay/replay/internal/jsonscan"
)

// Format is the framing of a fixture.
type Format string

// The fixture formats.
const (
	SSE       Format = "sse"
	JSONLines Format = "jsonl"
)

// elision stands where events are missing, so that a gap never reads back as whole.
const elision = "...\n"

// Fixture writes a message's first events, cleanly framed, with every fragment intact.
func Fixture(c *capture.Capture, message, until int, format Format) ([]byte, error) {
	m, err := c.Message(message)
	switch {
	case err != nil:
		return nil, err
	case m.Rules.Bare:
		return nil, errors.New("the capture is only argument text, so it has no events to export")
	case until < 1 || until > len(m.Records):
		return nil, fmt.Errorf("there is no event %d; the message's events are 1 to %d", until, len(m.Records))
	}
	hasSiblings := m.Choice > 0 || len(choicesOf(c)[m.Response]) > 1
	out := make([]byte, 0, len(c.Store.Text)/len(c.Messages))
	var doc jsonscan.Doc
	gaps := m.Gaps
	for n := 1; n <= until; n++ {
		for ; len(gaps) > 0 && gaps[0].After < n; gaps = gaps[1:] {
			if !gaps[0].Harmless && gaps[0].Kind != assembly.Skipped {
				out = append(out, elision...)
			}
		}
		payload := dialect.Unwrap(doc.Parse(m.Payload(n)))
		if payload.Exists() && hasSiblings {
			payload = jsonscan.Parse(onlyChoice(payload, m.Choice))
		}
		switch {
		case format == JSONLines && payload.Exists():
			out = append(appendLine(out, payload, &doc), '\n')
		case format == JSONLines: // [DONE] is no JSON
		case payload.Exists():
			out = append(appendLine(append(appendName(out, m.Message, payload), "data: "...), payload, &doc), "\n\n"...)
		default:
			out = append(out, "data: [DONE]\n\n"...)
		}
	}
	return out, nil
}

func appendLine(out []byte, payload jsonscan.Value, doc *jsonscan.Doc) []byte {
	if doc.Scanner.Multiline() {
		return payload.Compact(out)
	}
	return append(out, payload.Raw()...)
}

func appendName(out []byte, m *assembly.Message, payload jsonscan.Value) []byte {
	name := payload.Get("type").Bytes()
	if name == nil {
		name = payload.Get("event_type").Bytes()
	}
	if !m.Rules.NamedFrames || len(name) == 0 || slices.ContainsFunc(name, func(c byte) bool { return c <= ' ' }) {
		return out
	}
	return append(append(append(out, "event: "...), name...), '\n')
}

// onlyChoice keeps one choice of a chunk, as choice 0.
func onlyChoice(chunk jsonscan.Value, own int) []byte {
	choices := chunk.Get("choices")
	if !choices.Exists() {
		choices = chunk.Get("candidates")
	}
	if choices.Kind() != jsonscan.Array {
		return chunk.Raw()
	}
	var kept []byte
	for choice := range choices.Items() {
		if index, _ := choice.Get("index").Int(); index == own {
			kept = append(append(kept, ','), replaced(choice, choice.Get("index"), "0")...)
		}
	}
	return replaced(chunk, choices, "["+string(kept[min(1, len(kept)):])+"]")
}

func replaced(whole, part jsonscan.Value, with string) []byte {
	if !part.Exists() {
		return whole.Raw()
	}
	from, to := whole.Span()
	start, end := part.Span()
	return slices.Concat(whole.Source()[from:start], []byte(with), whole.Source()[end:to])
}

// choicesOf groups the messages by response.
func choicesOf(c *capture.Capture) (responses [][]*assembly.Message) {
	for _, m := range c.Messages {
		for len(responses) <= m.Response {
			responses = append(responses, nil)
		}
		responses[m.Response] = append(responses[m.Response], m.Message)
	}
	return responses
}
