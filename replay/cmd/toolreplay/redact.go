package main

import (
	"flag"

	"github.com/toolreplay/toolreplay/replay/internal/capture"
	"github.com/toolreplay/toolreplay/replay/internal/redact"
)

var redactVerb = &verb{
	name:        "redact",
	operands:    "[FILE|-]",
	purpose:     "Print the capture with its content masked and its faults kept.",
	details:     "The result is read again; a warning says if its diagnosis differs.",
	maxOperands: 1,
	prepare: func(flags *flag.FlagSet) action {
		names := flags.Bool("names", false, "mask tool names and argument keys too")
		return func(c console, operands []string) (status, error) {
			diagnosed, err := c.diagnose(fileOrInput(operands))
			if err != nil {
				return noReport, err
			}
			level := redact.Values
			if *names {
				level = redact.Everything
			}
			shared, err := redactAndWarn(c, diagnosed, level)
			if err != nil {
				return noReport, err
			}
			return sound, c.print(shared.Text)
		}
	},
}

func redactAndWarn(c console, diagnosed *capture.Capture, level redact.Level) (redact.Result, error) {
	shared, err := redact.Capture(diagnosed, level)
	if shared.Warning != "" {
		c.warn(shared.Warning)
	}
	return shared, err
}
