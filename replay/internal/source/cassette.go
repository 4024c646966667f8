package source

import (
	"encoding/base64"
	"strconv"

	"github.com/toolreplay/toolreplay/replay/internal/jsonscan"
)

// node is a value in a cassette, which may be YAML or JSON. A failed look-up
// gives an empty node.
type node interface {
	get(key string) node // ignores case, as header names do
	items() []node
	scalar() passage
	json() []byte
}

// readCassette reads the layouts of vcrpy, Ruby's VCR and go-vcr.
func (r *run) readCassette(root node) {
	r.store.Recognise("cassette")
	for _, interaction := range append(root.get("interactions").items(), root.get("http_interactions").items()...) {
		if r.stopped() {
			return
		}
		request, response := interaction.get("request"), interaction.get("response")
		rec := recording{
			ifMissing:   "record it again, and read the stream to its end inside the test",
			contentType: headerValue(response, "content-type"),
			encoding:    headerValue(response, "content-encoding"),
		}
		rec.Path = pathOf(firstScalar(request.get("uri"), request.get("url")).text)
		status := firstScalar(response.get("status").get("code"), response.get("status_code"), response.get("code"))
		rec.Status, _ = strconv.Atoi(string(status.text))
		if rec.Request = bodyOf(request).text; len(rec.Request) == 0 {
			rec.Request = request.get("parsed_body").json()
		}
		if rec.body = bodyOf(response); len(rec.body.text) == 0 {
			rec.body.text = response.get("parsed_body").json()
		}
		rec.Line = max(rec.body.line, status.line)
		r.readRecording(rec)
	}
}

func bodyOf(message node) passage {
	body := message.get("body")
	if encoded := body.get("base64_string").scalar(); len(encoded.text) > 0 {
		return decodeBase64(encoded)
	}
	return firstScalar(body.get("string"), body, message.get("content"))
}

func decodeBase64(encoded passage) passage {
	compact := make([]byte, 0, len(encoded.text))
	for _, c := range encoded.text {
		if c > ' ' {
			compact = append(compact, c)
		}
	}
	decoded, _ := base64.StdEncoding.AppendDecode(nil, compact) // a cut body still yields its start
	return passage{text: decoded, line: encoded.line}
}

func headerValue(message node, name string) string {
	header := message.get("headers").get(name)
	return string(firstScalar(append(header.items(), header)...).text)
}

func firstScalar(nodes ...node) passage {
	for _, n := range nodes {
		if p := n.scalar(); len(p.text) > 0 {
			return p
		}
	}
	return passage{}
}

type jsonNode struct {
	value jsonscan.Value
	lines *lineCounter
}

func (n jsonNode) get(key string) node {
	for name, value := range n.value.Members() {
		if equalFold(name.Bytes(), key) {
			return jsonNode{value, n.lines}
		}
	}
	return jsonNode{}
}

func (n jsonNode) items() (items []node) {
	for item := range n.value.Items() {
		items = append(items, jsonNode{item, n.lines})
	}
	return items
}

func (n jsonNode) scalar() passage {
	text := n.value.Bytes()
	if n.value.Kind() == jsonscan.Number {
		text = n.value.Raw()
	}
	if len(text) == 0 {
		return passage{}
	}
	start, _ := n.value.Span()
	return passage{text: text, line: n.lines.lineOf(start)}
}

func (n jsonNode) json() []byte { return n.value.Raw() }
