package pipeline

import (
	"bytes"
	"regexp"

	"github.com/toolreplay/toolreplay/replay/internal/dialect"
	"github.com/toolreplay/toolreplay/replay/internal/jsonscan"
	"github.com/toolreplay/toolreplay/replay/internal/source"
	"github.com/toolreplay/toolreplay/replay/internal/wtf8"
)

var (
	argumentsLabel = regexp.MustCompile(`^["']?(?:arguments|args)["']?\s*[:=]\s*`)
	objectStart    = regexp.MustCompile(`^\{\s*(["'}]|[\pL\pN_]*\s*(:|$))`)
)

// argumentsIn returns the text if it is only a call's arguments, with its first line.
func argumentsIn(text []byte) (arguments []byte, line int) {
	arguments = bytes.TrimRight(bytes.TrimLeft(text, " \t\r\n"), "\r\n")
	if inside, fenced := bytes.CutSuffix(arguments, []byte("```")); fenced && bytes.HasPrefix(inside, []byte("```")) {
		arguments = bytes.TrimSpace(inside[jsonscan.LineEnd(inside, 0):])
	}
	if len(arguments) == 0 {
		return nil, 0
	}
	line = source.LineAt(text, cap(text)-cap(arguments))
	head := func() []byte { return arguments[:min(len(arguments), 200)] }
	arguments = arguments[len(argumentsLabel.Find(head())):]
	// Copied from a log with its quotes, the escapes are the log's.
	if inside, quoted := source.Unquote(arguments); quoted {
		arguments = inside
	}
	if !objectStart.Match(head()) || !jsonscan.Parse(arguments).Exists() && (dialect.Resembles(arguments) || holdsSeveralRecords(arguments)) {
		return nil, 0
	}
	return wtf8.AppendValid(nil, arguments), line
}

// holdsSeveralRecords reports a line that opens an object after one that closed an object.
func holdsSeveralRecords(text []byte) bool {
	for end := jsonscan.LineEnd(text, 0); end < len(text); end = jsonscan.LineEnd(text, end+1) {
		if text[end-1] != '}' {
			continue
		}
		if next := jsonscan.SkipSpace(text, end); next < len(text) && text[next] == '{' {
			return true
		}
	}
	return false
}
