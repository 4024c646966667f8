package source

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"

	"github.com/aws/smithy-go/eventstream"

	"github.com/toolreplay/toolreplay/replay/internal/jsonscan"
	"github.com/toolreplay/toolreplay/replay/internal/wtf8"
)

const preludeSize = 12

// isEventStream tests the checksum of the first prelude in AWS's binary framing.
func isEventStream(data []byte) bool {
	return len(data) >= preludeSize && data[0] <= 1 && crc32.ChecksumIEEE(data[:8]) == binary.BigEndian.Uint32(data[8:])
}

// readEventStream wraps each payload in its event's name, as the SDKs do.
// A bare binary file has no lines: its frames get line 0.
func (r *run) readEventStream(data []byte, line int) {
	r.store.Recognise("AWS event stream")
	wrapped := reader{run: r, frame: Frame{Line: int32(line)}}
	decoder := eventstream.NewDecoder()
	var payload, text []byte
	for jsonscan.SkipSpace(data, 0) < len(data) && !r.stopped() {
		// The library reports a cut frame as a clean end, so sizes are checked here.
		size := len(data) + 1
		if isEventStream(data) {
			size = max(preludeSize, int(binary.BigEndian.Uint32(data)))
		} else if len(data) >= preludeSize {
			r.sink.Damage(Damage{wrapped.frame, Unreadable})
			for len(data) > 0 && !isEventStream(data) {
				data = data[1:]
			}
			continue
		}
		if size > len(data) {
			r.sink.Damage(Damage{wrapped.frame, Unfinished})
			return
		}
		message, err := decoder.Decode(bytes.NewReader(data[:size]), payload)
		data, payload = data[size:], message.Payload
		if err == nil {
			text = wrapped.eventOf(text[:0], message)
		}
		if err != nil || !wrapped.offerText(text) {
			r.sink.Damage(Damage{wrapped.frame, Unreadable})
		}
	}
}

// eventOf returns the model's own event from a chunk, and any other payload under its name.
func (r *reader) eventOf(dst []byte, message eventstream.Message) []byte {
	header := func(name string) []byte {
		value, _ := message.Headers.Get(name).(eventstream.StringValue)
		return []byte(value)
	}
	name := header(":event-type")
	if string(name) == "chunk" && r.decodeBytes(r.doc.Parse(message.Payload).Get("bytes")) {
		return append(dst, r.scratch...)
	}
	if len(name) == 0 {
		name = header(":exception-type")
	}
	if len(name) == 0 {
		return fmt.Appendf(dst, `{"error":{"type":%s,"message":%s}}`, wtf8.AppendQuoted(nil, header(":error-code")), wtf8.AppendQuoted(nil, header(":error-message")))
	}
	if len(message.Payload) == 0 {
		message.Payload = []byte("{}")
	}
	return append(append(append(wtf8.AppendQuoted(append(dst, '{'), name), ':'), message.Payload...), '}')
}

// afterHeaders steps over what curl -i writes in front of a binary body.
func afterHeaders(data []byte) []byte {
	if !hasAt(data, 0, "HTTP/") {
		return data
	}
	if _, body, _ := bytes.Cut(data[:min(len(data), 16<<10)], []byte("\r\n\r\n")); isEventStream(body) || hasAt(body, 0, gzipMagic) {
		return data[cap(data)-cap(body):]
	}
	return data
}
