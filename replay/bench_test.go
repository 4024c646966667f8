package replay_test

import (
	"math/rand/v2"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/toolreplay/toolreplay/replay/internal/construct"
	"github.com/toolreplay/toolreplay/replay/internal/pipeline"
	"github.com/toolreplay/toolreplay/replay/internal/redact"
)

// These are for profiling; "make bench" gives the figures.

func benchmarkParse(b *testing.B, text string) {
	data := []byte(text)
	b.SetBytes(int64(len(data)))
	b.ReportAllocs()
	defer debug.SetGCPercent(debug.SetGCPercent(400)) // the page seldom collects while it reads
	for b.Loop() {
		if _, err := pipeline.Run(data, pipeline.Options{}); err != nil {
			b.Fatal(err)
		}
	}
}

func long(d construct.Dialect, events int) []construct.Frame {
	return d.Frames(d.Long(rand.New(rand.NewPCG(1, 2)), events))
}

func BenchmarkDialect(b *testing.B) {
	for _, d := range construct.Dialects {
		b.Run(d.Name, func(b *testing.B) { benchmarkParse(b, construct.SSE(long(d, 100_000))) })
	}
}

func BenchmarkForm(b *testing.B) {
	for _, form := range construct.Forms {
		b.Run(form.Name, func(b *testing.B) { benchmarkParse(b, form.Write(long(construct.Claude, 20_000))) })
	}
}

func BenchmarkSmallCalls(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 2))
	script := construct.Script{Padding: random}
	for i := range 10_000 {
		script.Calls = append(script.Calls, construct.FileCall(random, i, 8))
	}
	benchmarkParse(b, construct.SSE(construct.Claude.Frames(script)))
}

func BenchmarkManyMessages(b *testing.B) {
	var text strings.Builder
	for _, step := range construct.WorkSession(rand.New(rand.NewPCG(1, 2)), 2000) {
		text.WriteString(construct.SSE(construct.Claude.Frames(step.Script)))
	}
	benchmarkParse(b, text.String())
}

func BenchmarkSession(b *testing.B) {
	benchmarkParse(b, construct.Talks[1].SessionHAR(construct.WorkSession(rand.New(rand.NewPCG(1, 2)), 250), 0, ""))
}

func BenchmarkRedact(b *testing.B) {
	c, err := pipeline.Run([]byte(construct.SSE(long(construct.Claude, 100_000))), pipeline.Options{})
	for err == nil && b.Loop() {
		_, err = redact.Capture(c, redact.Values)
	}
	if err != nil {
		b.Fatal(err)
	}
}
