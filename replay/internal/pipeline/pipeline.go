// Package pipeline joins the stages. Data flows one way:
//
//	bytes → container → wire, paste → dialect → assembly → check → capture
package pipeline

import (
	"slices"

	"github.com/toolreplay/toolreplay/replay/internal/assembly"
	"github.com/toolreplay/toolreplay/replay/internal/capture"
	"github.com/toolreplay/toolreplay/replay/internal/check"
	"github.com/toolreplay/toolreplay/replay/internal/refusal"
	"github.com/toolreplay/toolreplay/replay/internal/schema"
)

// Options adjust Run.
type Options struct {
	Schema   []byte
	Progress func(events int)
	Plain    bool // leaves out the fast path, so that tests can compare the two
}

// Run reads and diagnoses a capture. It keeps data, and never changes it.
func Run(data []byte, options Options) (*capture.Capture, error) {
	var tools *schema.Tools
	if len(options.Schema) > 0 {
		var err error
		if tools, err = schema.ReadTools(options.Schema); err != nil {
			return nil, err
		}
	}
	r, err := read(data, options, assembly.ByOrder)
	if err == nil && r.sink.assembler.NeedsRoutingByID() {
		r, err = read(data, options, assembly.ByID)
	}
	if err != nil {
		return nil, err
	}
	messages, err := r.messages()
	if err != nil {
		return nil, err
	}
	return diagnose(r, messages, tools), nil
}

func (r *reading) messages() ([]*assembly.Message, error) {
	messages := r.sink.assembler.Finish()
	if len(messages) == 0 {
		arguments, err := r.withoutEvents()
		if err != nil {
			return nil, err
		}
		messages = append(messages, arguments)
	}
	for _, m := range messages {
		if slices.ContainsFunc(m.Calls, func(call *assembly.Block) bool { return call.Scanner.TooDeep() }) {
			return nil, refusal.ErrTooDeep
		}
	}
	return messages, nil
}

func diagnose(r *reading, messages []*assembly.Message, tools *schema.Tools) *capture.Capture {
	c := &capture.Capture{Store: r.store, Unread: r.unread, Messages: make([]capture.Message, len(messages))}
	runner := check.NewRunner(tools)
	for i, m := range messages {
		diagnosis := runner.Run(m, i)
		c.Messages[i] = capture.Message{Message: m, Diagnosis: diagnosis}
		c.Findings = append(c.Findings, diagnosis.Findings...)
	}
	c.Findings = append(c.Findings, check.OfCapture(&r.store.Notes, r.unread)...)
	check.Sort(c.Findings)
	return c
}
