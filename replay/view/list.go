package view

import (
	"bytes"
	"slices"
	"sort"

	"github.com/toolreplay/toolreplay/replay/internal/check"
	"github.com/toolreplay/toolreplay/replay/internal/event"
	"github.com/toolreplay/toolreplay/replay/internal/phrase"
	"github.com/toolreplay/toolreplay/replay/internal/wtf8"
)

// List is the visible rows of the event list.
type List struct {
	Total, Top int
	Rows       []Row
}

// Row is one event.
type Row struct {
	Event             int
	Kind, Block, Text string
	Severity          check.Severity `json:",omitempty"`
}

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
	needle, events, folded := fold(nil, []byte(q.Search)), []int{}, []byte(nil)
	spanning, findings := s.eventsHolding(needle), s.findingEvents()
	for i, record := range s.Records {
		passes := true
		switch isFragment := record.Kind.AddsInput(); q.Filter {
		case "fragments":
			passes = isFragment
		case "text":
			passes = record.Kind == event.Text
		case "structure":
			passes = !isFragment && record.Kind != event.Text
		case "findings":
			_, passes = slices.BinarySearch(findings, i+1)
		}
		if passes && len(needle) > 0 && !spanning[i+1] {
			folded = fold(folded[:0], s.Payload(i+1))
			passes = bytes.Contains(folded, needle)
		}
		if passes {
			events = append(events, i+1)
		}
	}
	s.matches.events, s.matches.total = events, len(events)
	return s.matches
}

// fold appends text in lower case. Only ASCII is folded, which keeps every offset.
func fold(dst, text []byte) []byte {
	start := len(dst)
	dst = append(dst, text...)
	for i, c := range dst[start:] {
		if c-'A' < 26 {
			dst[start+i] = c + 'a' - 'A'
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

func (s *Session) list(q Query) List {
	const maxRows = 80
	m, rows := s.matching(q), max(1, min(q.Rows, maxRows))
	top := q.Top
	if row := m.rowOf(q.Event); q.Follow && (row < top-1 || row > top+rows) {
		top = row - rows/2
	} else if q.Follow {
		top = max(min(top, row), row-rows+1)
	}
	list := List{Total: m.total, Top: max(0, min(top, m.total-rows))}
	for row := list.Top; row < min(list.Top+rows, m.total); row++ {
		n := m.event(row)
		described := s.Describe(n)
		shown := Row{Event: n, Kind: s.Records[n-1].Kind.String(), Block: shorten(described.Block), Text: described.Text}
		if shown.Block == shown.Kind {
			shown.Block = ""
		}
		if i := slices.IndexFunc(s.Findings, func(f *check.Finding) bool { return f.Event == n }); i >= 0 {
			shown.Severity = s.Findings[i].Severity
		}
		list.Rows = append(list.Rows, shown)
	}
	return list
}

// Source is the current event as the capture has it.
type Source struct {
	Heading string
	Payload string
	Lines   []Line // around it, in the user's text
}

// Line is a line of the user's text.
type Line struct {
	Number  int
	Text    string
	Current bool `json:",omitempty"`
}

func (s *Session) source(n int) Source {
	const around = 3
	if n == 0 {
		return Source{Heading: "Before the first event"}
	}
	line := s.Line(n)
	source := Source{Heading: "Source of event " + phrase.Number(n), Payload: wtf8.Head(s.Payload(n), 2000)}
	if s.clock != nil {
		source.Heading += ", at " + phrase.Duration(s.clock[n-1])
	}
	for number := max(1, line-around); line > 0 && number <= line+around; number++ {
		if text := s.Store.Line(number); len(text) > 0 {
			source.Lines = append(source.Lines, Line{number, wtf8.Head(text, 160), number == line})
		}
	}
	return source
}
