package main

import (
	"errors"
	"flag"

	"github.com/toolreplay/toolreplay/replay"
	"github.com/toolreplay/toolreplay/replay/internal/capture"
	"github.com/toolreplay/toolreplay/replay/internal/check"
	"github.com/toolreplay/toolreplay/replay/internal/client"
)

var reportVerb = &verb{
	operands:    "[FILE|-]",
	purpose:     "Report on a capture.",
	details:     "Exit status: 0 ok or review, 1 incomplete or broken, 2 no report.",
	maxOperands: 1,
	prepare: func(flags *flag.FlagSet) action {
		var r reporter
		flags.BoolVar(&r.asJSON, "json", false, "print the report as JSON")
		flags.BoolVar(&r.events, "events", false, "add the replay, fragment by fragment (not with --json)")
		flags.BoolVar(&r.clients, "clients", false, "add what the official SDK and common client code would get")
		flags.StringVar(&r.schemaFile, "schema", "", "check inputs against the request, tool list or schema in `FILE`")
		return r.run
	},
}

type reporter struct {
	asJSON, events, clients bool
	schemaFile              string
}

func (r *reporter) run(c console, operands []string) (status, error) {
	if r.asJSON && r.events {
		return noReport, errors.New("--events is for the readable report; leave out --json")
	}
	parsed, err := r.parse(c, fileOrInput(operands))
	if err != nil {
		return noReport, err
	}
	diagnosed := capture.Of(capture.Handle(*parsed))
	result := sound
	if verdict := diagnosed.Verdict(); verdict == check.Broken || verdict == check.Incomplete {
		result = faulty
	}
	if !r.asJSON {
		r.printReadable(c.out, diagnosed)
		return result, nil
	}
	report := struct {
		replay.Report
		Clients [][]client.Outcome `json:"clients,omitempty"` // by message
	}{Report: parsed.Report()}
	if r.clients {
		for _, m := range diagnosed.Messages {
			report.Clients = append(report.Clients, append([]client.Outcome{}, client.Outcomes(m.Message)...))
		}
	}
	return result, c.printJSON(report)
}

func (r *reporter) parse(c console, file string) (*replay.Capture, error) {
	schema, err := c.readSchema(r.schemaFile)
	if err != nil {
		return nil, err
	}
	data, err := c.read(file)
	if err != nil {
		return nil, err
	}
	return replay.Parse(data, replay.Options{Schema: schema})
}
