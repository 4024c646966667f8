// Package relay stands between a client and whatever answers it, on loopback,
// and writes down each exchange without its keys. Only the command uses it.
package relay

import (
	"net/http"
	"time"
)

// Exchange is one request and its answer, as far as it got.
type Exchange struct {
	Started                       time.Time
	Method                        string
	Origin, Path                  string // the URL, which has no query
	RequestHeader, ResponseHeader http.Header
	Request, Response             []byte
	Status                        int // 0 if no answer came
	Reads                         []Read
	Wait, Duration                time.Duration // until the headers, and until the end
	Failure                       string        // why it ended early
	IsOwnAnswer                   bool          // toolreplay refused it, for the reason in Failure
}

// Read is a part of the response's body that came at once.
type Read struct {
	Size  int
	After time.Duration // since the request
}
