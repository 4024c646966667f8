package container

import (
	"cmp"
	"encoding/base64"
	"iter"
	"regexp"
	"strconv"
	"strings"

	"github.com/toolreplay/toolreplay/replay/internal/scan"
	"github.com/toolreplay/toolreplay/replay/internal/store"
)

// A cassette is what vcrpy, Ruby's VCR or go-vcr records in a test.
var (
	jsonCassette = container{name: "cassette", ifMissing: recordAgain, open: openJSONCassette}
	yamlCassette = container{name: "cassette", ifMissing: recordAgain, open: openYAMLCassette}
)

const recordAgain = "record it again, and read the stream to its end inside the test"

var (
	jsonCassetteHead = jsonHead(`"(?:http_)?interactions"\s*:\s*\[`)
	yamlCassetteHead = regexp.MustCompile(`(?:^|[\r\n])([ \t]*(?:http_)?interactions:)[ \t]*(?:[\r\n]|\[\])`)
)

func openJSONCassette(text []byte) (iter.Seq[entry], error) {
	root, err := parseJSON(text, jsonCassetteHead)
	if !root.Exists() {
		return nil, err
	}
	return cassetteEntries(jsonNode{root, scan.CountFrom(text, 0, 1)}), nil
}

// openYAMLCassette starts at the list of interactions, so prose before it does no harm.
func openYAMLCassette(text []byte) (iter.Seq[entry], error) {
	match := yamlCassetteHead.FindSubmatchIndex(scan.Head(text, headSize))
	if match == nil {
		return nil, nil
	}
	root, err := parseYAML(text, match[2])
	if err != nil {
		return nil, err
	}
	return cassetteEntries(root), nil
}

// node is a value in a YAML or JSON document. A failed look-up gives an empty node.
type node interface {
	get(key string) node // ignores case, as header names do
	items() []node
	scalar() store.Passage
	json() []byte
}

func cassetteEntries(root node) iter.Seq[entry] {
	return func(yield func(entry) bool) {
		for _, interaction := range append(root.get("interactions").items(), root.get("http_interactions").items()...) {
			if !yield(cassetteEntry(interaction.get("request"), interaction.get("response"))) {
				return
			}
		}
	}
}

func cassetteEntry(request, response node) entry {
	sent := bodyOf(request)
	e := entry{
		request:     sent.Text,
		body:        bodyOf(response),
		contentType: headerValue(response, "content-type"),
		encoding:    headerValue(response, "content-encoding"),
	}
	status := firstScalar(response.get("status").get("code"), response.get("status_code"), response.get("code"))
	e.Status, _ = strconv.Atoi(string(status.Text))
	e.Method = strings.ToUpper(string(request.get("method").scalar().Text))
	e.Host, e.Path = splitURL(firstScalar(request.get("uri"), request.get("url")).Text)
	e.Line = max(e.body.Line, status.Line)
	e.RequestLine = cmp.Or(sent.Line, e.Line)
	return e
}

func bodyOf(message node) store.Passage {
	body := message.get("body")
	text := firstScalar(body.get("string"), body, message.get("content"))
	if encoded := body.get("base64_string").scalar(); len(encoded.Text) > 0 {
		text = decodeBase64(encoded)
	}
	if len(text.Text) == 0 {
		text.Text = message.get("parsed_body").json()
	}
	return text
}

func decodeBase64(encoded store.Passage) store.Passage {
	compact := make([]byte, 0, len(encoded.Text))
	for _, c := range encoded.Text {
		if c > ' ' {
			compact = append(compact, c)
		}
	}
	decoded, _ := base64.StdEncoding.AppendDecode(nil, compact) // a cut body still yields its start
	return store.Passage{Text: decoded, Line: encoded.Line}
}

func headerValue(message node, name string) string {
	header := message.get("headers").get(name)
	return string(firstScalar(append(header.items(), header)...).Text)
}

func firstScalar(nodes ...node) store.Passage {
	for _, n := range nodes {
		if p := n.scalar(); len(p.Text) > 0 {
			return p
		}
	}
	return store.Passage{}
}
