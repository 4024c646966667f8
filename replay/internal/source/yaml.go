package source

import (
	"fmt"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/toolreplay/toolreplay/replay/internal/jsonscan"
	"github.com/toolreplay/toolreplay/replay/internal/refusal"
	"github.com/toolreplay/toolreplay/replay/internal/wtf8"
)

var cassetteHead = regexp.MustCompile(`(?:^|[\r\n])([ \t]*(?:http_)?interactions:)[ \t]*(?:[\r\n]|\[\])`)

// readYAMLCassette starts at the list of interactions, so prose or a Markdown
// fence around it does no harm.
func (r *run) readYAMLCassette(text []byte) bool {
	head := cassetteHead.FindSubmatchIndex(text[:min(len(text), headSize)])
	if head == nil {
		return false
	}
	start, end := head[2], head[2]
	for end < len(text) && !hasAt(text, end, "```") {
		end = nextLine(text, jsonscan.LineEnd(text, end))
	}
	// Blank lines in front keep the library's line numbers true.
	document := text[start:end]
	if above := countLines(text[:start]); above > 0 {
		document = append([]byte(strings.Repeat("\n", above)), document...)
	}
	var root yaml.Node
	if err := yaml.Unmarshal(document, &root); err != nil {
		r.err = fmt.Errorf("this looks like a cassette, but it cannot be read (%s); open the whole file", wtf8.Visible(err.Error()))
		if strings.Contains(err.Error(), "exceeded max depth") {
			r.err = refusal.ErrTooDeep
		}
		return true
	}
	if r.err = new(expansion).measure(&root, 0, false); r.err == nil {
		r.readCassette(yamlNode{root.Content[0]})
	}
	return true
}

// expansion measures what following every alias would cost, before anything does.
type expansion struct{ nodes, bytes int }

func (e *expansion) measure(n *yaml.Node, depth int, aliased bool) error {
	if aliased {
		e.nodes, e.bytes = e.nodes+1, e.bytes+len(n.Value)
	}
	switch {
	case e.nodes > refusal.MaxAliasedNodes || e.bytes > refusal.MaxBytes:
		return refusal.ErrTooManyAliases
	case depth > jsonscan.MaxDepth:
		return refusal.ErrTooDeep
	case n.Alias != nil:
		return e.measure(n.Alias, depth+1, true)
	}
	for _, child := range n.Content {
		if err := e.measure(child, depth+1, aliased); err != nil {
			return err
		}
	}
	return nil
}

type yamlNode struct{ *yaml.Node }

var noNode = yamlNode{&yaml.Node{}}

func follow(n *yaml.Node) yamlNode {
	if n.Alias != nil {
		return yamlNode{n.Alias}
	}
	return yamlNode{n}
}

func (n yamlNode) get(key string) node {
	for i := 0; n.Kind == yaml.MappingNode && i < len(n.Content); i += 2 {
		if strings.EqualFold(n.Content[i].Value, key) {
			return follow(n.Content[i+1])
		}
	}
	return noNode
}

func (n yamlNode) items() (items []node) {
	for i := 0; n.Kind == yaml.SequenceNode && i < len(n.Content); i++ {
		items = append(items, follow(n.Content[i]))
	}
	return items
}

func (n yamlNode) scalar() passage {
	if n.Kind != yaml.ScalarNode || n.Tag == "!!null" {
		return passage{}
	}
	p := passage{text: []byte(n.Value), line: n.Line}
	if strings.HasSuffix(n.Tag, "binary") || strings.HasSuffix(n.Tag, "python/bytes") {
		return decodeBase64(p)
	}
	if n.Style&yaml.LiteralStyle != 0 {
		p.line, p.exact = p.line+1, true
	}
	return p
}

func (n yamlNode) json() []byte {
	if n.Kind == 0 {
		return nil
	}
	return n.appendJSON(nil)
}

func (n yamlNode) appendJSON(dst []byte) []byte {
	if n.Kind == yaml.ScalarNode {
		switch {
		case n.Tag == "!!null":
			return append(dst, "null"...)
		case n.Tag == "!!bool":
			return append(dst, strings.ToLower(n.Value)...)
		case (n.Tag == "!!int" || n.Tag == "!!float") && jsonscan.Parse([]byte(n.Value)).Exists():
			return append(dst, n.Value...)
		}
		return wtf8.AppendQuoted(dst, []byte(n.Value))
	}
	brackets, step := "[]", 1
	if n.Kind == yaml.MappingNode {
		brackets, step = "{}", 2
	}
	dst = append(dst, brackets[0])
	for i := 0; i < len(n.Content); i += step {
		if i > 0 {
			dst = append(dst, ',')
		}
		if n.Kind == yaml.MappingNode {
			dst = append(wtf8.AppendQuoted(dst, []byte(follow(n.Content[i]).Value)), ':')
		}
		dst = follow(n.Content[i+step-1]).appendJSON(dst)
	}
	return append(dst, brackets[1])
}
