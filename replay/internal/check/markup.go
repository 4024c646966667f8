package check

import (
	"bytes"
	"slices"
	"strings"

	"github.com/toolreplay/toolreplay/replay/internal/assembly"
	"github.com/toolreplay/toolreplay/replay/internal/event"
	"github.com/toolreplay/toolreplay/replay/internal/jsonscan"
)

// Markers open a tool call in the raw output of some model.
var Markers = []string{
	"<tool_call>", "<tool_calls>", "<TOOLCALL>", "<tool_use>", "<function=", "<function_call>", "<function_calls>", "<invoke name=",
	"<minimax:tool_call>", "<seed:tool_call>", "<longcat_tool_call>", "<start_function_call>",
	"[TOOL_CALLS]", "[TOOL_REQUEST]", "<|tool_call", "<|tool▁call", "<｜tool▁call", "<｜DSML｜", "<|DSML|", "<|python_tag|>",
	"<|action_start|>", "<|START_ACTION|>", "<|channel|>commentary to=",
}

// CallInText is a call that the server did not recognise as one.
var CallInText = &Check{
	Code: "call-in-text", Severity: Error,
	When:  "A model's tool-call markup arrived as text or reasoning, outside a code fence or span, and not as a call. Text that is nothing but `{\"name\": …, \"arguments\": {…}}` counts too.",
	Cause: "A self-hosted server with no tool parser, or the wrong one. The markup shows in the chat, and nothing runs.",
	Fix:   "Turn on the model's own tool and reasoning parsers (in vLLM, `--enable-auto-tool-choice` and `--tool-call-parser`), and upgrade the server.",
	onMessage: func(p *pass) {
		for _, b := range p.Blocks {
			if b.Kind != event.TextBlock && b.Kind != event.ThinkingBlock {
				continue
			}
			at := findMarkup(b.Raw)
			if at < 0 && len(p.Calls) == 0 && b.Kind == event.TextBlock && IsBareCall(b.Raw) {
				at = 0
			}
			if at >= 0 && !p.arrivedAsCall(b.Raw[at:]) {
				where := "text"
				if b.Kind == event.ThinkingBlock {
					where = "reasoning"
				}
				p.report(b.EventOf(at), text("A tool call arrived as %s, not as a call.", where), text("It starts in event %d: %s.", b.EventOf(at), quote(b.Raw[at:])))
			}
		}
	},
}

// arrivedAsCall reports markup that names a tool which the message does call:
// a draft in the reasoning, or an echo.
func (p *pass) arrivedAsCall(markup []byte) bool {
	markup = markup[:min(len(markup), 300)]
	return len(p.Calls) > 0 && len(markup) < 40 || slices.ContainsFunc(p.Calls[:min(len(p.Calls), 64)], func(call *assembly.Block) bool {
		return call.Name != "" && bytes.Contains(markup, []byte(call.Name))
	})
}

// IsBareCall reports text that is nothing but a call in Llama's format, which
// has no marker: {"name": …, "parameters": {…}}, or a list of those.
func IsBareCall(prose []byte) bool {
	call := jsonscan.Parse(prose)
	if call.Kind() == jsonscan.Array {
		call = call.First()
	}
	hasInput := false
	for key, member := range call.Members() {
		switch key.Str() {
		case "arguments", "parameters":
			hasInput = member.Kind() == jsonscan.Object && !member.Get("properties").Exists()
		case "name", "type", "id":
		default:
			return false
		}
	}
	return hasInput && !call.Get("name").Empty()
}

var markupSignals = [256]bool{'<': true, '[': true, '`': true, '~': true, '\n': true}

// findMarkup returns the offset of the first call outside Markdown code, or -1.
func findMarkup(prose []byte) int {
	var fence []byte
	span := 0 // backticks that opened a code span on this line
	for i := 0; i < len(prose); i++ {
		for i < len(prose)-1 && !markupSignals[prose[i]] {
			i++
		}
		switch c := prose[i]; c {
		case '\n':
			span = 0
		case '`', '~':
			run := prose[i : len(prose)-len(bytes.TrimLeft(prose[i:], string(c)))]
			switch i += len(run) - 1; {
			case fence != nil:
				if bytes.HasPrefix(run, fence) {
					fence = nil
				}
			case len(run) >= 3:
				fence = run
			case c == '`' && span == 0:
				span = len(run)
			case c == '`' && span == len(run):
				span = 0
			}
		case '<', '[':
			if fence == nil && span == 0 && opensCall(prose[i:]) {
				return i
			}
		}
	}
	return -1
}

// opensCall tells markup from a sentence that mentions a tag.
func opensCall(prose []byte) bool {
	for _, marker := range Markers {
		if len(prose) < len(marker) || prose[1] != marker[1] || string(prose[:len(marker)]) != marker {
			continue
		}
		if !strings.HasSuffix(marker, ">") && !strings.HasSuffix(marker, "]") {
			return true
		}
		body := prose[jsonscan.SkipSpace(prose, len(marker)):]
		afterName := bytes.TrimLeftFunc(body, func(r rune) bool {
			return r == '_' || r == '-' || r == '.' || r == ':' || r >= '0' && r <= '9' || r|0x20 >= 'a' && r|0x20 <= 'z'
		})
		return len(body) == 0 || len(afterName) > 0 && bytes.IndexByte([]byte("{<[(\n"), afterName[0]) >= 0 && !bytes.HasPrefix(body, []byte(".")) && !bytes.HasPrefix(body, []byte("</"))
	}
	return false
}
