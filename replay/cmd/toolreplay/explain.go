package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/toolreplay/toolreplay/replay/internal/check"
)

var explainVerb = &verb{
	name:        "explain",
	operands:    `[CODE | "ERROR MESSAGE"]`,
	purpose:     "Explain a finding, or list those that produce an error.",
	details:     "With no argument, it lists every finding.",
	maxOperands: math.MaxInt, // an error message may come without its quotes
	prepare:     func(*flag.FlagSet) action { return explain },
}

func explain(c console, words []string) (status, error) {
	query := strings.Join(words, " ")
	if query == "" {
		listChecks(c.out, check.All)
		return sound, nil
	}
	if found := check.ByCode(query); found != nil {
		fmt.Fprintf(c.out, "%s (%s)\n", found.Code, found.Severity)
		for _, fact := range found.Explain() {
			fmt.Fprintf(c.out, "\n%s: %s\n", fact.Label, fact.Text)
		}
		return sound, nil
	}
	suspects := check.Producing(query)
	if suspects == nil {
		return noReport, errors.New("no finding has that code or produces that error; " +
			"toolreplay explain lists them all")
	}
	fmt.Fprint(c.out, "These faults produce that error. Capture the stream to learn which you have "+
		"(docs/capturing.md).\n\n")
	listChecks(c.out, suspects)
	return sound, nil
}

func listChecks(out io.Writer, checks []*check.Check) {
	for _, c := range checks {
		fmt.Fprintf(out, "%-22s %-8s %s\n", c.Code, c.Severity, c.When)
	}
}
