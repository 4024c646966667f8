package check

import (
	"bytes"
	"regexp"

	"github.com/toolreplay/toolreplay/replay/internal/jserror"
	"github.com/toolreplay/toolreplay/replay/internal/jsonscan"
	"github.com/toolreplay/toolreplay/replay/internal/phrase"
	"github.com/toolreplay/toolreplay/replay/internal/wtf8"
)

// InputNotObject is JSON of the wrong type.
var InputNotObject = &Check{
	Code: "input-not-object", Severity: Error,
	When:     "The input is valid JSON, but no object.",
	Cause:    "A server that sends `null` for no arguments, or a small model.",
	Symptoms: []string{"Input should be a valid dictionary", "argument after ** must be a mapping"},
	Fix:      "Send `{}` for no arguments. Return anything else to the model as an error.",
	prove: func(p *pass, in *input) bool {
		if !in.root.Exists() || in.IsObject() || p.startLost(in.Block) {
			return false
		}
		kind := [...]string{jsonscan.Null: "`null`", jsonscan.False: "`false`", jsonscan.True: "`true`",
			jsonscan.Number: "a number", jsonscan.String: "a string", jsonscan.Array: "an array"}[in.root.Kind()]
		p.reportAt(in.Block, 0, text("The input of %s is %s, not an object.", nameOf(in.Block), kind), "")
		return true
	},
}

// InputSyntax is the plain error, for when no cause is proved.
var InputSyntax = &Check{
	Code: "input-syntax", Severity: Error,
	When:  "The input is not JSON. The finding names the character, its fragment and, where it is plain, the mistake.",
	Cause: "The model, when its input is streamed unvalidated (eager or fine-grained streaming), or a small server's tool parser.",
	Symptoms: []string{
		"is not valid JSON", "Bad escaped character in JSON", "Bad control character in string literal", "Expected property name or '}'",
		"Expected double-quoted property name", "Expected ',' or '}' after property value", "Invalid \\escape", "Invalid control character",
		"Expecting property name enclosed in double quotes", "Expecting ',' delimiter", "Expecting value", "trailing characters",
		"Unable to parse tool parameter JSON",
	},
	Fix: "Return the error to the model as the tool's result, so that it tries again. Strict or buffered tool input prevents it.",
	prove: func(p *pass, in *input) bool {
		if in.Parse != jsonscan.Error {
			return false
		}
		at := wtf8.Floor(in.Raw, in.Scanner.Pos())
		found, size := wtf8.DecodeRune(in.Raw[at:])
		shown := quote(in.Raw[at : at+size])
		if found == '`' {
			shown = "a backtick"
		}
		place := text("at character %s", phrase.Number(in.UnitsAt(at)+1))
		headline := text("The input of %s stops being JSON %s.", nameOf(in.Block), place)
		if mistake := mistakeAt(&in.Scanner, in.Raw, at); mistake != "" {
			headline = text("The input of %s has %s %s.", nameOf(in.Block), mistake, place)
		}
		detail := text("The parser found %s where it expected %s", shown, in.Scanner.Expecting())
		if state := in.Scanner.State(); state == jsonscan.InString || state == jsonscan.InKey {
			detail = text("JSON does not allow %s there", shown)
		}
		if path := in.Scanner.Path(in.Raw); path != "" {
			detail += ", at " + phrase.Code(path)
		}
		p.reportAt(in.Block, at, headline, detail+": "+around(in.Raw, at)+".").Symptom = jserror.After(&in.Scanner, in.Raw)
		return true
	},
}

var (
	pythonLiteral = regexp.MustCompile(`^(True|False|None)\b`)
	markupTag     = regexp.MustCompile(`^(</?[\pL_|｜]|\[/?[A-Z_]{4,}\])`)
	// After a stray quote, the string's real end follows: another quote, then a delimiter.
	stringGoesOn = regexp.MustCompile(`^[^"]*("[^"]*)*?"\s*([,}\]]|$)`)
	nextMember   = regexp.MustCompile(`^"[^"]*"\s*:`)
)

// mistakeAt names the mistake at the offending character, or returns "".
func mistakeAt(s *jsonscan.Scanner, raw []byte, at int) string {
	rest, before := raw[at:min(len(raw), at+400)], bytes.TrimRight(raw[:at], " \t\r\n")
	state, found := s.State(), raw[at]
	isLetter := found|0x20 >= 'a' && found|0x20 <= 'z' || found >= 0x80 || found == '_'
	switch {
	case state == jsonscan.InString || state == jsonscan.InKey:
		switch {
		case len(s.OpenEscape(raw)) > 0:
			return "a bad escape"
		case found == '\n' || found == '\r':
			return "a raw newline in a string"
		}
		return "a raw control character in a string"
	case state == jsonscan.WantComma && bytes.HasSuffix(before, []byte(`"`)) && found != ':' && found != ']' && found != '}' && !nextMember.Match(rest) && stringGoesOn.Match(rest):
		return "an unescaped quote in a string"
	case bytes.HasPrefix(rest, []byte("```")):
		return "a Markdown code fence"
	case markupTag.Match(rest):
		return "model markup"
	case state == jsonscan.Done:
		return "trailing text after its end"
	case found == '\'' && state <= jsonscan.WantKey:
		return "single quotes"
	case (found == '}' || found == ']') && bytes.HasSuffix(before, []byte(",")):
		return "a trailing comma"
	case state <= jsonscan.WantFirstItem && pythonLiteral.Match(rest):
		return "a Python literal"
	case state == jsonscan.WantComma && nextMember.Match(rest):
		return "a missing comma"
	case len(before) == 0 || s.TokenStart() == jsonscan.SkipSpace(raw, 0) && state == jsonscan.InWord:
		return ""
	case state <= jsonscan.WantFirstItem && isLetter, state == jsonscan.InWord:
		return "an unquoted value"
	case (state == jsonscan.WantFirstKey || state == jsonscan.WantKey) && isLetter && unquotedKey.Match(rest):
		return "an unquoted key"
	}
	return ""
}

var unquotedKey = regexp.MustCompile(`^[\pL\pN_]+\s*:`)
