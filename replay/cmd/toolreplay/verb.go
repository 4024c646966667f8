package main

import (
	"flag"
	"fmt"
	"io"
	"slices"
	"strings"
)

// verb is one thing that the command does.
type verb struct {
	name     string // "" for the report
	operands string // as in the usage line
	purpose  string // one line
	details  string // the rest of its help

	minOperands, maxOperands int
	runsCommand              bool // the words after -- are one, and not operands

	// prepare declares the verb's flags, and returns what to do once they are parsed.
	prepare func(flags *flag.FlagSet) action
}

type action func(c console, operands []string) (status, error)

func (v *verb) command() string { return strings.TrimSpace("toolreplay " + v.name) }

func (v *verb) flags() (*flag.FlagSet, action) {
	flags := flag.NewFlagSet(v.command(), flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	return flags, v.prepare(flags)
}

// run takes flags before or after the operands.
func (v *verb) run(c console, args []string) (status, error) {
	flags, act := v.flags()
	var operands, last []string
	if i := slices.Index(args, "--"); i >= 0 {
		args, last = args[:i], args[i+1:]
	}
	for len(args) > 0 {
		if err := flags.Parse(args); err != nil {
			return noReport, fmt.Errorf("%w; see %s --help", err, v.command())
		}
		args = flags.Args()
		if len(args) > 0 {
			operands, args = append(operands, args[0]), args[1:]
		}
	}
	if v.runsCommand {
		c.command = last
	} else {
		operands = append(operands, last...)
	}
	if len(operands) < v.minOperands || len(operands) > v.maxOperands {
		return noReport, fmt.Errorf("wrong number of arguments; see %s --help", v.command())
	}
	return act(c, operands)
}

func (v *verb) printHelp(out io.Writer) {
	flags, _ := v.flags()
	var list strings.Builder
	flags.VisitAll(func(f *flag.Flag) {
		argument, usage := flag.UnquoteUsage(f)
		dashes := "--"[:min(len(f.Name), 2)]
		fmt.Fprintf(&list, "  %-18s %s\n", dashes+f.Name+" "+argument, usage)
	})
	if list.Len() == 0 {
		fmt.Fprintf(out, "Usage: %s %s\n\n%s\n\n%s\n", v.command(), v.operands, v.purpose, v.details)
		return
	}
	fmt.Fprintf(out, "Usage: %s [flags] %s\n\n%s\n\n%s\n%s\n", v.command(), v.operands, v.purpose, &list, v.details)
}

// isSet reports a flag that the user gave, whatever its value.
func isSet(flags *flag.FlagSet, name string) (set bool) {
	flags.Visit(func(f *flag.Flag) { set = set || f.Name == name })
	return set
}
