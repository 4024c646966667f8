package compare

import (
	"slices"
	"testing"

	"github.com/toolreplay/toolreplay/replay/internal/capture"
	"github.com/toolreplay/toolreplay/replay/internal/construct"
	"github.com/toolreplay/toolreplay/replay/internal/pipeline"
)

func parse(t *testing.T, d construct.Dialect, s construct.Script) *capture.Capture {
	c, err := pipeline.Run([]byte(construct.SSE(d.Frames(s))), pipeline.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestOneResponseIsEqualInAnyDialectAndChunking(t *testing.T) {
	for seed, random := range construct.Seeds(200) {
		script, inputs := construct.RandomScript(random)
		a := parse(t, construct.Dialects[random.IntN(len(construct.Dialects))], script)
		script.Interleaved = !script.Interleaved
		for i := range script.Calls {
			script.Calls[i].Fragments = construct.RandomSplit(random, inputs[i])
		}
		if result := Captures(a, parse(t, construct.Dialects[seed%len(construct.Dialects)], script)); !result.Equal || len(result.Items) != len(inputs) {
			t.Errorf("seed %d: %s", seed, result.Summary)
		}
	}
}

func TestTheFirstDifferenceIsNamedWithItsEventOnEachSide(t *testing.T) {
	call := func(id, name string, fragments ...string) construct.Call {
		for i := range fragments {
			fragments[i] = construct.Escape(fragments[i])
		}
		return construct.Call{ID: id, Name: name, Fragments: fragments}
	}
	first, second := call("a", "one", `{"x":"ab`, `cd`, `ef"}`), call("b", "two", `{"y":2}`)
	a := parse(t, construct.Chat, construct.Script{Calls: []construct.Call{first, second}})
	for _, c := range []struct {
		kind           string
		eventA, eventB int
		b              construct.Script
	}{
		{"text-lost", 4, 4, construct.Script{Calls: []construct.Call{call("a", "one", `{"x":"ab`, `ef"}`), second}}},
		{"text-doubled", 5, 5, construct.Script{Calls: []construct.Call{call("a", "one", `{"x":"ab`, `cd`, `cd`, `ef"}`), second}}},
		{"text-changed", 4, 3, construct.Script{Calls: []construct.Call{call("a", "one", `{ "x": "abc?ef" }`), second}}},
		{"call-dropped", 6, 0, construct.Script{Calls: []construct.Call{first}}},
		{"call-added", 0, 8, construct.Script{Calls: []construct.Call{first, second, call("c", "three", "{}")}}},
		{"call-merged", 6, 4, construct.Script{Calls: []construct.Call{call("a", "one", `{"x":"abcdef"}`, `{"y":2}`)}}},
		{"id-changed", 6, 6, construct.Script{Calls: []construct.Call{first, call("z", "two", `{"y":2}`)}}},
		{"name-changed", 6, 6, construct.Script{Calls: []construct.Call{first, call("b", "too", `{"y":2}`)}}},
		{"stop-reason-changed", 8, 8, construct.Script{Calls: []construct.Call{first, second}, Limited: true}},
	} {
		result := Captures(a, parse(t, construct.Chat, c.b))
		items := slices.DeleteFunc(result.Items, func(item Item) bool { return item.Kind == Equal })
		event := func(p *Place) int {
			if p == nil {
				return 0
			}
			return p.Event
		}
		if result.Equal || len(items) != 1 || items[0].Kind != c.kind || event(items[0].A) != c.eventA || event(items[0].B) != c.eventB {
			t.Errorf("%s: %+v", c.kind, items)
		}
	}
}
