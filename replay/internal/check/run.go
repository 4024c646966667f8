package check

import (
	"slices"

	"github.com/toolreplay/toolreplay/replay/internal/assembly"
	"github.com/toolreplay/toolreplay/replay/internal/jsonscan"
	"github.com/toolreplay/toolreplay/replay/internal/refusal"
	"github.com/toolreplay/toolreplay/replay/internal/schema"
	"github.com/toolreplay/toolreplay/replay/internal/source"
	"github.com/toolreplay/toolreplay/replay/internal/wtf8"
)

// Diagnosis is what the checks made of one message.
type Diagnosis struct {
	Findings []*Finding
	// Intended holds, by call, the object that undoing a proved fault gives.
	// It is for display, and never an input.
	Intended map[int][]byte
	Validity map[int]Validity // by call
}

// pass is one run of the checks over a message.
type pass struct {
	*assembly.Message
	Diagnosis
	number  *int
	check   *Check // the one that is running
	faults  map[*assembly.Block]*Check
	tallies map[*Check]*tally
	inputs  map[uint64]*assembly.Block // by a hash of name and value
	scratch []byte

	tools      *schema.Tools
	validator  *schema.Validator
	unreadable []unreadable
}

type tally struct {
	listed int
	last   *Finding
}

// input is a call under examination.
type input struct {
	*assembly.Block
	doc  *jsonscan.Doc
	root jsonscan.Value // absent unless the text parses
}

// Runner diagnoses messages, reusing its memory from one to the next.
type Runner struct {
	Tools *schema.Tools // given by the user; else each message's own are used

	doc       jsonscan.Doc
	validator schema.Validator
	exchange  *source.Exchange
}

var (
	provers, inputChecks, messageChecks []*Check
	departureChecks                     = map[assembly.DepartureKind]*Check{}
)

func init() {
	for i, c := range All {
		switch c.rank = i; {
		case c.prove != nil:
			provers = append(provers, c)
		case c.onInput != nil:
			inputChecks = append(inputChecks, c)
		case c.onMessage != nil:
			messageChecks = append(messageChecks, c)
		case c.onDeparture != nil:
			departureChecks[c.departure] = c
		}
	}
}

// Run settles the calls of message number n, and checks it.
func (r *Runner) Run(m *assembly.Message, n int) (Diagnosis, error) {
	p := &pass{Message: m, number: &n, tools: r.toolsOf(m), validator: &r.validator}
	in := &input{doc: &r.doc}
	for _, call := range m.Calls {
		in.Block, in.root = call, m.Judge(call, &r.doc)
		if call.Scanner.TooDeep() {
			return Diagnosis{}, refusal.ErrTooDeep
		}
		if !m.Mixed {
			p.examine(in)
		}
	}
	if m.Mixed {
		p.check = StreamsMixed
		StreamsMixed.onMessage(p)
		return p.Diagnosis, nil
	}
	for _, d := range m.Departures {
		p.check = departureChecks[d.Kind]
		p.check.onDeparture(p, d)
	}
	for _, p.check = range messageChecks {
		p.check.onMessage(p)
	}
	Sort(p.Findings)
	return p.Diagnosis, nil
}

func (r *Runner) toolsOf(m *assembly.Message) *schema.Tools {
	if r.Tools != nil || len(m.Calls) == 0 || m.Exchange == nil && m.Tools == nil {
		return r.Tools
	}
	if m.Exchange == nil || m.Exchange == r.exchange {
		return schema.FindTools(nil, m.Tools) // a request describes the first response in its body only
	}
	r.exchange = m.Exchange
	return schema.FindTools(m.Exchange.Request, m.Tools)
}

// examine gives a failed call the first cause that can be proved, and no other.
func (p *pass) examine(in *input) {
	if in.State == assembly.Truncated || in.Mismatch != nil || in.State == assembly.Invalid {
		for _, p.check = range provers {
			if in.Gapped && p.check != Truncated {
				break // the missing events may explain anything
			}
			if p.check.prove(p, in) {
				if p.faults == nil {
					p.faults = map[*assembly.Block]*Check{}
				}
				p.faults[in.Block] = p.check
				break
			}
		}
	}
	if in.IsObject() || in.State == assembly.Complete {
		for _, p.check = range inputChecks {
			p.check.onInput(p, in)
		}
	}
}

// maxListed is how many errors of one code a message lists before it only counts them.
const maxListed = 10

// report adds a finding at an event, or counts it with the one before.
func (p *pass) report(event int, headline, detail string) *Finding {
	f := newFinding(p.check, headline, detail)
	f.Message, f.Event, f.Line = p.number, event, p.Line(event)
	if p.tallies == nil {
		p.tallies = map[*Check]*tally{}
	}
	t := p.tallies[p.check]
	if t == nil {
		t = &tally{}
		p.tallies[p.check] = t
	}
	if t.listed == max(1, p.check.listed) && p.check.prove == nil || t.listed == maxListed && p.check.prove != nil {
		t.last.Count = max(t.last.Count, 1) + 1
		return f
	}
	t.listed, t.last, p.Findings = t.listed+1, f, append(p.Findings, f)
	return f
}

// departed reports a departure at its first event, with its count.
func (p *pass) departed(d *assembly.Departure, headline, detail string) *Finding {
	f := p.report(d.Event, headline, detail).of(d.Block)
	kept := p.tallies[p.check].last
	kept.times(max(kept.Count, 1) + d.Count - 1)
	return f
}

// reportAt adds a finding about the character at a byte offset of a call's input.
func (p *pass) reportAt(b *assembly.Block, offset int, headline, detail string) *Finding {
	f := p.report(b.EventOf(offset), headline, detail).of(b)
	if len(b.Raw) > 0 {
		offset = wtf8.Floor(b.Raw, min(offset, len(b.Raw)-1))
		piece, units := b.PieceOf(offset), b.UnitsAt(offset)
		f.Event = b.EventOf(offset)
		f.Line = p.Line(f.Event)
		f.Position = &Position{units + 1, piece + 1, units + 1 - int(b.Before(piece).Units), offset}
	}
	return f
}

func (p *pass) intend(b *assembly.Block, object []byte) {
	if p.Intended == nil {
		p.Intended = map[int][]byte{}
	}
	p.Intended[b.Call] = object
}

func (p *pass) found(c *Check) bool { return p.tallies[c] != nil }

// lostBefore reports that events may be missing before event n, so that their
// absence is the capture's doing and not the stream's.
func (p *pass) lostBefore(n int) bool {
	return p.StartMissing() || p.Excerpt && p.Role.Event == 0 || p.gapBefore(n)
}

func (p *pass) gapBefore(n int) bool {
	i := slices.IndexFunc(p.Gaps[:min(len(p.Gaps), 64)], func(g assembly.Gap) bool { return !g.Harmless })
	return i >= 0 && p.Gaps[i].After < n
}

// startLost reports a call whose first events are not in the capture.
func (p *pass) startLost(b *assembly.Block) bool {
	if b.Orphan {
		return p.lostBefore(b.Opened)
	}
	return b.Implicit && b.Name == "" && (p.MidCall && b.Call == 0 || b.ID == "" && p.lostBefore(b.Opened))
}

func (p *pass) last() int { return len(p.Records) }
