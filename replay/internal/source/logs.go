package source

import (
	"encoding/base64"

	"github.com/toolreplay/toolreplay/replay/internal/jsonscan"
)

// maxWrapping is how deep in a log line events are looked for.
const maxWrapping = 4

// unwrap finds events in a value that is none itself: a JSON log line, or
// Bedrock's envelope.
func (r *reader) unwrap(wrapper jsonscan.Value) bool {
	own := r.frame
	r.readLogLabels(wrapper, 0)
	place := lineCounter{text: r.text, at: int(own.Span.Start - r.base), crossed: int(own.Line) - 1}
	found := r.search(wrapper, nil, 0, &place)
	r.frame = own
	return found
}

func (r *reader) readLogLabels(wrapper jsonscan.Value, depth int) {
	for key, value := range wrapper.Members() {
		name := key.Bytes()
		switch string(name) {
		case "time", "ts", "timestamp", "@timestamp", "asctime", "@t", "t", "datetime", "Time", "Timestamp":
			if time := TimeOf(value); time != 0 && depth == 0 {
				r.frame.Time = r.clock.follow(time)
			}
		case "context", "extra", "fields", "attributes", "meta", "span":
			if depth == 0 {
				r.readLogLabels(value, 1)
			}
		default:
			if kind := value.Kind(); (kind == jsonscan.String || kind == jsonscan.Number) && isRequestLabel(name) && len(value.Raw()) < 100 {
				r.frame.Stream = string(value.Raw())
			}
		}
	}
}

func (r *reader) search(value jsonscan.Value, field []byte, depth int, place *lineCounter) bool {
	kind := value.Kind()
	if depth > maxWrapping || kind < jsonscan.String || r.stopped() {
		return false
	}
	if r.frame.Flags&InPlace != 0 && r.exact && r.doc.Scanner.Multiline() {
		start, _ := value.Span()
		r.frame.Line = int32(place.lineOf(start))
	}
	found := false
	switch {
	case string(field) == "bytes" && value.Elided():
		cut := r.frame
		cut.Flags |= Nested
		r.sink.Damage(Damage{cut, Elided})
		return true
	case string(field) == "bytes" && r.decodeBytes(value):
		r.store.Recognise("Bedrock bytes")
		return r.offerText(r.scratch)
	case kind == jsonscan.String:
		return r.addQuoted(value.Bytes(), field, false)
	case kind == jsonscan.Array:
		for item := range value.Items() {
			found = r.search(item, field, depth+1, place) || found
		}
	case depth > 0 && r.offer(value, r.frame.Flags&(InPlace|Shallow)|Nested):
		found = true
	case depth == 0 || !r.sink.Stray(value):
		// One field is enough: a second is the same event again, raw or parsed.
		for key, member := range value.Members() {
			if member.Kind() >= jsonscan.String && r.search(member, key.Bytes(), depth+1, place) {
				return true
			}
		}
	}
	return found
}

// decodeBytes reads into r.scratch the base64 that Bedrock sends, or the
// numbers that its JavaScript SDK prints.
func (r *reader) decodeBytes(value jsonscan.Value) bool {
	var err error
	r.scratch, err = base64.StdEncoding.AppendDecode(r.scratch[:0], value.Bytes())
	for part := range value.All() {
		if code, isNumber := part.Int(); isNumber {
			r.scratch = append(r.scratch, byte(code))
		}
	}
	return err == nil
}

// offerText offers decoded JSON as the current frame's payload.
func (r *reader) offerText(text []byte) bool {
	value := r.inner.Parse(text)
	if !value.Exists() {
		return false
	}
	r.offered = r.placed(value, Decoded)
	if !r.sink.Event(&r.offered, value) {
		r.sink.Unknown(&r.offered, value)
	}
	r.events++
	return true
}
