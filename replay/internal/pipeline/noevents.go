package pipeline

import (
	"bytes"
	"strings"

	"github.com/toolreplay/toolreplay/replay/internal/assembly"
	"github.com/toolreplay/toolreplay/replay/internal/check"
	"github.com/toolreplay/toolreplay/replay/internal/dialect"
	"github.com/toolreplay/toolreplay/replay/internal/jsonscan"
	"github.com/toolreplay/toolreplay/replay/internal/phrase"
	"github.com/toolreplay/toolreplay/replay/internal/refusal"
	"github.com/toolreplay/toolreplay/replay/internal/source"
	"github.com/toolreplay/toolreplay/replay/internal/wtf8"
)

const pasteInstead = "Paste the streamed response instead: its `data:` lines, or one logged event per line."

func errorMessagePasted(checks []*check.Check) error {
	codes := make([]string, len(checks))
	for i, c := range checks {
		codes[i] = c.Code
	}
	return &refusal.Error{Code: refusal.ErrorMessage, Suspects: codes, Text: "this is an error message, not the stream that caused it. These faults produce it: " + strings.Join(codes, ", ") +
		". To learn which one you have, capture the stream (see docs/capturing.md) and paste that."}
}

// withoutEvents reads the text as one call's arguments, or says what it is instead.
func (p *pipeline) withoutEvents() ([]*assembly.Message, error) {
	store := p.assembler.Store
	for _, unread := range store.Unread {
		if unread.Problem != "" {
			return nil, refusal.New(refusal.NoEvents, "the streamed response from %s (line %d) cannot be read: %s", wtf8.Head(unread.Path, 100), unread.Line, unread.Problem)
		}
	}

	text := bytes.TrimSpace(store.Text)
	switch {
	case p.stray == dialect.WholeResponse:
		return nil, refusal.New(refusal.NoEvents, "this is a whole response, which was not streamed. Set `stream: true` in the request, and paste what comes back")
	case p.stray == dialect.ErrorBody:
		return nil, refusal.New(refusal.NoEvents, "this is an HTTP error body, so the request failed before any stream began: %s. Fix that error, and paste the streamed response", phrase.Code(wtf8.Head(bytes.Join(bytes.Fields(p.strayText), []byte(" ")), 300)))
	case p.stray == dialect.Request:
		return nil, refusal.New(refusal.NoEvents, "this is the request, not the response. "+pasteInstead+" The request can then be given as the schema")
	case store.Container:
		return nil, refusal.New(refusal.NoEvents, "the file holds %s, but no streamed model response; record again while the model answers", phrase.Count(len(store.Unread), "exchange"))
	case len(text) == 0 && p.damaged == nil:
		return nil, refusal.New(refusal.Empty, "the capture is empty")
	}
	if arguments, line := argumentsIn(store.Text); arguments != nil && (p.damaged == nil || p.damaged.Flags&source.Nested == 0) {
		store.Skipped, store.SkippedLines, store.Forms = nil, 0, []string{"argument text"}
		return []*assembly.Message{assembly.OfArguments(store, arguments, line)}, nil
	}
	if p.damaged != nil && p.damaged.Kind == source.Elided && p.damaged.Flags&source.Nested != 0 {
		return nil, refusal.New(refusal.NoEvents, "the bytes of the event on line %d were cut short by the printer; log each chunk as new TextDecoder().decode(chunk.bytes)", p.damaged.Line)
	}
	if p.damaged != nil && p.damaged.Kind != source.Elided {
		return nil, unreadableFirstFrame(store, p.damaged)
	}
	if checks := check.Producing(string(text[:min(len(text), 16<<10)])); checks != nil {
		return nil, errorMessagePasted(checks)
	}
	if bytes.IndexByte(text[:min(len(text), 512)], 0) >= 0 {
		return nil, refusal.New(refusal.NoEvents, "this is binary data, or UTF-16 text without a byte-order mark; save the capture as UTF-8")
	}
	line, first := 1, text
	if len(store.Skipped) > 0 {
		line, first = int(store.Skipped[0].Line), store.Bytes(store.Skipped[0].Span)
	}
	return nil, refusal.New(refusal.NoEvents, "no stream events were found. Line %d reads %s, where an event such as `data: {…}` from a supported provider was expected. %s",
		line, phrase.Code(wtf8.Head(bytes.TrimSpace(first), 60)), strings.TrimSuffix(strings.Replace(pasteInstead, " instead", "", 1), "."))
}

func unreadableFirstFrame(store *source.Store, damage *source.Damage) error {
	frame := store.Bytes(damage.Span)
	var scanner jsonscan.Scanner
	problem := "stops"
	if scanner.Feed(frame) == jsonscan.Error {
		problem = "is not JSON at " + phrase.Code(wtf8.Head(frame[scanner.Pos():], 20))
	}
	return refusal.New(refusal.NoEvents, "no whole event was found: the frame on line %d %s, where %s was expected", damage.Line, problem, scanner.Expecting())
}
