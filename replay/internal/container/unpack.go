package container

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"errors"
	"io"

	"github.com/toolreplay/toolreplay/replay/internal/refusal"
	"github.com/toolreplay/toolreplay/replay/internal/scan"
	"github.com/toolreplay/toolreplay/replay/internal/store"
	"github.com/toolreplay/toolreplay/replay/internal/wire"
)

// The first bytes of each kind of archive.
const (
	gzipMagic = "\x1f\x8b"
	zstdMagic = "\x28\xb5\x2f\xfd"
	zipMagic  = "PK\x03\x04"
)

func isZlib(data []byte) bool {
	return scan.At(data, 0) == 0x78 && scan.IsOneOf(scan.At(data, 1), "\x01\x9c\xda")
}

func unknownCompression(name string) error {
	return refusal.New(refusal.Unreadable, "the data is compressed with %s, which toolreplay does not read; "+
		"unpack it first, or record again with the request header Accept-Encoding: identity", name)
}

// Unpack removes gzip and zlib layers. It trusts the bytes, not any header.
func Unpack(data []byte, notes *store.Notes) ([]byte, error) {
	const maxLayers = 4
	for range maxLayers {
		var err error
		switch {
		case scan.Has(data, 0, gzipMagic):
			notes.Recognise("gzip")
			data, err = readArchive(gzip.NewReader(bytes.NewReader(data)))
		case isZlib(data):
			notes.Recognise("zlib")
			data, err = readArchive(zlib.NewReader(bytes.NewReader(data)))
		case scan.Has(data, 0, zstdMagic):
			err = unknownCompression("zstd")
		case scan.Has(data, 0, zipMagic):
			err = refusal.New(refusal.Unreadable, "this is a zip archive; unpack it, and open the capture inside")
		default:
			return data, nil
		}
		if err != nil {
			return nil, err
		}
	}
	return data, nil
}

// readArchive takes the results of opening an archive.
func readArchive(archive io.Reader, err error) ([]byte, error) {
	var data []byte
	if err == nil {
		data, err = io.ReadAll(io.LimitReader(archive, refusal.MaxBytes+1))
	}
	isCut := len(data) > 0 && errors.Is(err, io.ErrUnexpectedEOF) // its start is the evidence
	switch {
	case len(data) > refusal.MaxBytes:
		return nil, refusal.ErrTooLarge
	case err != nil && !isCut:
		return nil, refusal.New(refusal.Unreadable, "the compressed data is damaged (%v); save it again", err)
	}
	return data, nil
}

// AfterHeaders steps over what curl -i writes in front of a binary body.
func AfterHeaders(data []byte) []byte {
	const longestHeaders = 16 << 10
	if !scan.Has(data, 0, "HTTP/") {
		return data
	}
	headers, body, _ := bytes.Cut(scan.Head(data, longestHeaders), []byte("\r\n\r\n"))
	if !wire.IsAWS(body) && !scan.Has(body, 0, gzipMagic) {
		return data
	}
	return data[len(headers)+len("\r\n\r\n"):]
}
