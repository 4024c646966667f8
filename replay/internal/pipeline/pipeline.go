package pipeline

import (
	"unsafe"

	"github.com/toolreplay/toolreplay/replay/internal/assembly"
	"github.com/toolreplay/toolreplay/replay/internal/dialect"
	"github.com/toolreplay/toolreplay/replay/internal/event"
	"github.com/toolreplay/toolreplay/replay/internal/jsonscan"
	"github.com/toolreplay/toolreplay/replay/internal/refusal"
	"github.com/toolreplay/toolreplay/replay/internal/source"
)

// pipeline is the source.Sink that carries frames through a dialect to the assembler.
type pipeline struct {
	options    Options
	assembler  assembly.Assembler
	current    *dialect.Dialect
	batch      event.Batch
	shapes     shapes
	sawWhole   bool // an event that is no inner piece
	remarks    remarks
	stray      dialect.Stray // the most telling thing met that was no event
	strayText  []byte
	damaged    *source.Damage // the first
	nextReport int            // of progress, in events
}

func (p *pipeline) Begin(exchange *source.Exchange) {
	p.current, p.shapes.text, p.sawWhole = nil, nil, false
	p.assembler.Begin(exchange)
}

// classify returns the payload's dialect, and whether it is an error event.
func (p *pipeline) classify(payload jsonscan.Value, flags source.Flags) (d *dialect.Dialect, failure bool) {
	nested := flags&source.Nested != 0
	if d = dialect.Recognise(payload, dialect.Context{Current: p.current, Nested: nested}); d != nil || nested || !dialect.IsFailure(payload) {
		return d, false
	}
	if p.current == nil && flags&source.Marked != 0 {
		return dialect.OfFailure(payload), true
	}
	return p.current, true
}

func (p *pipeline) Knows(payload jsonscan.Value, flags source.Flags) bool {
	d, _ := p.classify(payload, flags)
	return d != nil
}

func (p *pipeline) Event(frame *source.Frame, payload jsonscan.Value) bool {
	d, failure := p.classify(payload, frame.Flags)
	switch {
	case d == nil:
		return false
	case failure:
		d.TranslateFailure(payload, &p.batch)
	default:
		d.Translate(payload, &p.batch)
	}
	if !p.batch.Piece && !p.sawWhole {
		p.sawWhole, p.shapes.text = true, nil // from here on, a piece may be a remark
	}
	if frame.Flags&(source.InPlace|source.Nested) == source.InPlace && !p.options.Plain && p.batch.Piece != p.sawWhole {
		p.shapes.learn(d, payload, &p.batch, frame.Flags)
	}
	if !p.add(frame, &p.batch) {
		return false
	}
	if p.current = d; payload.ElisionRead() {
		p.assembler.Hide()
	}
	return true
}

func (p *pipeline) Repeat(frame *source.Frame, text []byte, at int) int {
	if unsafe.SliceData(text) != p.shapes.text || p.assembler.Events >= p.nextReport {
		return 0
	}
	s := p.shapes.slots[0]
	end := s.pattern.Match(at)
	if end == 0 {
		if s, end = p.shapes.matchOlder(at); s == nil {
			return 0
		}
	}
	frame.Span.End, p.current = frame.Span.Start+int32(end-at), s.dialect
	frame.Flags |= s.flags
	p.assembler.Repeat(frame, &s.batch, &s.shortcut)
	return end
}

// add reports progress too. The fast path hands a frame back when that is due.
func (p *pipeline) add(frame *source.Frame, batch *event.Batch) bool {
	const reportEvery = 1 << 15
	if events := p.assembler.Events; events >= p.nextReport {
		if p.nextReport = events + reportEvery; events > 0 && p.options.Progress != nil {
			p.options.Progress(events)
		}
	}
	return p.assembler.Add(frame, batch)
}

func (p *pipeline) Unknown(frame *source.Frame, payload jsonscan.Value) bool {
	switch name := p.assembler.Store.Name(frame.Name); {
	case p.current == nil || p.current == dialect.ClaudeCode || dialect.StrayOf(payload) == dialect.Aside:
		return false
	case frame.Flags&(source.Marked|source.Decoded) == 0 && !payload.Get("type").Exists():
		return false
	case name == "error":
		p.current.TranslateFailure(payload, &p.batch)
	case name == "ping" && !payload.Get("type").Exists():
		p.current.TranslateAside(&p.batch)
	default:
		p.current.TranslateUnknown(payload, &p.batch)
	}
	return p.add(frame, &p.batch)
}

func (p *pipeline) Done(frame *source.Frame) bool {
	if p.current == nil {
		return false
	}
	p.current.TranslateDone(&p.batch)
	return p.add(frame, &p.batch)
}

func (p *pipeline) Stray(value jsonscan.Value) bool {
	stray := dialect.StrayOf(value)
	if stray > p.stray {
		p.stray, p.strayText = stray, append(p.strayText[:0], value.Raw()[:min(len(value.Raw()), 400)]...)
	}
	return stray != dialect.NotStray
}

func (p *pipeline) Resembles(text []byte) bool { return dialect.Resembles(text) }

func (p *pipeline) Damage(damage source.Damage) {
	if p.damaged == nil || p.damaged.Kind == source.Elided {
		p.damaged = &damage
	}
	p.assembler.Damage(damage)
}

func (p *pipeline) Full() bool { return p.assembler.Events > refusal.MaxEvents }
