package source

import (
	"cmp"
	"math"
	"slices"

	"github.com/toolreplay/toolreplay/replay/internal/jsonscan"
	"github.com/toolreplay/toolreplay/replay/internal/refusal"
)

// maxListedSkips bounds the list of skipped lines; all are still counted.
const maxListedSkips = 100_000

// Span is a range in a Store. It holds no pointer, so that millions of them
// cost the garbage collector nothing.
type Span struct{ Start, End int32 }

// Skip is a line, or the rest of one, that held no event.
type Skip struct {
	Line int32
	Span Span
}

// Unread is a recorded exchange that gave no events.
type Unread struct {
	Exchange
	Problem string // set if it was a stream whose body we could not get at
}

// Store holds the capture's text and every buffer decoded from it, in one
// address space, with what the readers noticed on the way.
type Store struct {
	Text         []byte   // as the user gave it, after decompression; lines count in this
	Forms        []string // the containers, framings and paste forms recognised
	Skipped      []Skip
	SkippedLines int
	Unread       []Unread
	Container    bool // the text is a HAR file or a cassette

	buffers []buffer
	size    int
	arena   int // index+1 of the buffer that takes small copies
	names   []string
	nameIDs map[string]uint16
	lines   []int32
}

type buffer struct {
	base  int
	bytes []byte
}

// Add gives a buffer its addresses, and returns its span.
func (s *Store) Add(bytes []byte) Span { return s.reserve(bytes, len(bytes)) }

func (s *Store) reserve(bytes []byte, room int) Span {
	s.buffers = append(s.buffers, buffer{s.size, bytes})
	s.size += room + 1
	return Span{int32(s.size - room - 1), int32(s.size - room - 1 + len(bytes))}
}

func (s *Store) overflowed() bool { return s.size > math.MaxInt32-refusal.MaxBytes }

// Err reports that decoding made more text than can be addressed.
func (s *Store) Err() error {
	if s.overflowed() {
		return refusal.ErrTooLarge
	}
	return nil
}

// keep copies a payload out of a scratch buffer.
func (s *Store) keep(payload []byte) Span {
	const arenaSize = 64 << 10
	if s.arena == 0 || cap(s.buffers[s.arena-1].bytes)-len(s.buffers[s.arena-1].bytes) < len(payload) {
		room := max(arenaSize, len(payload))
		s.reserve(make([]byte, 0, room), room)
		s.arena = len(s.buffers)
	}
	arena := &s.buffers[s.arena-1]
	start := arena.base + len(arena.bytes)
	arena.bytes = append(arena.bytes, payload...)
	return Span{int32(start), int32(start + len(payload))}
}

// Bytes returns the text of a span.
func (s *Store) Bytes(span Span) []byte {
	if span.Start == span.End {
		return nil
	}
	i, exact := slices.BinarySearchFunc(s.buffers, int(span.Start), func(b buffer, at int) int { return cmp.Compare(b.base, at) })
	if !exact {
		i--
	}
	b := s.buffers[i]
	return b.bytes[int(span.Start)-b.base : int(span.End)-b.base]
}

// Name returns the SSE event name of a frame, or "".
func (s *Store) Name(id uint16) string {
	if id == 0 {
		return ""
	}
	return s.names[id-1]
}

func (s *Store) intern(name []byte) uint16 {
	for i, known := range s.names[:min(len(s.names), 8)] { // quicker than hashing
		if known == string(name) {
			return uint16(i + 1)
		}
	}
	id, known := s.nameIDs[string(name)]
	if !known && len(s.names) < math.MaxUint16 {
		if s.nameIDs == nil {
			s.nameIDs = map[string]uint16{}
		}
		s.names = append(s.names, string(name))
		id = uint16(len(s.names))
		s.nameIDs[string(name)] = id
	}
	return id
}

// Recognise notes a form for the summary of what was read.
func (s *Store) Recognise(form string) {
	if !slices.Contains(s.Forms, form) {
		s.Forms = append(s.Forms, form)
	}
}

func (s *Store) skip(line int, span Span) {
	s.SkippedLines++
	if len(s.Skipped) < maxListedSkips {
		s.Skipped = append(s.Skipped, Skip{int32(line), span})
	}
}

// Line returns line n of the user's text, from 1.
func (s *Store) Line(n int) []byte {
	if s.lines == nil {
		for at := 0; at < len(s.Text); at = nextLine(s.Text, jsonscan.LineEnd(s.Text, at)) {
			s.lines = append(s.lines, int32(at))
		}
	}
	if n < 1 || n > len(s.lines) {
		return nil
	}
	start, end := int(s.lines[n-1]), len(s.Text)
	if n < len(s.lines) {
		end = int(s.lines[n])
	}
	for end > start && isBreak(s.Text[end-1]) {
		end--
	}
	return s.Text[start:end]
}
