package check

import (
	"bytes"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/toolreplay/toolreplay/replay/internal/assembly"
	"github.com/toolreplay/toolreplay/replay/internal/event"
	"github.com/toolreplay/toolreplay/replay/internal/jserror"
	"github.com/toolreplay/toolreplay/replay/internal/jsonscan"
	"github.com/toolreplay/toolreplay/replay/internal/wtf8"
)

// InputAsObject is a value where text belongs.
var InputAsObject = &Check{
	Code: "input-as-object", Severity: Warning,
	When:      "The arguments are a JSON value, where the dialect requires text.",
	Cause:     "Some GLM and MiniMax servers, and bridges from Ollama.",
	Symptoms:  []string{"[object Object]", "fragment is not iterable", "can only concatenate str"},
	Fix:       "Serialize the arguments to a string. A client can accept both.",
	departure: assembly.InputAsObject,
	onDeparture: func(p *pass, d *assembly.Departure) {
		p.departed(d, text("Event %d sends the arguments of %s as a value, not as text.", d.Event, nameOf(d.Block)), "")
	},
}

// InputOnlyInFinal is a call with no fragments.
var InputOnlyInFinal = &Check{
	Code: "input-only-in-final", Severity: Warning,
	When:  "There are no fragments; the input is only in the final snapshot.",
	Cause: "Some models and local servers. A client that reads only deltas gets `\"\"` or `{}`.",
	Fix:   "Read the `.done` event when no delta came.",
	onInput: func(p *pass, in *input) {
		if in.Origin == assembly.FromSnapshot && p.Rules.StreamsInput && in.Kind != event.ServerCall && !p.gapBefore(in.EventOf(0)) && !p.startLost(in.Block) {
			p.reportAt(in.Block, 0, text("The input of %s comes only in the snapshot of event %d, with no fragments.", nameOf(in.Block), in.EventOf(0)), "")
		}
	},
}

// InputEmpty is a call with no text.
var InputEmpty = &Check{
	Code: "input-empty", Severity: Note, Telling: true,
	When:     "A call has no argument text, which is read as `{}`. That is right for a tool without parameters.",
	Cause:    "If the tool has parameters: an adapter that drops the chunk holding both name and arguments.",
	Symptoms: []string{"The required parameter", "Unexpected end of JSON input", "Expecting value: line 1 column 1 (char 0)"},
	Fix:      "For a tool without parameters, read `\"\"` as `{}`. Otherwise capture upstream of the adapter, to see where the arguments are lost.",
	onInput: func(p *pass, in *input) {
		if len(in.Raw) == 0 && in.Kind == event.ClientCall {
			p.report(in.Settled, text("%s has no argument text, which is right only if the tool takes no parameters.", subject(in.Block)), "It is read as `{}`.").of(in.Block).Symptom = jserror.Of(nil)
		}
	},
}

// InputInStart is a call that was not streamed.
var InputInStart = &Check{
	Code: "input-in-start", Severity: Note,
	When:  "The input came whole in the start event.",
	Cause: "A call made from code execution, or a relay that makes a stream from a whole response. A client that reads only deltas gets `{}`.",
	Fix:   "Clients should use the start's input when no text follows. A relay should send it as one delta.",
	onInput: func(p *pass, in *input) {
		if in.Origin == assembly.FromStart {
			p.report(in.Opened, text("The input of %s came whole in its start event.", nameOf(in.Block)), "").of(in.Block)
		}
	},
}

// DuplicateKey is one key twice.
var DuplicateKey = &Check{
	Code: "duplicate-key", Severity: Warning,
	When:  "One object has a key twice. Most parsers keep the last value, silently.",
	Cause: "A server's parser for XML-style calls, or the model.",
	Fix:   "Reject the call, and return the error to the model.",
	onInput: func(p *pass, in *input) {
		for value := range in.root.All() {
			if value.Kind() != jsonscan.Object {
				continue
			}
			if key := repeatedKey(value); key.Exists() {
				start, _ := key.Span()
				p.reportAt(in.Block, start, text("The input of %s has the key %s twice.", nameOf(in.Block), quote(key.Text())), "")
				return
			}
		}
	},
}

func repeatedKey(object jsonscan.Value) jsonscan.Value {
	var few [12][]byte // most objects are small enough to need no map
	var many map[string]bool
	count := 0
	for key := range object.Members() {
		name := key.Text()
		for _, earlier := range few[:min(count, len(few))] {
			if bytes.Equal(earlier, name) {
				return key
			}
		}
		switch {
		case count < len(few):
			few[count] = name
		case many[string(name)]:
			return key
		case many == nil:
			many = map[string]bool{string(name): true}
		default:
			many[string(name)] = true
		}
		count++
	}
	return jsonscan.Value{}
}

// ReplacementCharacter is a character that was lost in decoding.
var ReplacementCharacter = &Check{
	Code: "replacement-character", Severity: Warning,
	When:  "The input holds U+FFFD, which stands for bytes that could not be decoded.",
	Cause: "A hop that decodes bytes chunk by chunk, or a capture saved in another encoding than UTF-8.",
	Fix:   "Use a streaming decoder, such as `TextDecoder` with `stream: true`.",
	onInput: func(p *pass, in *input) {
		if at := in.findRune(func(r rune) bool { return r == utf8.RuneError }); at >= 0 {
			p.reportAt(in.Block, at, text("The input of %s holds U+FFFD, where a character was lost.", nameOf(in.Block)), text("It is in %s.", around(in.Raw, at)))
		}
	},
}

// LoneSurrogate is half a character.
var LoneSurrogate = &Check{
	Code: "lone-surrogate", Severity: Warning,
	When:     "The assembled input holds half of a surrogate pair.",
	Cause:    "Code that slices text by UTF-16 unit, and then handles the pieces alone.",
	Symptoms: []string{"surrogates not allowed", "no low surrogate in string"},
	Fix:      "Join the fragments first, or cut only between characters.",
	onInput: func(p *pass, in *input) {
		if at := in.findRune(utf16.IsSurrogate); at >= 0 {
			p.reportAt(in.Block, at, text("The input of %s holds half of a surrogate pair.", nameOf(in.Block)), text("It is in %s.", around(in.Raw, at)))
		}
	},
}

// findRune returns the offset of a character, written out or escaped, or -1.
func (in *input) findRune(match func(rune) bool) int {
	parsed := in.root.Exists()
	if !in.Odd && !(parsed && in.doc.HasOddEscapes()) {
		return -1
	}
	for at := 0; at < len(in.Raw); {
		r, size := rune(in.Raw[at]), 1
		if r == '\\' && parsed {
			r, size = jsonscan.DecodeEscape(in.Raw[at:])
		} else if r >= utf8.RuneSelf {
			r, size = wtf8.DecodeRune(in.Raw[at:])
		}
		if r >= utf8.RuneSelf && match(r) {
			return at
		}
		at += size
	}
	return -1
}

// maxSafeInteger is 2^53 - 1.
const maxSafeInteger = "9007199254740991"

// NumberUnsafe is an integer that a double cannot hold.
var NumberUnsafe = &Check{
	Code: "number-unsafe", Severity: Note,
	When:  "The input holds an integer that JavaScript would round.",
	Cause: "`JSON.parse` in the client. The tool then gets a neighbouring id.",
	Fix:   "Declare ids as strings in the tool's schema.",
	onInput: func(p *pass, in *input) {
		for value := range in.root.All() {
			if value.Kind() != jsonscan.Number || len(value.Raw()) < len(maxSafeInteger) {
				continue
			}
			digits := bytes.TrimPrefix(value.Raw(), []byte("-"))
			if !bytes.ContainsAny(digits, ".eE") && (len(digits) > len(maxSafeInteger) || len(digits) == len(maxSafeInteger) && string(digits) > maxSafeInteger) {
				start, _ := value.Span()
				p.reportAt(in.Block, start, text("The integer %s is too large for JavaScript to hold exactly.", quote(value.Raw())), "")
				return
			}
		}
	},
}
