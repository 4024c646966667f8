// Package view turns a capture into plain data for the page, a window at a
// time. It runs in the worker, and needs no browser.
package view

import (
	"sort"

	"github.com/toolreplay/toolreplay/replay"
	"github.com/toolreplay/toolreplay/replay/internal/assembly"
	"github.com/toolreplay/toolreplay/replay/internal/capture"
	"github.com/toolreplay/toolreplay/replay/internal/redact"
)

// Query is everything that the user has chosen. The same query always gives the same view.
type Query struct {
	Message   int // a view of the capture: a message, or after those a request
	Event     int
	From      int  // the event shown before, so that what was reached since can be announced
	Move      Move // a jump that only the engine can resolve
	Cancelled bool // playback was cancelled at Event
	TimeAxis  bool
	Focus     Focus

	Filter, Search string
	Top            int // the first row of the event list
	Rows           int
	Follow         bool // scroll the list to the current event

	Open     []string // the disclosures that are open, by key
	Overview bool     // the page needs the parts that do not change from step to step
}

// Focus is a place in a block's text that the user has asked to see.
type Focus struct {
	Set           bool
	Block, Offset int
	Field, Page   int // a field being read unescaped, from 1, and the page of it
}

func focusOn(b *assembly.Block, offset int) Focus {
	return Focus{Set: true, Block: b.Number, Offset: offset}
}

func (f Focus) isOn(b *assembly.Block) bool { return f.Set && f.Block == b.Number }

// View is what the page draws.
type View struct {
	Message, Event, Events int
	Announcement           string
	Overview               *Overview `json:",omitempty"`
	Timeline               Timeline
	List                   List
	Source                 Source
	Cards                  Cards
}

// Session answers queries about one capture, and remembers what is slow to work out.
type Session struct {
	public  *replay.Capture
	capture *capture.Capture
	index   int
	shared  *redact.Result
	capture.Message
	cache
}

type cache struct {
	checkpoints map[*assembly.Block][]checkpoint
	fields      map[*assembly.Block]*fieldList
	ticks       map[tickKey]string
	clock       []float64 // milliseconds since the first event, never falling
	changes     []int
	matches     *matches
}

// NewSession starts on a capture.
func NewSession(c *replay.Capture) *Session {
	return &Session{public: c, capture: capture.Of(capture.Handle(*c)), index: -1}
}

// View answers a query.
func (s *Session) View(q Query) View {
	if q.Move.Kind == OpenCapture {
		q.Message = s.capture.FirstFaulty()
	}
	s.choose(max(0, min(q.Message, s.capture.Views()-1)))
	q.Event = max(0, min(s.resolve(q), len(s.Records)))
	view := View{Message: s.index, Event: q.Event, Events: len(s.Records)}
	if q.Overview {
		view.Overview = s.overview(q)
	}
	current := s.currentBlock(q)
	blocks := s.blocksNear(current)
	view.Timeline = s.timeline(q, blocks)
	view.List = s.list(q)
	view.Source = s.source(q.Event)
	view.Cards = s.cards(q, blocks)
	view.Cards.Current = current
	view.Announcement = s.announcement(q)
	return view
}

func (s *Session) choose(index int) {
	if index == s.index {
		return
	}
	s.index, s.Message = index, s.capture.ViewWithSequels(index)
	s.cache = cache{
		checkpoints: map[*assembly.Block][]checkpoint{},
		fields:      map[*assembly.Block]*fieldList{},
		ticks:       map[tickKey]string{},
	}
	s.clock = elapsed(s.Times, len(s.Records))
	for _, b := range s.Blocks {
		if len(b.Raw) > checkpointEvery && b.Kind.IsCall() {
			s.checkpoints[b] = checkpointsOf(b.Raw)
		}
	}
}

// maxBlocks is how many blocks are drawn at once.
const maxBlocks = 8

// currentBlock is the block that the user has asked for, or else the one that the event concerns.
func (s *Session) currentBlock(q Query) int {
	if q.Focus.Set && q.Focus.Block < len(s.Blocks) {
		return max(0, q.Focus.Block)
	}
	for _, f := range s.Findings {
		if f.Event == q.Event && f.Call != nil {
			return s.Calls[*f.Call].Number
		}
	}
	if q.Event > 0 && s.Records[q.Event-1].Block != assembly.NoBlock {
		return int(s.Records[q.Event-1].Block)
	}
	opened := sort.Search(len(s.Blocks), func(i int) bool { return s.Blocks[i].Opened > q.Event })
	return max(0, opened-1)
}

// blocksNear returns the page of blocks that holds the current one.
func (s *Session) blocksNear(current int) []*assembly.Block {
	// always as many, so that the page keeps its height
	first := max(0, min(current-current%maxBlocks, len(s.Blocks)-maxBlocks))
	return s.Blocks[first:min(first+maxBlocks, len(s.Blocks))]
}
