package source

import (
	"bytes"
)

// forms are the ways in which a reader has met events.
type forms uint8

const (
	asSSE forms = 1 << iota
	asJSON
	asPrinted
	asLog
	behindMargin
)

func (r *reader) noteForms(c candidate, form forms) {
	if form == asJSON && r.frame.Flags&Marked != 0 {
		form = asSSE
	}
	if len(bytes.Trim(r.margin, "[, \t")) > 0 || r.labels.time != 0 && r.markTime == 0 {
		form |= behindMargin
	}
	if form&^r.seen == 0 {
		return
	}
	name := [...]string{asSSE: "SSE", asJSON: "JSON objects", asPrinted: "printed objects", asLog: "JSON log"}[form&^behindMargin]
	if before := bytes.TrimSpace(r.text[:c.at]); form == asJSON && string(before) == "[" {
		name = "JSON array"
	} else if form&asJSON != 0 && r.frame.Flags&(InPlace|Multiline) == InPlace {
		name = "JSON Lines"
	}
	r.store.Recognise(name)
	if form&behindMargin != 0 {
		r.store.Recognise("line prefixes")
	}
	r.seen |= form
}
