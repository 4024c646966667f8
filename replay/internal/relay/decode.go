package relay

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"io"
	"strings"

	"github.com/toolreplay/toolreplay/replay/internal/refusal"
)

// decompressors are the encodings that toolreplay reads.
var decompressors = map[string]func(io.Reader) (io.Reader, error){
	"gzip":    func(r io.Reader) (io.Reader, error) { return gzip.NewReader(r) },
	"deflate": func(r io.Reader) (io.Reader, error) { return zlib.NewReader(r) },
}

// decode unpacks both bodies, since a HAR holds them so, and since a key could hide in them.
func (e *Exchange) decode() {
	whole := []Read{{Size: len(e.Request)}}
	e.Request, _ = unpacked(e.Request, whole, e.RequestHeader.Get("Content-Encoding"))
	e.Response, e.Reads = unpacked(e.Response, e.Reads, e.ResponseHeader.Get("Content-Encoding"))
}

// unpacked gives each stretch of text the time of the read that completed it. A cut body gives its start.
func unpacked(body []byte, reads []Read, encoding string) (text []byte, textReads []Read) {
	open, source := decompressors[strings.ToLower(encoding)], bytes.NewReader(body)
	if open == nil {
		return body, reads
	}
	reader, err := open(source)
	if err != nil {
		return body, reads
	}
	buffer, arrived := make([]byte, 64<<10), reads[0].Size
	for err == nil && len(text) < refusal.MaxBytes {
		var size int
		size, err = reader.Read(buffer)
		for consumed := len(body) - source.Len(); arrived < consumed; arrived += reads[0].Size {
			reads = reads[1:]
		}
		if size > 0 {
			text, textReads = append(text, buffer[:size]...), append(textReads, Read{size, reads[0].After})
		}
	}
	return text, textReads
}

// readableEncodings narrows an Accept-Encoding header.
func readableEncodings(accepted string) string {
	var kept []string
	for item := range strings.SplitSeq(accepted, ",") {
		name, _, _ := strings.Cut(strings.ToLower(strings.TrimSpace(item)), ";")
		if decompressors[name] != nil || name == "identity" {
			kept = append(kept, strings.TrimSpace(item))
		}
	}
	if kept == nil {
		return "identity"
	}
	return strings.Join(kept, ", ")
}
