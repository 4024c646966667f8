package pipeline

import (
	"errors"

	"github.com/toolreplay/toolreplay/replay/internal/assembly"
	"github.com/toolreplay/toolreplay/replay/internal/capture"
	"github.com/toolreplay/toolreplay/replay/internal/check"
	"github.com/toolreplay/toolreplay/replay/internal/refusal"
	"github.com/toolreplay/toolreplay/replay/internal/schema"
	"github.com/toolreplay/toolreplay/replay/internal/source"
)

// Options adjust Run.
type Options struct {
	Schema   []byte
	Progress func(events int)
	Plain    bool // leaves out the fast path, so that tests can compare the two
}

// Run reads and diagnoses a capture.
func Run(data []byte, options Options) (*capture.Capture, error) {
	var runner check.Runner
	if len(options.Schema) > 0 {
		var err error
		if runner.Tools, err = schema.ReadTools(options.Schema); err != nil {
			return nil, err
		}
	}
	p, err := read(data, options, false)
	if err == nil && p.assembler.Tangled() {
		p, err = read(data, options, true)
	}
	if err != nil {
		return nil, err
	}
	messages := p.assembler.Finish()
	if len(messages) == 0 {
		if messages, err = p.withoutEvents(); err != nil {
			return nil, err
		}
	}
	c := &capture.Capture{Store: p.assembler.Store, Messages: make([]capture.Message, len(messages))}
	for i, m := range messages {
		diagnosis, err := runner.Run(m, i)
		if err != nil {
			return nil, err
		}
		c.Messages[i], c.Findings = capture.Message{Message: m, Diagnosis: diagnosis}, append(c.Findings, diagnosis.Findings...)
	}
	c.Findings = append(c.Findings, check.OfCapture(c.Store)...)
	check.Sort(c.Findings)
	return c, nil
}

func read(data []byte, options Options, byID bool) (*pipeline, error) {
	p := &pipeline{options: options, assembler: assembly.Assembler{Store: &source.Store{}, ByID: byID}}
	if err := errors.Join(source.Read(data, p.assembler.Store, p), p.assembler.Store.Err()); err != nil {
		return nil, err
	}
	if p.Full() {
		return nil, refusal.ErrTooManyEvents
	}
	return p, nil
}
