package check

import (
	"slices"

	"github.com/toolreplay/toolreplay/replay/internal/assembly"
)

// assurance is something that can be said of a message when none of its checks found anything.
type assurance struct {
	text    string
	applies func(*assembly.Message) bool
	unless  []*Check
}

func hasCalls(m *assembly.Message) bool { return len(m.Calls) > 0 && !m.Rules.Bare }

var assurances = []assurance{
	{"Every frame is whole and readable", func(m *assembly.Message) bool { return !m.Rules.Bare },
		[]*Check{FrameUnreadable, FrameCut, FrameSplit, FramesGlued, Elided, SequenceGap}},
	{"Every event and block type is known, and each delta fits its block", func(m *assembly.Message) bool { return !m.Rules.Bare },
		[]*Check{UnknownEvent, DeltaTypeMismatch, EventNameMismatch}},
	{"Every block starts once and stops once", func(m *assembly.Message) bool {
		return m.Rules.BlockStop != "" && len(m.Blocks) > 0 && !m.Interrupted()
	},
		[]*Check{OrphanDelta, OrphanStop, DuplicateStart, DeltaAfterStop, BlockStopMissing}},
	{"Indexes run 0, 1, 2…", func(m *assembly.Message) bool {
		return m.Rules.CountsFrom0 && !m.StartMissing() && len(m.Gaps) == 0 && slices.ContainsFunc(m.Blocks, func(b *assembly.Block) bool { return b.Indexed })
	}, []*Check{IndexGap, IndexMissing, IndexShared, OrphanDelta}},
	{"Each call keeps one name and one identity", hasCalls,
		[]*Check{NameMissing, NameGarbled, NameLate, NameRepeated, NameSplit, IDMissing, IDChanged, IDDuplicate, IdentityBlanked, OrphanDelta, InputsMerged}},
	{"Each call's text joins to one JSON object", func(m *assembly.Message) bool {
		return len(m.Calls) > 0 && !slices.ContainsFunc(m.Calls, func(b *assembly.Block) bool { return !b.IsObject() })
	}, nil},
	{"The fragments agree with the final snapshot", func(m *assembly.Message) bool {
		return slices.ContainsFunc(m.Calls, func(b *assembly.Block) bool { return len(b.Snapshots) > 0 && b.Fragments > 0 }) &&
			!slices.ContainsFunc(m.Calls, func(b *assembly.Block) bool { return b.Mismatch != nil })
	}, nil},
	{"The stop reason comes after the last content, and fits it", func(m *assembly.Message) bool { return m.StopReason.Event > 0 && !m.Interrupted() },
		[]*Check{StopReasonEarly, StopReasonMismatch, CallsMissing, Truncated, OutputLimit, EventAfterEnd, InputUnfinished, CallInText}},
	{"No tool-call markup arrived as text", func(m *assembly.Message) bool { return len(m.Blocks) > len(m.Calls) }, []*Check{CallInText}},
	{"No silence lasts 30 s", func(m *assembly.Message) bool { return m.Times != nil && !m.Rules.RunsTools }, []*Check{Stall}},
}

// Passed lists what was checked in a message and found in order.
func Passed(m *assembly.Message, d Diagnosis) (passed []string) {
	if m.Mixed {
		return nil
	}
	for _, a := range assurances {
		if a.applies(m) && !slices.ContainsFunc(d.Findings, func(f *Finding) bool { return slices.Contains(a.unless, f.check) }) {
			passed = append(passed, a.text)
		}
	}
	valid := 0
	for _, validity := range d.Validity {
		if validity == Valid {
			valid++
		}
	}
	if valid > 0 && valid == len(m.Calls) {
		passed = append(passed, "Each input is valid against its schema")
	}
	return passed
}
