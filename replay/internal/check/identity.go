package check

import (
	"hash/maphash"
	"strings"

	"github.com/toolreplay/toolreplay/replay/internal/assembly"
	"github.com/toolreplay/toolreplay/replay/internal/jsonscan"
)

// IndexMissing is a delta that does not say whose it is.
var IndexMissing = &Check{
	Code: "index-missing", Severity: Warning,
	When:      "Tool deltas have no index.",
	Cause:     "Gemini's compatible endpoint, Mistral, or an older Ollama.",
	Symptoms:  []string{"Chat completion stream contains an invalid tool call index: undefined", "expected number, received undefined", "list indices must be integers"},
	Fix:       "Add the index in the gateway. A client can fall back on the id.",
	departure: assembly.IndexMissing,
	onDeparture: func(p *pass, d *assembly.Departure) {
		p.departed(d, text("Event %d has no `index` to say which call it belongs to.", d.Event), "")
	},
}

// IndexShared is two calls at one index.
var IndexShared = &Check{
	Code: "index-shared", Severity: Warning,
	When:      "Two calls use one index. They are kept apart here by their ids.",
	Cause:     "Ollama's compatible endpoint, or a bridge from Gemini or Responses.",
	Symptoms:  []string{"Extra data: line 1 column", "Unexpected non-whitespace character after JSON", "changed tool call identity"},
	Fix:       "Number the calls 0, 1, 2… A client should open a new call on a new id.",
	departure: assembly.IndexShared,
	onDeparture: func(p *pass, d *assembly.Departure) {
		p.departed(d, text("%s uses index %s, as the call before it does.", subject(d.Block), d.Got), "A client that goes by the index merges the two inputs.")
	},
}

// IndexGap is numbering that does not run from 0.
var IndexGap = &Check{
	Code: "index-gap", Severity: Warning,
	When:      "Indexes do not run 0, 1, 2…",
	Cause:     "A bridge that reuses another format's block index.",
	Symptoms:  []string{"IndexError: list index out of range", "Cannot read properties of undefined (reading 'id')"},
	Fix:       "Count from 0 without gaps. A client should keep calls in a map, not an array.",
	departure: assembly.IndexGap,
	onDeparture: func(p *pass, d *assembly.Departure) {
		if !p.lostBefore(d.Event) && !d.Block.Orphan {
			p.departed(d, text("%s has index %s where %s was due.", subject(d.Block), d.Got, d.Want), "")
		}
	},
}

// IDMissing is a call that cannot be answered.
var IDMissing = &Check{
	Code: "id-missing", Severity: Warning,
	When:     "A call has no id, in a dialect that needs one.",
	Cause:    "The tool parser of a self-hosted server.",
	Symptoms: []string{"Expected 'id' to be a string"},
	Fix:      "Make up an id, and use it for both the call and its result in the next request.",
	onMessage: func(p *pass) {
		for _, b := range p.Calls {
			isLegacy := b.Implicit && b.Key != ""
			if p.Rules.NeedsID && b.ID == "" && !b.Orphan && !b.Gapped && !isLegacy && !p.startLost(b) && !(p.Excerpt && !b.Indexed) {
				p.report(b.Opened, text("%s has no id.", subject(b)), "").of(b)
			}
		}
	},
}

// IDChanged is a call with several ids.
var IDChanged = &Check{
	Code: "id-changed", Severity: Warning,
	When:      "A call's id changes between its events.",
	Cause:     "A small server that makes an id for each chunk, or a gateway that re-encrypts item ids. One call then shows as many.",
	Symptoms:  []string{"expected item_id"},
	Fix:       "Keep the first id, and merge by index.",
	departure: assembly.IDChanged,
	onDeparture: func(p *pass, d *assembly.Departure) {
		p.departed(d, text("The id of %s changes in event %d.", nameOf(d.Block), d.Event), text("It was %s, and is now %s.", quote(d.Want), quote(d.Got))).Symptom = ""
	},
}

// IDDuplicate is one id on two calls.
var IDDuplicate = &Check{
	Code: "id-duplicate", Severity: Warning,
	When:      "Two calls have one id.",
	Cause:     "A server that makes ids from the tool's name.",
	Symptoms:  []string{"tool_use ids must be unique"},
	Fix:       "Give each call an id of its own before you send the results back.",
	departure: assembly.IDDuplicate,
	onDeparture: func(p *pass, d *assembly.Departure) {
		f := p.departed(d, text("%s has the id %s, as an earlier call does.", subject(d.Block), quote(d.Got)), "")
		if p.found(CallRepeated) {
			f.Cause, f.Fix = "A bridge that emits a finished call again.", "If the input is the same too, it is one call: run it once."
		}
	},
}

// IdentityBlanked is "" where nothing should be.
var IdentityBlanked = &Check{
	Code: "identity-blanked", Severity: Warning,
	When:      "A later delta sends `\"\"` as the id or name.",
	Cause:     "DashScope, Volcengine, and some gateways.",
	Symptoms:  []string{"Tool not found", "changed tool call identity"},
	Fix:       "Ignore empty strings when you merge deltas.",
	departure: assembly.IdentityBlanked,
	onDeparture: func(p *pass, d *assembly.Departure) {
		p.departed(d, text("Event %d sends an empty %s for %s.", d.Event, d.Got, nameOf(d.Block)), "A client that overwrites it loses the real one.")
	},
}

// NameMissing is a call to no tool.
var NameMissing = &Check{
	Code: "name-missing", Severity: Error,
	When:     "A call never gets a name. It is a gap when the capture starts in mid-call.",
	Cause:    "A translator that loses the start event.",
	Symptoms: []string{"Tool not found"},
	Fix:      "Forward the name with the call's first delta.",
	onMessage: func(p *pass) {
		for _, b := range p.Calls {
			if b.Name != "" || b.Orphan || p.Rules.Bare || b.Gapped && !b.Implicit {
				continue
			}
			f := p.report(b.Opened, text("%s never gets a name.", subject(b)), "").of(b)
			if p.startLost(b) || b.Gapped || !b.Final && p.End.Event == 0 {
				f.Severity, f.Cause, f.Symptom, f.Fix = Gap, "An excerpt.", "", "Capture the call from its first event."
			}
		}
	},
}

// NameLate is a name after the first delta.
var NameLate = &Check{
	Code: "name-late", Severity: Warning,
	When:      "The name arrives after the call's first delta.",
	Cause:     "A compatible server.",
	Symptoms:  []string{"Expected 'function.name' to be a string"},
	Fix:       "Hold the call back until its name has arrived.",
	departure: assembly.NameLate,
	onDeparture: func(p *pass, d *assembly.Departure) {
		p.departed(d, text("The name %s arrives in event %d, after its call opened in event %d.", quote(d.Got), d.Event, d.Block.Opened), "")
	},
}

// NameRepeated is the name on more than one delta.
var NameRepeated = &Check{
	Code: "name-repeated", Severity: Warning,
	When:      "Later deltas repeat the name. It is counted once here.",
	Cause:     "Fireworks, some NIM models, and gateways.",
	Symptoms:  []string{"Unknown tool"},
	Fix:       "Set the name once; do not append to it.",
	departure: assembly.NameRepeated,
	onDeparture: func(p *pass, d *assembly.Departure) {
		if fault := p.faults[d.Block]; d.Count == 1 && (fault == InputResent || fault == InputsMerged) {
			return // it came with the second input
		}
		p.departed(d, text("Event %d repeats the name %s.", d.Event, quote(d.Got)), text("A client that appends names gets %s.", quote(d.Got+d.Got)))
	},
}

// NameSplit is a name in pieces.
var NameSplit = &Check{
	Code: "name-split", Severity: Warning,
	When:      "The name arrives in pieces. They are joined here.",
	Cause:     "A compatible server that streams the name token by token.",
	Symptoms:  []string{"Unknown tool", "changed tool call identity"},
	Fix:       "Join the pieces, and send the whole name before the first argument.",
	departure: assembly.NameSplit,
	onDeparture: func(p *pass, d *assembly.Departure) {
		p.departed(d, text("The name %s arrives in pieces.", quote(d.Block.Name)), text("After %s, event %d sends %s; a client that overwrites keeps only the last.", quote(d.Want), d.Event, quote(d.Got)))
	},
}

// NameGarbled is a name that no tool can have.
var NameGarbled = &Check{
	Code: "name-garbled", Severity: Error,
	When:     "The name holds model markup or JSON.",
	Cause:    "A server's tool parser that does not fit the model.",
	Symptoms: []string{"Unknown tool"},
	Fix:      "Use the model's own tool parser, and upgrade the server.",
	onMessage: func(p *pass) {
		for _, b := range p.Calls {
			if strings.ContainsAny(b.Name, "<>{}\"|\n") || strings.Contains(b.Name, "[TOOL_CALLS]") || strings.Contains(b.Name, "[ARGS]") {
				p.report(b.Opened, text("The name %s holds markup or JSON.", quote(b.Name)), "").of(b)
			}
		}
	},
}

// RoleMissing is a Chat stream with no speaker.
var RoleMissing = &Check{
	Code: "role-missing", Severity: Note,
	When:     "No Chat delta has a role.",
	Cause:    "A gateway, or an excerpt.",
	Symptoms: []string{"missing role for choice 0"},
	Fix:      "Put `\"role\": \"assistant\"` on the first delta.",
	onMessage: func(p *pass) {
		if p.Rules.OpensWithRole && p.Role.Event == 0 && !p.lostBefore(p.last()) && len(p.Blocks) > 0 {
			p.report(1, "No delta has a role.", "The official SDK's stream helper throws at the end.")
		}
	},
}

// CallRepeated is the same call twice.
var CallRepeated = &Check{
	Code: "call-repeated", Severity: Note,
	When:  "Two calls have the same name and input.",
	Cause: "The model, or a relay. The tool then runs twice.",
	Fix:   "Check before you repeat a side effect.",
	onInput: func(p *pass, in *input) {
		if len(p.Calls) < 2 || in.Withdrawn {
			return
		}
		key := maphash.String(hashSeed, in.Name)
		for part := range in.root.All() { // a sum, so that spacing and key order do not count
			if part.Kind() == jsonscan.String {
				p.scratch, _ = part.AppendText(p.scratch[:0])
				key += maphash.Bytes(hashSeed, p.scratch)
			} else if part.Kind() < jsonscan.String {
				key += maphash.Bytes(hashSeed, part.Raw())
			}
		}
		if earlier := p.inputs[key]; earlier != nil && earlier.Name == in.Name && jsonscan.SameValue(earlier.Raw, in.Raw) {
			p.report(in.Opened, text("%s is called twice with the same input.", subject(in.Block)), text("These are calls %d and %d.", earlier.Call+1, in.Call+1)).of(in.Block)
		} else if p.inputs == nil {
			p.inputs = map[uint64]*assembly.Block{key: in.Block}
		} else {
			p.inputs[key] = in.Block
		}
	},
}

var hashSeed = maphash.MakeSeed()
