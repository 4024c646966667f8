package view

import (
	"slices"

	"github.com/toolreplay/toolreplay/replay/internal/check"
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
		shown := Row{Event: n, Kind: s.Records[n-1].Kind.String(), Block: shorten(described.Block),
			Text: described.Text}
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
