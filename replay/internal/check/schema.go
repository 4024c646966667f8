package check

import (
	"strings"

	"github.com/toolreplay/toolreplay/replay/internal/assembly"
	"github.com/toolreplay/toolreplay/replay/internal/event"
	"github.com/toolreplay/toolreplay/replay/internal/jsonscan"
	"github.com/toolreplay/toolreplay/replay/internal/phrase"
	"github.com/toolreplay/toolreplay/replay/internal/schema"
	"github.com/toolreplay/toolreplay/replay/internal/wtf8"
)

// Validity is how a call's input stands against its tool's schema.
type Validity string

// The validities. A call with none was not checked.
const (
	Valid         Validity = "valid"
	ValidInPart   Validity = "valid-except-patterns"
	NotValid      Validity = "invalid"
	UnknownTool   Validity = "unknown-tool"
	SchemaUnknown Validity = "unreadable"
)

// ToolUnknown is a call to a tool that was not offered.
var ToolUnknown = &Check{
	Code: "tool-unknown", Severity: Error,
	When:     "The request offers no tool of that name.",
	Cause:    "The model, or a gateway that renames tools in one direction only.",
	Symptoms: []string{"Unknown tool", "Tool not found", "NoSuchToolError"},
	Fix:      "Return an error that lists the tools, so that the model can try again.",
	listed:   maxListed,
	onMessage: func(p *pass) {
		if p.tools == nil || !p.tools.Complete || p.found(NameGarbled) {
			return
		}
		for _, b := range p.Calls {
			if _, offered := p.tools.Find(b.Name); offered || b.Name == "" || b.Kind == event.ServerCall {
				continue
			}
			detail := text("It offers %s.", quote(strings.Join(p.tools.Names[:min(len(p.tools.Names), 12)], ", ")))
			if near := schema.NearMiss(b.Name, p.tools.Names); near != "" {
				detail = text("It offers %s, which is a near miss.", quote(near))
			}
			p.report(b.Opened, text("The request offers no tool named %s.", quote(b.Name)), detail).of(b)
			p.rate(b, UnknownTool)
		}
	},
}

// SchemaViolation is an input that breaks its tool's schema. Only a final
// input is validated: never a preview, and never an intended value.
var SchemaViolation = &Check{
	Code: "schema-violation", Severity: Error,
	When:     "The input fails its tool's schema. Each finding names the path and the rule.",
	Cause:    "The model, or a server's parser that turns every value into a string.",
	Symptoms: []string{"InputValidationError", "AI_InvalidToolInputError", "validation error for", "Invalid arguments for tool"},
	Fix:      "Return the violation to the model as the tool's result. Strict tool use prevents it.",
	listed:   200,
	onInput: func(p *pass, in *input) {
		definition := p.schemaOf(in.Block)
		if definition == nil || in.State != assembly.Complete || in.Kind == event.FreeTextCall {
			return
		}
		root := in.root
		if !root.Exists() {
			root = jsonscan.Parse(in.Input())
		}
		result, err := p.validator.Validate(definition, root)
		switch {
		case err != nil:
			p.unreadable = append(p.unreadable, unreadable{in.Block, err})
			p.rate(in.Block, SchemaUnknown)
		case len(result.Violations) > 0:
			p.rate(in.Block, NotValid)
		case result.Partly:
			p.rate(in.Block, ValidInPart)
		default:
			p.rate(in.Block, Valid)
		}
		for i, v := range result.Violations {
			if t := p.tallies[p.check]; t != nil && t.listed == p.check.listed {
				t.last.Count = max(t.last.Count, 1) + len(result.Violations) - i
				break
			}
			place := ""
			if v.Path != "" {
				place = " at " + phrase.Code(v.Path)
			}
			p.reportAt(in.Block, v.Offset, text("The input of %s breaks the rule `%s`%s: %s.", nameOf(in.Block), v.Rule, place, v.Problem), v.Cause).Symptom = ""
		}
	},
}

func (p *pass) schemaOf(b *assembly.Block) []byte {
	if p.tools == nil || b.Kind == event.ServerCall && p.tools.Bare() {
		return nil
	}
	name := b.Name
	if p.Rules.Bare && len(p.tools.Names) == 1 {
		name = p.tools.Names[0]
	}
	definition, _ := p.tools.Find(name)
	return definition
}

type unreadable struct {
	call *assembly.Block
	why  error
}

// SchemaUnreadable is a schema that cannot be applied.
var SchemaUnreadable = &Check{
	Code: "schema-unreadable", Severity: Warning,
	When: "A tool's schema cannot be compiled, refers to an outside document, or takes too long to apply. The call is then not validated.",
	Fix:  "Correct the schema, and put what it refers to under `$defs`.",
	onMessage: func(p *pass) {
		for _, u := range p.unreadable {
			why := strings.ReplaceAll(wtf8.Head(u.why.Error(), 300), "`", "'")
			p.report(u.call.Opened, text("The schema of %s cannot be applied.", nameOf(u.call)), "The reason: "+why+".").of(u.call)
		}
	},
}

func (p *pass) rate(b *assembly.Block, validity Validity) {
	if p.Validity == nil {
		p.Validity = map[int]Validity{}
	}
	p.Validity[b.Call] = validity
}
