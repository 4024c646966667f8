package view

import (
	"bytes"
	"slices"
	"sort"

	"github.com/toolreplay/toolreplay/replay/internal/event"
	"github.com/toolreplay/toolreplay/replay/internal/scan"
	"github.com/toolreplay/toolreplay/replay/internal/wtf8"
)

// matches is the events that pass the filter and the search.
type matches struct {
	filter, search string
	events         []int // nil for all of them
	total          int
}

func (m *matches) event(row int) int {
	if m.events == nil {
		return row + 1
	}
	return m.events[row]
}

// rowOf returns the first row at or after event n.
func (m *matches) rowOf(n int) int {
	return sort.Search(m.total, func(row int) bool { return m.event(row) >= n })
}

func (m *matches) step(n, rows int) int {
	if m.total == 0 {
		return n
	}
	from := m.rowOf(n)
	if rows > 0 {
		from = m.rowOf(n+1) - 1
	}
	return m.event(max(0, min(from+rows, m.total-1)))
}

func (s *Session) matching(q Query) *matches {
	if s.matches != nil && s.matches.filter == q.Filter && s.matches.search == q.Search {
		return s.matches
	}
	s.matches = &matches{filter: q.Filter, search: q.Search, total: len(s.Records)}
	if q.Filter == "" && q.Search == "" {
		return s.matches
	}
	needle := fold(nil, []byte(q.Search))
	passes, inJoinedText := s.filter(q.Filter), s.eventsHolding(needle)
	events := []int{}
	var folded []byte
	for n := 1; n <= len(s.Records); n++ {
		if !passes(n) {
			continue
		}
		if len(needle) > 0 && !inJoinedText[n] {
			folded = fold(folded[:0], s.Payload(n))
			if !bytes.Contains(folded, needle) {
				continue
			}
		}
		events = append(events, n)
	}
	s.matches.events, s.matches.total = events, len(events)
	return s.matches
}

func (s *Session) filter(name string) (passes func(n int) bool) {
	kind := func(n int) event.Kind { return s.Records[n-1].Kind }
	switch name {
	case "fragments":
		return func(n int) bool { return kind(n).AddsInput() }
	case "text":
		return func(n int) bool { return kind(n) == event.Text }
	case "structure":
		return func(n int) bool { return !kind(n).IsDelta() }
	case "findings":
		findings := s.findingEvents()
		return func(n int) bool {
			_, found := slices.BinarySearch(findings, n)
			return found
		}
	}
	return func(int) bool { return true }
}

// fold appends text in lower case. Only ASCII is folded, which keeps every offset.
func fold(dst, text []byte) []byte {
	start := len(dst)
	dst = append(dst, text...)
	for i, c := range dst[start:] {
		if 'A' <= c && c <= 'Z' {
			dst[start+i] = scan.Lower(c)
		}
	}
	return dst
}

// eventsHolding finds the needle in the joined texts, where it may span fragments or be escaped.
func (s *Session) eventsHolding(needle []byte) map[int]bool {
	found := map[int]bool{}
	if len(needle) == 0 {
		return found
	}
	spellings := slices.CompactFunc([][]byte{needle, wtf8.AppendEscaped(nil, needle)}, bytes.Equal)
	var text []byte
	for _, b := range s.Blocks {
		text = fold(text[:0], b.Raw)
		for _, spelling := range spellings {
			for at := 0; ; {
				next := bytes.Index(text[at:], spelling)
				if next < 0 {
					break
				}
				piece := b.Pieces[b.PieceOf(at+next)]
				found[int(piece.Event)], at = true, int(piece.End)
			}
		}
	}
	return found
}
