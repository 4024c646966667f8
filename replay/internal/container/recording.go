package container

import (
	"iter"
	"regexp"

	"github.com/toolreplay/toolreplay/replay/internal/jsonscan"
	"github.com/toolreplay/toolreplay/replay/internal/scan"
	"github.com/toolreplay/toolreplay/replay/internal/wire"
)

// Every test recorder has a layout of its own, in JSON or YAML. None has a
// reader here: the document is parsed, and then walked for exchanges.
var (
	jsonRecording = container{name: "cassette", ifMissing: recordAgain, open: openJSONRecording}
	yamlRecording = container{name: "cassette", ifMissing: recordAgain, open: openYAMLRecording}
)

const recordAgain = "record it again, and read the stream to its end inside the test"

// tellingKeys spare other captures the parse: a recording has one near its start.
const tellingKeys = `(?i:(?:http_)?interactions|requests?|req|method|ur[li]|scope|when|mappings|recordings?|` +
	`exchanges|` +
	`httpRequest|direction|_webSocketMessages)`

const keysWithin = 4 << 10

var (
	jsonKeys = regexp.MustCompile(`"` + tellingKeys + `"\s*:`)
	yamlKeys = regexp.MustCompile(`(?m)^[ \t-]*` + tellingKeys + `:(?:[ \t\r]|$)`)

	jsonStart = regexp.MustCompile(`(?m)^[ \t]*([{\[])`)
	yamlStart = regexp.MustCompile(`(?m)^(?:---|(?:- )?\w+:(?:[ \t\r]|$))`)

	// The commonest layouts are known by their start, so that one that is damaged is refused and not misread.
	jsonCassetteHead = jsonHead(`"(?:http_)?interactions"\s*:\s*\[`)
	yamlCassetteHead = regexp.MustCompile(`(?:^|[\r\n])([ \t]*(?:http_)?interactions:)[ \t]*(?:[\r\n]|\[\])`)
)

func openJSONRecording(text []byte) (iter.Seq[entry], error) {
	lines := scan.CountFrom(text, 0, 1)
	if root, err := parseJSON(text, jsonCassetteHead); root.Exists() || err != nil {
		return entriesOf(findExchanges(nil, jsonNode{root, lines}, 0)), err
	}
	start := jsonStart.FindSubmatchIndex(scan.Head(text, headSize))
	if start == nil || !jsonKeys.Match(scan.Head(text, keysWithin)) {
		return nil, nil
	}
	var found []exchangeNodes
	for at := start[2]; scan.IsOneOf(scan.At(text, at), "{["); { // perhaps one exchange on each line
		doc := new(jsonscan.Doc)
		root, before := doc.ParseAt(text, at), len(found)
		if found = findExchanges(found, jsonNode{root, lines}, 0); len(found) == before {
			return nil, nil // a log, then, which the paste reader does better with
		}
		at = jsonscan.SkipSpace(text, doc.Scanner.Pos())
	}
	return entriesOf(found), nil
}

// openYAMLRecording may start at a list of interactions, so that prose before it does no harm.
func openYAMLRecording(text []byte) (iter.Seq[entry], error) {
	head := scan.Head(text, headSize)
	if match := yamlCassetteHead.FindSubmatchIndex(head); match != nil {
		root, err := parseYAML(text, match[2])
		if err != nil {
			return nil, err
		}
		return entriesOf(findExchanges(nil, root, 0)), nil
	}
	start := yamlStart.FindIndex(head)
	if start == nil || wire.StartsField(text, start[0]) || !yamlKeys.Match(scan.Head(text, keysWithin)) {
		return nil, nil
	}
	root, err := parseYAML(text, start[0])
	if err != nil {
		return nil, nil //nolint:nilerr // it only looked like YAML
	}
	if found := findExchanges(nil, root, 0); found != nil {
		return entriesOf(found), nil
	}
	return nil, nil
}

func entriesOf(found []exchangeNodes) iter.Seq[entry] {
	return func(yield func(entry) bool) {
		for _, exchange := range found {
			if !yield(exchange.entry()) {
				return
			}
		}
	}
}
