package check

import (
	"bytes"
	"slices"

	"github.com/toolreplay/toolreplay/replay/internal/assembly"
	"github.com/toolreplay/toolreplay/replay/internal/event"
	"github.com/toolreplay/toolreplay/replay/internal/markup"
	"github.com/toolreplay/toolreplay/replay/internal/scan"
)

// CallInText is a call that the server did not recognise as one.
var CallInText = &Check{
	Code: "call-in-text", Severity: Error,
	When: "A model's tool-call markup arrived as text or reasoning, outside a code fence or span, " +
		"and not as a call. Text that is nothing but `{\"name\": …, \"arguments\": {…}}` counts too.",
	Cause: "A self-hosted server with no tool parser, or the wrong one. The markup shows in the chat, " +
		"and nothing runs.",
	Fix: "Turn on the model's own tool and reasoning parsers (in vLLM, " +
		"`--enable-auto-tool-choice` and `--tool-call-parser`), and upgrade the server.",
	supersedes: supersedes(sameMessage, CallsMissing),
	onMessage: func(p *pass) {
		for _, b := range p.Blocks {
			at := p.callIn(b)
			if at < 0 || p.arrivedAsCall(b.Raw[at:]) {
				continue
			}
			where := "text"
			if b.Kind == event.ThinkingBlock {
				where = "reasoning"
			}
			p.report(b.EventOf(at), sprintf("a tool call arrived as %s, not as a call.", where),
				sprintf("It starts in event %d: %s.", b.EventOf(at), quote(b.Raw[at:])))
		}
	},
}

// callIn returns the offset of a call in a block of text or thinking, or -1.
func (p *pass) callIn(b *assembly.Block) int {
	if b.Kind != event.TextBlock && b.Kind != event.ThinkingBlock {
		return -1
	}
	at := markup.Find(b.Raw)
	if at < 0 && len(p.Calls) == 0 && b.Kind == event.TextBlock && markup.IsBareCall(b.Raw) {
		return 0
	}
	return at
}

// arrivedAsCall reports markup that belongs to a call which the message does
// have: a draft in the reasoning, an echo, or a tag that the parser left over.
func (p *pass) arrivedAsCall(text []byte) bool {
	const (
		longestLeftover = 40
		searchedBytes   = 300
		searchedCalls   = 64
	)
	if len(p.Calls) > 0 && len(text) < longestLeftover {
		return true
	}
	return slices.ContainsFunc(p.Calls[:min(len(p.Calls), searchedCalls)], func(call *assembly.Block) bool {
		return call.Name != "" && bytes.Contains(scan.Head(text, searchedBytes), []byte(call.Name))
	})
}
