package pipeline

import (
	"bytes"
	"cmp"
	"strings"

	"github.com/toolreplay/toolreplay/replay/internal/assembly"
	"github.com/toolreplay/toolreplay/replay/internal/check"
	"github.com/toolreplay/toolreplay/replay/internal/dialect"
	"github.com/toolreplay/toolreplay/replay/internal/jsonscan"
	"github.com/toolreplay/toolreplay/replay/internal/phrase"
	"github.com/toolreplay/toolreplay/replay/internal/refusal"
	"github.com/toolreplay/toolreplay/replay/internal/scan"
	"github.com/toolreplay/toolreplay/replay/internal/store"
	"github.com/toolreplay/toolreplay/replay/internal/wire"
	"github.com/toolreplay/toolreplay/replay/internal/wtf8"
)

const whatToPaste = "its `data:` lines, or one logged event per line"

// withoutEvents reads the text as one call's arguments, or says what it is instead.
func (r *reading) withoutEvents() (*assembly.Message, error) {
	if err := cmp.Or(r.unreadableBody(), r.documentInstead(), r.nothingToRead()); err != nil {
		return nil, err
	}
	damage := r.sink.firstDamage
	if damage != nil && damage.Kind == wire.BytesElided {
		return nil, refusal.New(refusal.NoEvents, "the bytes of the event on line %d were cut short by the printer; "+
			"log each chunk as new TextDecoder().decode(chunk.bytes)", damage.Line)
	}
	if arguments, line := argumentsIn(r.store.Text); arguments != nil {
		r.store.Notes = store.Notes{Forms: []string{"argument text"}}
		return assembly.OfArguments(r.store, arguments, line), nil
	}
	if damage != nil && !damage.Kind.IsElision() {
		return nil, r.unreadableFirstFrame(damage)
	}
	text := bytes.TrimSpace(r.store.Text)
	return nil, cmp.Or(errorMessageInstead(text), binaryInstead(text), r.unknownText(text))
}

func (r *reading) unreadableBody() error {
	const shownPath = 100
	for _, unread := range r.unread {
		if unread.Problem != "" {
			return refusal.New(refusal.Unreadable, "the streamed response from %s (line %d) cannot be read: %s",
				wtf8.Head(unread.Path, shownPath), unread.Line, unread.Problem)
		}
	}
	return nil
}

func (r *reading) documentInstead() error {
	const shownBody = 300
	switch r.sink.document {
	case dialect.WholeResponse:
		return refusal.New(refusal.NoEvents, "this is a whole response, which was not streamed. "+
			"Set `stream: true` in the request, and paste what comes back")
	case dialect.ErrorBody:
		oneLine := bytes.Join(bytes.Fields(r.sink.documentText), []byte(" "))
		return refusal.New(refusal.NoEvents, "this is an HTTP error body, so the request failed before any stream "+
			"began: %s. Fix that error, and paste the streamed response", phrase.Quote(oneLine, shownBody))
	case dialect.Request:
		return refusal.New(refusal.NoEvents, "this is the request, not the response. Paste the streamed response "+
			"instead: %s. The request can then be given as the schema", whatToPaste)
	}
	return nil
}

func (r *reading) nothingToRead() error {
	if r.isContainer {
		return refusal.New(refusal.NoEvents, "the file holds %s, but no streamed model response; "+
			"record again while the model answers", phrase.Count(len(r.unread), "exchange"))
	}
	if len(bytes.TrimSpace(r.store.Text)) == 0 && r.sink.firstDamage == nil {
		return refusal.New(refusal.Empty, "the capture is empty")
	}
	return nil
}

func (r *reading) unreadableFirstFrame(damage *wire.Damage) error {
	const shown = 20
	frame := r.store.Bytes(damage.Span)
	var scanner jsonscan.Scanner
	problem := "stops"
	if scanner.Feed(frame) == jsonscan.Error {
		problem = "is not JSON at " + phrase.Quote(frame[scanner.Pos():], shown)
	}
	return refusal.New(refusal.NoEvents, "no whole event was found: the frame on line %d %s, where %s was expected",
		damage.Line, problem, scanner.Expecting())
}

func errorMessageInstead(text []byte) error {
	const searched = 16 << 10
	var codes []string
	for _, c := range check.Producing(string(scan.Head(text, searched))) {
		codes = append(codes, c.Code)
	}
	if codes == nil {
		return nil
	}
	err := refusal.New(refusal.ErrorMessage, "this is an error message, not the stream that caused it. "+
		"These faults produce it: %s. To learn which one you have, capture the stream (see docs/capturing.md) "+
		"and paste that.", strings.Join(codes, ", "))
	err.Suspects = codes
	return err
}

func binaryInstead(text []byte) error {
	const searched = 512
	if bytes.IndexByte(scan.Head(text, searched), 0) < 0 {
		return nil
	}
	return refusal.New(refusal.Unreadable,
		"this is binary data, or UTF-16 text without a byte-order mark; save the capture as UTF-8")
}

func (r *reading) unknownText(text []byte) error {
	const shown = 60
	line := 1
	if skipped := r.store.Skipped; len(skipped) > 0 {
		line, text = int(skipped[0].Line), bytes.TrimSpace(r.store.Bytes(skipped[0].Span))
	}
	return refusal.New(refusal.NoEvents, "no stream events were found. Line %d reads %s, where an event such as "+
		"`data: {…}` from a supported provider was expected. Paste the streamed response: %s",
		line, phrase.Quote(text, shown), whatToPaste)
}
