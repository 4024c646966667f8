package relay

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"time"

	"github.com/toolreplay/toolreplay/replay/internal/container"
	"github.com/toolreplay/toolreplay/replay/internal/dialect"
	"github.com/toolreplay/toolreplay/replay/internal/refusal"
)

// ErrStopped is the cause with which to cancel the requests that are open when recording ends.
var ErrStopped = errors.New(container.RecordingStopped)

// Tap passes each request to a handler, and tells of the exchange when it has ended.
type Tap struct {
	Handler http.Handler
	Base    string // the URL that requests are recorded under

	// Ended is called right after the last byte is sent. A client that waits for the end of a
	// chunked body sees it only afterwards; any other may be ahead. The exchange has no keys.
	Ended func(*Exchange)
}

func (t *Tap) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	e := &Exchange{Started: time.Now(), Method: r.Method, Origin: t.Base, Path: r.URL.EscapedPath()}
	e.RequestHeader = r.Header.Clone()
	defer func() {
		dropped := recover()
		if dropped != nil {
			e.Failure = whyEnded(r.Context(), e.Failure)
		}
		e.Duration = time.Since(e.Started)
		e.decode()
		e.removeKeys(r.URL.Query())
		t.Ended(e)
		if dropped != nil {
			panic(dropped)
		}
	}()
	tapped := &tappedWriter{ResponseWriter: w, exchange: e}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, refusal.MaxBytes))
	if _, isTooLarge := errors.AsType[*http.MaxBytesError](err); isTooLarge {
		Refuse(tapped, r, http.StatusRequestEntityTooLarge, "the request is over the limit of 256 MiB")
		return
	} else if err != nil {
		Drop(tapped, container.ClientHungUp)
	}
	e.Request, r.Body = body, io.NopCloser(bytes.NewReader(body))
	t.Handler.ServeHTTP(tapped, r)
}

func whyEnded(request context.Context, given string) string {
	switch {
	case errors.Is(context.Cause(request), ErrStopped):
		return container.RecordingStopped
	case request.Err() != nil:
		return container.ClientHungUp
	}
	return cmp.Or(given, "the connection was dropped")
}

// Drop closes the client's connection in mid-exchange. It does not return.
func Drop(w http.ResponseWriter, why string) {
	if tapped, isTapped := w.(*tappedWriter); isTapped {
		tapped.exchange.Failure = why
	}
	panic(http.ErrAbortHandler)
}

// Refuse answers with an error of toolreplay's own, in the shape that the client's provider would give it.
func Refuse(w http.ResponseWriter, r *http.Request, status int, why string) {
	if tapped, isTapped := w.(*tappedWriter); isTapped {
		tapped.exchange.Failure, tapped.exchange.IsOwnAnswer = why, true
	}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("X-Should-Retry", "false")
	w.WriteHeader(status)
	_, _ = w.Write(dialect.ErrorFor(r.URL.Path, status, "toolreplay: "+why)) // the client may have gone
}

type tappedWriter struct {
	http.ResponseWriter
	exchange *Exchange
}

// Unwrap lets http.ResponseController flush.
func (w *tappedWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }

func (w *tappedWriter) WriteHeader(status int) {
	if e := w.exchange; status >= http.StatusOK {
		e.Status, e.ResponseHeader, e.Wait = status, w.Header().Clone(), time.Since(e.Started)
		for _, name := range []string{"Content-Type", "Date"} {
			if w.Header().Get(name) == "" {
				w.Header()[name] = nil // or net/http would make one up
			}
		}
	}
	w.ResponseWriter.WriteHeader(status)
}

func (w *tappedWriter) Write(part []byte) (int, error) {
	if e := w.exchange; len(e.Response)+len(part) <= refusal.MaxBytes && e.Failure != overLimit {
		e.Response = append(e.Response, part...)
		e.Reads = append(e.Reads, Read{Size: len(part), After: time.Since(e.Started)})
	} else {
		e.Failure = overLimit
	}
	return w.ResponseWriter.Write(part)
}

const overLimit = "only the first 256 MiB were recorded"
