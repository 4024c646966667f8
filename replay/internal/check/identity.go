package check

import (
	"github.com/toolreplay/toolreplay/replay/internal/assembly"
)

// IndexMissing is a delta that does not say whose it is.
var IndexMissing = &Check{
	Code: "index-missing", Severity: Warning,
	When:  "Tool deltas have no index.",
	Cause: "Gemini's compatible endpoint, Mistral, or an older Ollama.",
	Symptoms: []string{
		"Chat completion stream contains an invalid tool call index: undefined", "expected number, received undefined",
		"list indices must be integers",
	},
	Fix:       "Add the index in the gateway. A client can fall back on the id.",
	departure: assembly.IndexMissing,
	onDeparture: func(p *pass, d *assembly.Departure) {
		p.departed(d, sprintf("event %d has no `index` to say which call it belongs to.", d.Event), "")
	},
}

// IndexShared is two calls at one index.
var IndexShared = &Check{
	Code: "index-shared", Severity: Warning,
	When:  "Two calls use one index. They are kept apart here by their ids.",
	Cause: "Ollama's compatible endpoint, or a bridge from Gemini or Responses.",
	Symptoms: []string{
		"Extra data: line 1 column", "Unexpected non-whitespace character after JSON", "changed tool call identity",
	},
	Fix:       "Number the calls 0, 1, 2… A client should open a new call on a new id.",
	departure: assembly.IndexShared,
	onDeparture: func(p *pass, d *assembly.Departure) {
		p.departed(d, sprintf("%s uses index %s, as the call before it does.", nameOf(d.Block), d.Got),
			"A client that goes by the index merges the two inputs.")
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
			p.departed(d, sprintf("%s has index %s where %s was due.", nameOf(d.Block), d.Got, d.Want), "")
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
		for _, call := range p.Calls {
			if call.ID == "" && p.shouldShowID(call) {
				p.reportOn(call, call.Opened, sprintf("%s has no id.", nameOf(call)), "")
			}
		}
	},
}

// shouldShowID reports a call that needs an id, and whose event with that id would be in the capture.
func (p *pass) shouldShowID(call *assembly.Block) bool {
	isLegacy := call.Implicit && call.Key != ""     // a choice's one function_call has none
	isBareFunction := p.InnerParts && !call.Indexed // the id stands outside the pasted part
	if !p.Rules.NeedsID || isLegacy || isBareFunction {
		return false
	}
	return !call.Orphan && !call.Holed && !p.startLost(call)
}

// IDChanged is a call with several ids.
var IDChanged = &Check{
	Code: "id-changed", Severity: Warning,
	When: "A call's id changes between its events.",
	Cause: "A small server that makes an id for each chunk, or a gateway that re-encrypts item ids. " +
		"One call then shows as many.",
	Symptoms:  []string{"expected item_id"},
	Fix:       "Keep the first id, and merge by index.",
	departure: assembly.IDChanged,
	onDeparture: func(p *pass, d *assembly.Departure) {
		f := p.departed(d, sprintf("the id of %s changes in event %d.", nameOf(d.Block), d.Event),
			sprintf("It was %s, and is now %s.", quote(d.Want), quote(d.Got)))
		f.Symptom = ""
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
		f := p.departed(d, sprintf("%s has the id %s, as an earlier call does.", nameOf(d.Block), quote(d.Got)), "")
		if len(p.twins()) > 0 {
			f.Cause = "A bridge that emits a finished call again."
			f.Fix = "If the input is the same too, it is one call: run it once."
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
		p.departed(d, sprintf("event %d sends an empty %s for %s.", d.Event, d.Got, nameOf(d.Block)),
			"A client that overwrites it loses the real one.")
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
		lacksRole := p.Rules.OpensWithRole && !p.Role.Came()
		if lacksRole && len(p.Blocks) > 0 && !p.lostBefore(p.last()) {
			p.report(1, "no delta has a role.", "The official SDK's stream helper throws at the end.")
		}
	},
}

// CallRepeated is the same call twice.
var CallRepeated = &Check{
	Code: "call-repeated", Severity: Note,
	When:  "Two calls have the same name and input.",
	Cause: "The model, or a relay. The tool then runs twice.",
	Fix:   "Check before you repeat a side effect.",
	onInput: func(p *pass, call *assembly.Block) {
		if earlier := p.earlierTwin(call); earlier != nil {
			p.reportOn(call, call.Opened, sprintf("%s is called twice with the same input.", nameOf(call)),
				sprintf("These are calls %d and %d.", earlier.Call+1, call.Call+1))
		}
	},
}
