package check

import (
	"cmp"
	"slices"
	"strings"

	"github.com/toolreplay/toolreplay/replay/internal/phrase"
)

// Finding is one fault. Its texts are safe to print: capture text in them is
// bounded, has no invisible characters, and stands in backticks.
type Finding struct {
	Code          string
	Severity      Severity
	Message, Call *int
	Event, Line   int
	Count         int // set if it recurs
	Position      *Position

	Clause  string // what happened, as it would stand in mid-sentence
	Text    string // that as a sentence, and any detail
	Cause   string
	Symptom string
	Fix     string

	check    *Check
	intended []byte
}

// Position is a character of a call's input. Characters are UTF-16 code
// units; the first three numbers count from 1.
type Position struct {
	Character         int
	Fragment          int
	FragmentCharacter int
	Offset            int // in bytes, from 0
}

func newFinding(c *Check, clause, detail string) *Finding {
	f := &Finding{
		Code: c.Code, Severity: c.Severity, Cause: c.Cause, Fix: c.Fix, check: c,
		Clause: clause, Text: phrase.Capitalise(clause),
	}
	if detail != "" {
		f.Text += " " + detail
	}
	if len(c.Symptoms) > 0 {
		f.Symptom = c.Symptoms[0]
	}
	return f
}

func (f *Finding) times(count int) *Finding {
	if count > 1 {
		f.Count = count
	}
	return f
}

// absorb counts another finding as a recurrence of this one.
func (f *Finding) absorb(other *Finding) { f.Count = max(f.Count, 1) + max(other.Count, 1) }

// blameExcerpt makes a finding the capture's fault and not the stream's.
func (f *Finding) blameExcerpt(fix string) {
	f.Severity, f.Cause, f.Symptom, f.Fix = Gap, "An excerpt.", "", fix
}

// Sort puts the finding that matters most first.
func Sort(findings []*Finding) {
	slices.SortStableFunc(findings, func(a, b *Finding) int {
		return cmp.Or(cmp.Compare(a.Severity.rank(), b.Severity.rank()), cmp.Compare(a.check.rank, b.check.rank))
	})
}

// Verdict is the judgement on a message or a capture.
type Verdict string

// The verdicts.
const (
	OK         Verdict = "ok"
	Review     Verdict = "review"
	Incomplete Verdict = "incomplete"
	Broken     Verdict = "broken"
)

// VerdictOf gives the verdict for findings that are in Sort's order.
func VerdictOf(findings []*Finding) Verdict {
	if len(findings) == 0 {
		return OK
	}
	switch findings[0].Severity {
	case Error:
		return Broken
	case Gap:
		return Incomplete
	case Warning:
		return Review
	}
	return OK
}

// Place says where the finding is, and how often.
func (f *Finding) Place() string {
	var parts []string
	if f.Event > 0 {
		parts = append(parts, "event "+phrase.Number(f.Event))
	}
	if f.Line > 0 {
		parts = append(parts, "line "+phrase.Number(f.Line))
	}
	if p := f.Position; p != nil {
		parts = append(parts, sprintf("character %s; fragment %s, at its character %s",
			phrase.Number(p.Character), phrase.Number(p.Fragment), phrase.Number(p.FragmentCharacter)))
	}
	if f.Count > 1 {
		parts = append(parts, phrase.Count(f.Count, "time"))
	}
	return strings.Join(parts, "; ")
}

// Tells reports a finding that may be the fault that the user is after.
func (f *Finding) Tells() bool { return f.Severity != Note || f.check.Telling }

// Advice is what follows the finding's text.
func (f *Finding) Advice() []Fact {
	symptom := ""
	if f.Symptom != "" {
		symptom = phrase.Code(f.Symptom)
	}
	return present([]Fact{{"Usual cause", f.Cause}, {"You may have seen", symptom}, {"Fix", f.Fix}})
}
