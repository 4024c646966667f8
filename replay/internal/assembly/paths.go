package assembly

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/toolreplay/toolreplay/replay/internal/event"
	"github.com/toolreplay/toolreplay/replay/internal/jsonscan"
	"github.com/toolreplay/toolreplay/replay/internal/wtf8"
)

// step is one segment of a JSONPath: a key, or an index if that is not negative.
type step struct {
	key   string
	index int
}

// pathWriter spells out, as JSON text, an input that arrives as values at
// paths. It only appends, so the text has a history like any other call's.
type pathWriter struct {
	path     []step
	word     string
	inString bool
	stretch  []stretch      // the values, in order of arrival
	rank     map[string]int // when each path was first entered
	tangled  bool           // a path was entered twice, or out of order
	hasHoles bool           // an array index was skipped
}

// stretch is where one path's value stands in the text.
type stretch struct {
	path       []step
	start, end int
	isString   bool
}

func (m *Message) setPath(b *Block, e *event.Event) {
	if b.paths == nil {
		b.paths = &pathWriter{rank: map[string]int{}}
		b.Origin = FromValue
	}
	w, isString := b.paths, e.Value.Kind() == jsonscan.String
	if !e.Value.Exists() || e.Value.Elided() {
		return
	}
	before := len(b.Raw)
	if !isString || !w.inString || e.Word != w.word {
		path := parsePath(e.Word)
		if len(path) == 0 || len(path) > jsonscan.MaxDepth {
			m.depart(UnknownEvent, nil, e.Word, "")
			return
		}
		b.Raw, w.word = w.enter(b.Raw, path, isString), e.Word
		w.stretch = append(w.stretch, stretch{path, len(b.Raw), len(b.Raw), isString})
	}
	value := e.Value.Raw()
	if isString {
		value = value[1 : len(value)-1]
	}
	b.Raw = wtf8.AppendValid(b.Raw, value)
	w.stretch[len(w.stretch)-1].end = len(b.Raw)
	b.Odd = true
	b.Fragments++
	b.notePiece(m.now(), wtf8.Units(b.Raw[before:]))
}

// enter closes what path is not in, and opens the way to its value.
func (w *pathWriter) enter(text []byte, path []step, isString bool) []byte {
	shared := 0
	for shared < min(len(path), len(w.path))-1 && path[shared] == w.path[shared] {
		shared++
	}
	opening := w.path == nil
	text = w.leave(text, shared+1)
	for depth := shared; depth < len(path); depth++ {
		s, next := path[depth], 0
		if depth == shared && !opening {
			text, next = append(text, ','), w.path[depth].index+1
			w.tangled = w.tangled || (s.index < 0) != (next == 0)
		} else if s.index < 0 {
			text = append(text, '{')
		} else {
			text = append(text, '[')
		}
		if s.index < 0 {
			text = append(wtf8.AppendQuoted(text, []byte(s.key)), ':')
		} else if s.index != next {
			w.tangled, w.hasHoles = true, true
		}
		place := pathKey(path[:depth+1])
		if _, seen := w.rank[place]; seen {
			w.tangled = true
		} else {
			w.rank[place] = len(w.rank)
		}
	}
	if w.path, w.inString = path, isString; isString {
		text = append(text, '"')
	}
	return text
}

// leave closes the open string, and the containers from depth on.
func (w *pathWriter) leave(text []byte, depth int) []byte {
	if w.inString {
		text, w.inString = append(text, '"'), false
	}
	for i := len(w.path) - 1; i >= depth; i-- {
		if w.path[i].index < 0 {
			text = append(text, '}')
		} else {
			text = append(text, ']')
		}
	}
	return text
}

func pathKey(path []step) string {
	var key []byte
	for _, s := range path {
		key = append(append(strconv.AppendInt(key, int64(s.index), 10), s.key...), 0)
	}
	return string(key)
}

// closePaths ends the text, once the stream has closed the call.
func (m *Message) closePaths(b *Block) {
	w := b.paths
	if w == nil || w.path == nil {
		return
	}
	b.paths = nil
	if w.tangled {
		var text []byte
		w, text = w.inOrder(b.Raw)
		b.Raw, b.Pieces, b.units = nil, nil, 0
		b.appendBytes(m.now(), text)
	}
	b.appendBytes(m.now(), w.leave(nil, 0))
	if w.hasHoles {
		m.Gaps = append(m.Gaps, Gap{Kind: Skipped, After: m.now() - 1, Line: m.Line(m.now())})
		b.Gapped = true
	}
}

// inOrder writes the values again, each container's together.
func (w *pathWriter) inOrder(old []byte) (*pathWriter, []byte) {
	slices.SortStableFunc(w.stretch, func(a, b stretch) int {
		for i := range min(len(a.path), len(b.path)) {
			if a.path[i] != b.path[i] {
				return cmp.Or(cmp.Compare(a.path[i].index, b.path[i].index), cmp.Compare(w.rank[pathKey(a.path[:i+1])], w.rank[pathKey(b.path[:i+1])]))
			}
		}
		return 0
	})
	ordered := &pathWriter{rank: map[string]int{}}
	var text []byte
	for _, s := range w.stretch {
		if !s.isString || !ordered.inString || !slices.Equal(s.path, ordered.path) {
			text = ordered.enter(text, s.path, s.isString)
		}
		text = append(text, old[s.start:s.end]...)
	}
	return ordered, text
}

// parsePath reads the RFC 9535 forms that name one value: .key, ['key'], [0].
func parsePath(path string) (steps []step) {
	for rest := strings.TrimPrefix(path, "$"); rest != ""; {
		if len(rest) > 1 && rest[0] == '[' && (rest[1] == '\'' || rest[1] == '"') {
			key, after, closed := strings.Cut(rest[2:], rest[1:2]+"]")
			if !closed {
				return nil
			}
			steps, rest = append(steps, step{pathEscapes.Replace(key), -1}), after
		} else if rest[0] == '[' {
			digits, after, _ := strings.Cut(rest[1:], "]")
			index, err := strconv.Atoi(digits)
			if err != nil || index < 0 {
				return nil
			}
			steps, rest = append(steps, step{index: index}), after
		} else {
			rest = strings.TrimPrefix(rest, ".")
			end := strings.IndexAny(rest, ".[")
			if end < 0 {
				end = len(rest)
			}
			steps, rest = append(steps, step{rest[:end], -1}), rest[end:]
		}
	}
	return steps
}

var pathEscapes = strings.NewReplacer(`\\`, `\`, `\'`, `'`, `\"`, `"`, `\/`, `/`, `\n`, "\n", `\t`, "\t", `\r`, "\r")
