package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/toolreplay/toolreplay/replay/internal/assembly"
	"github.com/toolreplay/toolreplay/replay/internal/phrase"
)

// Timing is one measured fact, and the event that it leads to.
type Timing struct {
	Text  string
	Event int
}

// elapsed gives each event's milliseconds since the first, or nil unless two
// events have a time. An event without one takes that of the event before.
func elapsed(times []float64, events int) []float64 {
	if len(times) == 0 {
		return nil
	}
	clock := make([]float64, events)
	first, latest, timed := 0.0, 0.0, 0
	for i := range clock {
		if i < len(times) && times[i] != 0 {
			first, timed = cmp.Or(first, times[i]), timed+1
			latest = max(latest, times[i]-first)
		}
		clock[i] = latest
	}
	if timed < 2 || latest == 0 {
		return nil
	}
	return clock
}

const burstWindow = 100 // milliseconds

func (s *Session) timing() []Timing {
	if s.clock == nil {
		return nil
	}
	total := s.clock[len(s.clock)-1]
	facts := []Timing{{"From first to last event: " + phrase.Duration(total), len(s.clock)}}
	gap := func(i int) float64 { return s.clock[i] - s.clock[i-1] }
	var longest []int
	burstStart, burst := 0, 0
	for i, from := 1, 0; i < len(s.clock); i++ {
		if len(longest) < 3 || gap(i) > gap(longest[2]) {
			longest = append(longest, i)
			slices.SortStableFunc(longest, func(a, b int) int { return cmp.Compare(gap(b), gap(a)) })
			longest = longest[:min(len(longest), 3)]
		}
		for s.clock[i]-s.clock[from] > burstWindow {
			from++
		}
		if i-from+1 > burst {
			burstStart, burst = from, i-from+1
		}
	}
	for rank, i := range longest {
		if rank == 0 {
			facts = append(facts, Timing{"Longest gap: " + phrase.Duration(gap(i)), i + 1})
		} else if gap(i) > 3*total/float64(len(s.clock)) {
			facts = append(facts, Timing{"Another gap: " + phrase.Duration(gap(i)), i + 1})
		}
	}
	if burst > 2 {
		facts = append(facts, Timing{fmt.Sprintf("Densest burst: %s within %d ms", phrase.Count(burst, "event"), burstWindow), burstStart + 1})
	}
	return facts
}

// callTiming gives the times that the call has reached by event n.
func (s *Session) callTiming(b *assembly.Block, n int) string {
	if s.clock == nil {
		return ""
	}
	var parts []string
	add := func(what string, event int, applies bool) {
		if applies && event > 0 && event <= n {
			parts = append(parts, what+" at "+phrase.Duration(s.clock[event-1]))
		}
	}
	add("first fragment", b.EventOf(0), len(b.Raw) > 0)
	add("first parseable", b.FirstComplete, true)
	add("stop", b.Settled, b.Final || b.State == assembly.Truncated)
	return strings.Join(parts, " · ")
}
