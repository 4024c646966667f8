// Package container opens what a stream was saved in: archives, HAR files and
// the recordings of tests. It knows nothing of providers.
package container

import (
	"bytes"
	"errors"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/toolreplay/toolreplay/replay/internal/refusal"
	"github.com/toolreplay/toolreplay/replay/internal/store"
	"github.com/toolreplay/toolreplay/replay/internal/wire"
)

// Exchange is one recorded HTTP exchange. It holds no headers and no URL
// query, since those carry keys.
type Exchange struct {
	Method, Host, Path string
	Status             int
	Line               int
	RequestLine        int
	Failure            string // the recorder's word for a failed transfer
}

// Succeeded reports a status of 200 to 299.
func (e *Exchange) Succeeded() bool { return 200 <= e.Status && e.Status < 300 }

// WasRejected reports an HTTP error.
func (e *Exchange) WasRejected() bool { return e.Status >= 400 }

// The failures that toolreplay's own recorder notes, and that were not the upstream's.
const (
	ClientHungUp     = "the client hung up"
	RecordingStopped = "the recording was stopped"
)

// WasDropped reports a transfer that failed on the far side.
func (e *Exchange) WasDropped() bool {
	return !slices.Contains([]string{"", ClientHungUp, RecordingStopped, "net::ERR_ABORTED"}, e.Failure) &&
		!e.WasRejected()
}

// Recording is an exchange with its response's body, unpacked.
type Recording struct {
	*Exchange
	Request     []byte // its body, which holds only until the next recording is read
	Body        store.Passage
	ContentType string
	Streamed    bool   // the content type is a stream's
	Problem     string // why there is no Body, in words for the user
}

// Unread is a recorded exchange that gave no events.
type Unread struct {
	*Exchange
	Problem    string // set if it was a stream whose body we could not get at
	IsForModel bool   // its request went to a model, which sent nothing that can be read
}

// entry is an exchange as a container holds it.
type entry struct {
	Exchange
	request     []byte
	body        store.Passage
	contentType string
	encoding    string
	isEventList bool // the recorder kept the events, not the bytes
}

// container is one kind of file that holds exchanges.
type container struct {
	name      string
	ifMissing string // how to save a body that the file lacks

	// open returns no entries and no error for a text of another kind.
	open func(text []byte) (contents, error)
}

// contents is a container's exchanges, and the offset at which it ends.
type contents struct {
	entries iter.Seq[entry]
	end     int
}

var containers = []container{har, jsonRecording, yamlRecording}

// headSize is how far into the text a container must begin. Prose or a fence may come first.
const headSize = 512

func (e *entry) moveDown(lines int) {
	e.Line, e.RequestLine, e.body.Line = e.Line+lines, e.RequestLine+lines, e.body.Line+lines
	for i := range e.body.Marks {
		e.body.Marks[i].Line += lines
	}
}

func (c container) unpack(e entry, notes *store.Notes) (Recording, error) {
	body, err := Unpack(e.body.Text, notes)
	if errors.Is(err, refusal.ErrTooLarge) {
		return Recording{}, err
	}
	exchange := e.Exchange
	recording := Recording{Exchange: &exchange, Streamed: isStream(e.contentType) || e.isEventList}
	recording.ContentType = e.contentType
	recording.Request, _ = Unpack(e.request, notes) // the response is worth reading without it
	switch {
	case err != nil:
		recording.Problem = err.Error()
	case len(body) == 0:
		recording.Problem = "its body is not in the file; " + c.ifMissing
	case e.encoding == "br" && !utf8.Valid(body) && !wire.IsAWS(body): // Brotli has no magic number
		recording.Problem = unknownCompression("Brotli").Error()
	default:
		recording.Body = e.body
		recording.Body.Text = body
		if len(body) != len(e.body.Text) { // it was unpacked
			recording.Body.Exact, recording.Body.Marks = false, nil
		}
	}
	return recording, nil
}

func isStream(contentType string) bool {
	if strings.Contains(contentType, "ndjson") {
		return true
	}
	return strings.Contains(contentType, "stream") && !strings.Contains(contentType, "octet")
}

// SplitURL drops the scheme, credentials, port, query and fragment.
func SplitURL(url []byte) (host, path string) {
	if end := bytes.IndexAny(url, "?#"); end >= 0 {
		url = url[:end]
	}
	if _, rest, found := bytes.Cut(url, []byte("://")); found {
		url = rest
	}
	host, path, _ = strings.Cut(string(url), "/")
	host, _, _ = strings.Cut(host[strings.LastIndex(host, "@")+1:], ":")
	return host, "/" + path
}
