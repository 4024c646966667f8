package source

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/toolreplay/toolreplay/replay/internal/refusal"
)

const gzipMagic = "\x1f\x8b"

func errCompression(name string) error {
	return fmt.Errorf("the data is compressed with %s, which toolreplay does not read; "+
		"unpack it first, or record again with the request header Accept-Encoding: identity", name)
}

// unpack removes gzip and zlib layers. It trusts the bytes, not the headers.
func (r *run) unpack(data []byte) ([]byte, error) {
	const maxLayers = 4
	for range maxLayers {
		var archive io.Reader
		var err error
		switch {
		case hasAt(data, 0, gzipMagic):
			archive, err = gzip.NewReader(bytes.NewReader(data))
			r.store.Recognise("gzip")
		case hasAt(data, 0, "\x78\x9c"), hasAt(data, 0, "\x78\x01"), hasAt(data, 0, "\x78\xda"):
			archive, err = zlib.NewReader(bytes.NewReader(data))
			r.store.Recognise("zlib")
		case hasAt(data, 0, "\x28\xb5\x2f\xfd"):
			return nil, errCompression("zstd")
		case hasAt(data, 0, "PK\x03\x04"):
			return nil, errors.New("this is a zip archive; unpack it, and open the capture inside")
		default:
			return data, nil
		}
		opened := err == nil
		if opened {
			data, err = io.ReadAll(io.LimitReader(archive, refusal.MaxBytes+1))
		}
		if len(data) > refusal.MaxBytes {
			return nil, refusal.ErrTooLarge
		}
		// A cut archive still yields its start, which is the evidence.
		if err != nil && (!opened || len(data) == 0 || !errors.Is(err, io.ErrUnexpectedEOF)) {
			return nil, fmt.Errorf("the compressed data is damaged (%w); save it again", err)
		}
	}
	return data, nil
}

// Decode drops a byte-order mark and turns UTF-16 into UTF-8.
func Decode(data []byte) []byte {
	if byteAt(data, 0) < 0xEF {
		return data // no mark: spare the copy
	}
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data) // replaces bad input; cannot fail
	return text
}
