package redact

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/toolreplay/toolreplay/replay/internal/assembly"
	"github.com/toolreplay/toolreplay/replay/internal/capture"
	"github.com/toolreplay/toolreplay/replay/internal/check"
	"github.com/toolreplay/toolreplay/replay/internal/dialect"
	"github.com/toolreplay/toolreplay/replay/internal/event"
	"github.com/toolreplay/toolreplay/replay/internal/export"
	"github.com/toolreplay/toolreplay/replay/internal/jsonscan"
	"github.com/toolreplay/toolreplay/replay/internal/wtf8"
)

// redactor is the export.Rewriter that masks.
type redactor struct {
	masker
	maskNames bool
	pieces    map[*assembly.Message][]piece // by event
	wholes    map[string]units              // each call's mask by its text, for snapshots
	names     map[string]bool               // the tool names, and the pieces that they came in
	pending   []piece                       // of the frame being written

	scratch, decoded []byte
}

// piece is a fragment and its mask.
type piece struct {
	event  int32
	text   []byte
	mask   units
	isCall bool
}

func newRedactor(c *capture.Capture, maskNames bool) *redactor {
	r := &redactor{maskNames: maskNames, pieces: map[*assembly.Message][]piece{}, wholes: map[string]units{}, names: map[string]bool{}}
	for _, m := range c.Messages {
		var names []string
		for _, call := range m.Calls {
			if r.names[call.Name], r.names[call.SecondName] = true, true; call.Name != "" {
				names = append(names, call.Name)
			}
		}
		for _, d := range m.Departures {
			if d.Kind == assembly.NameSplit {
				r.learnPieces(d.Block.Name)
			}
		}
		pieces := make([]piece, 0, len(m.Records))
		for _, b := range m.Blocks {
			var mask units
			if b.Kind.IsCall() && b.Kind != event.FreeTextCall {
				mask = r.maskCall(b, m.Intended[b.Call])
			} else if check.IsBareCall(b.Raw) {
				mask = r.maskInput(b.Raw, !maskNames)
			} else {
				mask = r.maskProse(b.Raw, names)
			}
			if b.Kind.IsCall() {
				r.wholes[string(b.Raw)] = mask
			}
			for i, p := range b.Pieces {
				pieces = append(pieces, piece{p.Event, b.Piece(i), mask[b.Before(i).Units:p.Units], b.Kind.IsCall()})
			}
		}
		if byEvent := func(a, b piece) int { return int(a.event - b.event) }; !slices.IsSortedFunc(pieces, byEvent) {
			slices.SortStableFunc(pieces, byEvent)
		}
		r.pieces[m.Message] = pieces
	}
	return r
}

// learnPieces takes for a name any piece that starts in the name proper. What
// starts after that, in a garbled name, may be an argument's value.
func (r *redactor) learnPieces(name string) {
	const longest = 128
	name = name[:min(len(name), longest)]
	for start := 0; start < len(name) && (start == 0 || isNamePart(uint16(name[start-1]))); start++ {
		for end := start + 1; end <= len(name); end++ {
			r.names[name[start:end]] = true
		}
	}
}

func (r *redactor) Arguments(call *assembly.Block) []byte {
	return r.wholes[string(call.Raw)].appendTo(nil)
}

func (r *redactor) Name(name string) string {
	if dialect.IsWord(name) {
		return name
	}
	return r.maskWord(name)
}

func (r *redactor) maskWord(name string) string {
	masked := unitsOf(wtf8.AppendEscaped(nil, []byte(name)))
	r.maskString(masked, []byte(name))
	return string(masked.appendTo(nil))
}

func (r *redactor) Payload(dst []byte, payload jsonscan.Value, events []export.Event) []byte {
	r.pending = r.pending[:0]
	for _, e := range events {
		pieces := r.pieces[e.Message]
		n := 0
		for n < len(pieces) && int(pieces[n].event) <= e.N {
			n++
		}
		if r.pending = append(r.pending, pieces[:n]...); n > 0 {
			r.pieces[e.Message] = pieces[n:]
		}
	}
	return r.appendValue(dst, payload, structure)
}

func (r *redactor) appendValue(dst []byte, v jsonscan.Value, as role) []byte {
	switch kind := v.Kind(); {
	case as == dropped && kind == jsonscan.Array:
		return append(dst, "[]"...)
	case as == input && kind > jsonscan.String:
		return r.maskWhole(v.Compact(nil)).appendTo(dst)
	case kind == jsonscan.Object:
		return r.appendObject(dst, v, as)
	case kind == jsonscan.Array:
		dst = append(dst, '[')
		for item := range v.Items() {
			dst = append(r.appendValue(dst, item, as), ',')
		}
		return append(bytes.TrimSuffix(dst, []byte(",")), ']')
	case kind == jsonscan.Number && as != count:
		return append(dst, r.maskNumber(v.Raw())...)
	case kind == jsonscan.String:
		return r.appendString(dst, v, as)
	}
	return append(dst, v.Raw()...)
}

func (r *redactor) appendObject(dst []byte, object jsonscan.Value, as role) []byte {
	// What a tool returned is the user's data, whatever its keys are called.
	holdsResult := func() bool {
		kind := bytes.ToLower(object.Get("type").Bytes())
		return bytes.HasSuffix(kind, []byte("result")) || bytes.HasSuffix(kind, []byte("_snapshot")) || object.Get("toolCallId").Exists()
	}
	dst = append(dst, '{')
	for key, member := range object.Members() {
		name := key.Bytes()
		memberRole := roles[string(name)]
		if as == opaque || memberRole == opaque {
			dst, memberRole = r.maskQuoted(dst, key), opaque
		} else {
			dst = append(dst, key.Raw()...)
		}
		switch string(name) {
		case "content", "output", "error":
			if holdsResult() {
				memberRole = opaque
			}
		case "snapshot", "metadata":
			if !member.Get("usage").Exists() || object.Get("type").Exists() { // Bedrock's closing event is protocol
				memberRole = opaque
			}
		}
		dst = append(r.appendValue(append(dst, ':'), member, memberRole), ',')
	}
	return append(bytes.TrimSuffix(dst, []byte(",")), '}')
}

var pathKey = regexp.MustCompile(`\.[^.\[]+|\['[^']*'\]|\["[^"]*"\]`)

func (r *redactor) appendString(dst []byte, v jsonscan.Value, as role) []byte {
	quoted := func(mask units) []byte {
		r.scratch = mask.appendTo(r.scratch[:0])
		return wtf8.AppendQuoted(dst, r.scratch)
	}
	switch {
	case as == word && dialect.IsWord(string(v.Bytes())):
		return append(dst, v.Raw()...)
	case as == word && strings.HasPrefix(v.Str(), dialect.DataPart):
		return wtf8.AppendQuoted(dst, []byte(dialect.DataPart+r.maskWord(v.Str()[len(dialect.DataPart):])))
	case as == toolName && r.names[string(v.Bytes())]:
		return quoted(r.maskName(v.Str()))
	case as == path && strings.HasPrefix(v.Str(), "$"):
		return wtf8.AppendQuoted(dst, pathKey.ReplaceAllFunc(v.Bytes(), r.maskPathKey))
	case as == prose || as == input:
		r.decoded, _ = v.AppendText(r.decoded[:0])
		text := r.decoded
		if i := slices.IndexFunc(r.pending, func(p piece) bool { return bytes.Equal(p.text, text) && (p.isCall || as == prose) }); i >= 0 {
			mask := r.pending[i].mask
			copy(r.pending[1:], r.pending[:i]) // nearly always the first
			r.pending = r.pending[1:]
			return quoted(mask)
		}
		if as == input {
			return quoted(r.maskWhole(text))
		}
	}
	return r.maskQuoted(dst, v)
}

// maskWhole masks a whole input as its call was masked.
func (r *redactor) maskWhole(text []byte) units {
	if mask, known := r.wholes[string(text)]; known {
		return mask
	}
	return r.maskInput(text, !r.maskNames)
}

func (r *redactor) maskPathKey(segment []byte) []byte {
	if !r.maskNames {
		return segment
	}
	key := bytes.Trim(segment, `.[]'"`)
	return bytes.Replace(segment, key, []byte(r.maskWord(string(key))), 1)
}
