package source

import (
	"bytes"
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/toolreplay/toolreplay/replay/internal/jsonscan"
	"github.com/toolreplay/toolreplay/replay/internal/refusal"
)

// recording is one exchange as a container holds it.
type recording struct {
	Exchange
	body        passage
	contentType string
	encoding    string
	ifMissing   string // how to save the body, should it be absent
}

// readRecording reads an exchange's body if it is a stream, and else notes it.
func (r *run) readRecording(rec recording) {
	body, err := r.unpack(rec.body.text)
	if r.unpacked += len(body) + len(rec.Request); r.unpacked > refusal.MaxBytes || errors.Is(err, refusal.ErrTooLarge) {
		r.err = refusal.ErrTooLarge
		return
	}
	if len(body) != len(rec.body.text) {
		rec.body.exact = false
	}
	rec.Request, _ = r.unpack(rec.Request) // an unreadable request only costs the schema check
	streamed := strings.Contains(rec.contentType, "stream") && !strings.Contains(rec.contentType, "octet") ||
		strings.Contains(rec.contentType, "ndjson")
	events, listed, counted := r.events, len(r.store.Skipped), r.store.SkippedLines
	problem := ""
	r.sink.Begin(&rec.Exchange)
	switch {
	case err != nil:
		problem = err.Error()
	case len(body) == 0:
		problem = "its body is not in the file; " + rec.ifMissing
	case isEventStream(body):
		r.readEventStream(body, rec.body.line)
	case rec.encoding == "br" && !utf8.Valid(body):
		problem = errCompression("Brotli").Error()
	default:
		rec.body.text = Decode(body)
		r.readBody(rec.body, streamed)
	}
	if r.events > events {
		return
	}
	r.store.Skipped, r.store.SkippedLines = r.store.Skipped[:listed], counted
	if !streamed {
		problem = ""
	}
	r.store.Unread = append(r.store.Unread, Unread{rec.Exchange, problem})
}

// readBody passes over pages, scripts and single JSON objects, which an
// archive holds beside the streams.
func (r *run) readBody(body passage, streamed bool) {
	start := jsonscan.SkipSpace(body.text, 0)
	switch first := byteAt(body.text, start); {
	case streamed:
	case first == '{':
		if whole := jsonscan.Parse(body.text); whole.Exists() {
			r.sink.Stray(whole)
			return
		}
	case first != '[' && !isSSEAside(body.text, start) && !hasAt(body.text, start, "data:") && !hasAt(body.text, start, "event:"):
		return
	}
	r.readText(body)
}

// pathOf drops a URL's scheme, credentials, host, query and fragment.
func pathOf(url []byte) string {
	if end := bytes.IndexAny(url, "?#"); end >= 0 {
		url = url[:end]
	}
	if _, rest, found := bytes.Cut(url, []byte("://")); found {
		url = rest
	}
	_, path, _ := bytes.Cut(url, []byte("/"))
	return "/" + string(path)
}
