package client

import (
	"bytes"
	"strings"

	"github.com/toolreplay/toolreplay/replay/internal/jserror"
	"github.com/toolreplay/toolreplay/replay/internal/jsonscan"
)

// lexeme is a token as the Anthropic SDK's partial parser sees it.
type lexeme struct {
	text    []byte
	isKey   bool // a string where an object expects a key
	spoiled bool // a number that is malformed, or may go on
}

// partialParse gives what the Anthropic SDK makes of a buffer: it drops an
// unfinished tail, closes the brackets, and parses that.
func partialParse(buffer []byte) (json []byte, problem string) {
	if len(buffer) == 0 {
		return []byte("{}"), ""
	}
	if jserror.Of(buffer) == "" && jsonscan.Parse(buffer).Kind() != jsonscan.Number {
		return buffer, ""
	}
	lexemes, closers, ok := lex(buffer)
	if !ok {
		return nil, jserror.Of(buffer)
	}
	for len(lexemes) > 0 {
		last := lexemes[len(lexemes)-1]
		if last.text[0] != ':' && last.text[0] != ',' && !last.isKey && !last.spoiled {
			break
		}
		if lexemes = lexemes[:len(lexemes)-1]; last.text[0] == ',' {
			break
		}
	}
	for _, l := range lexemes {
		json = append(append(json, l.text...), ' ')
	}
	for i := len(closers) - 1; i >= 0; i-- {
		json = append(json, closers[i], ' ')
	}
	json = bytes.TrimSuffix(json, []byte(" "))
	if problem = jserror.Of(json); problem != "" {
		return nil, problem
	}
	return jsonscan.Parse(json).Compact(nil), ""
}

// lex fails on anything that no JSON could go on from.
func lex(text []byte) (lexemes []lexeme, closers []byte, ok bool) {
	for at := jsonscan.SkipSpace(text, 0); at < len(text); at = jsonscan.SkipSpace(text, at) {
		var l lexeme
		end := at + 1
		switch c := text[at]; {
		case c == '{' || c == '[':
			closers = append(closers, c+2)
		case c == '}' || c == ']':
			if len(closers) == 0 || closers[len(closers)-1] != c {
				return nil, nil, false
			}
			closers = closers[:len(closers)-1]
		case c == ':' || c == ',':
		case c == '"':
			if end = stringEnd(text, at); end < 0 {
				return lexemes, closers, true
			}
			l.isKey = bytes.HasSuffix(closers, []byte("}")) && strings.IndexByte("{,", lexemes[len(lexemes)-1].text[0]) >= 0
		case strings.IndexByte("0123456789-.", c) >= 0:
			for end < len(text) && (strings.IndexByte("0123456789.eE", text[end]) >= 0 || (text[end] == '+' || text[end] == '-') && text[end-1]|0x20 == 'e') {
				end++
			}
			l.spoiled = end == len(text) || !jsonscan.Parse(text[at:end]).Exists()
		default:
			for end < len(text) && text[end]|0x20-'a' < 26 {
				end++
			}
			var word jsonscan.Scanner
			if status := word.Feed(text[at:end]); status != jsonscan.Complete {
				return lexemes, closers, status == jsonscan.Prefix && jsonscan.SkipSpace(text, end) == len(text)
			}
		}
		l.text, at = text[at:end], end
		lexemes = append(lexemes, l)
	}
	return lexemes, closers, true
}

func stringEnd(text []byte, quote int) int {
	for i := quote + 1; i < len(text); i++ {
		switch text[i] {
		case '"':
			return i + 1
		case '\\':
			i++
		}
	}
	return -1
}
