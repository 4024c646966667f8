package source

import (
	"encoding/base64"
	"fmt"
	"regexp"
	"strings"

	"github.com/toolreplay/toolreplay/replay/internal/jsonscan"
	"github.com/toolreplay/toolreplay/replay/internal/refusal"
)

var archiveHead = regexp.MustCompile(`(?:^|[\r\n])[ \t]*(\{)\s*(?:"\w+"\s*:[^,{\[]+,\s*)*"(?:log"\s*:\s*\{|(?:http_)?interactions"\s*:\s*\[)`)

// readJSONArchive reads a HAR, or a cassette saved as JSON.
func (r *run) readJSONArchive(text []byte) bool {
	head := archiveHead.FindSubmatchIndex(text[:min(len(text), headSize)])
	if head == nil {
		return false
	}
	var doc jsonscan.Doc
	root := doc.ParseAt(text, head[2])
	lines := &lineCounter{text: text}
	switch entries := root.Get("log").Get("entries"); {
	case doc.Scanner.TooDeep():
		r.err = refusal.ErrTooDeep
	case !root.Exists():
		r.err = fmt.Errorf("this looks like a HAR or a cassette, but its JSON breaks off at line %d, where %s was expected; save the whole file again",
			lines.lineOf(doc.Scanner.Pos()), doc.Scanner.Expecting())
	case entries.Exists():
		r.store.Recognise("HAR")
		for entry := range entries.Items() {
			if !r.stopped() {
				r.readRecording(harRecording(entry, lines))
			}
		}
	case root.Get("log").Exists():
		return false // a JSON log line with a field of that name
	default:
		r.readCassette(jsonNode{root, lines})
	}
	return true
}

func harRecording(entry jsonscan.Value, lines *lineCounter) recording {
	request, response := entry.Get("request"), entry.Get("response")
	content := response.Get("content")
	rec := recording{
		contentType: content.Get("mimeType").Str(),
		ifMissing: "keep the Network panel open from before the request until the response ends, then save the HAR with sensitive data " +
			"(a sanitized export leaves the events out), or copy the rows of the EventStream tab",
	}
	rec.Path = pathOf(request.Get("url").Bytes())
	rec.Status, _ = response.Get("status").Int()
	rec.Request = request.Get("postData").Get("text").Bytes()
	rec.Failure = response.Get("_error").Str()
	start, _ := entry.Span()
	rec.Line = lines.lineOf(start)
	for header := range response.Get("headers").Items() {
		if strings.EqualFold(header.Get("name").Str(), "content-type") {
			rec.contentType = header.Get("value").Str()
		}
	}

	messages := entry.Get("_eventSourceMessages")
	body := content.Get("text")
	if body.Empty() {
		rec.body = eventSourceText(messages, lines)
		return rec
	}
	start, _ = body.Span()
	rec.body = passage{text: body.Bytes(), line: lines.lineOf(start)}
	if content.Get("encoding").Is("base64") {
		if decoded, err := base64.StdEncoding.AppendDecode(nil, rec.body.text); err == nil {
			rec.body.text = decoded
		}
	}
	rec.body.marks = eventSourceTimes(rec.body, messages)
	return rec
}

// eventSourceText rebuilds a body from Chrome's list of events.
func eventSourceText(messages jsonscan.Value, lines *lineCounter) passage {
	var body passage
	for message := range messages.Items() {
		data := message.Get("data")
		if data.Empty() {
			continue
		}
		start, _ := data.Span()
		body.marks = append(body.marks, mark{len(body.text), lines.lineOf(start), messageTime(message)})
		if name := message.Get("eventName"); !name.Empty() && !name.Is("message") {
			body.text = fmt.Appendf(body.text, "event: %s\n", name.Bytes())
		}
		body.text = fmt.Appendf(body.text, "data: %s\n\n", data.Bytes())
	}
	return body
}

// eventSourceTimes gives a body's frames the times in Chrome's list, if the two agree in number.
func eventSourceTimes(body passage, messages jsonscan.Value) []mark {
	var marks []mark
	for message := range messages.Items() {
		marks = append(marks, mark{line: body.line, time: messageTime(message)})
	}
	frames := 0
	for at := 0; at < len(body.text) && marks != nil; at = nextLine(body.text, jsonscan.LineEnd(body.text, at)) {
		if hasAt(body.text, at, "data:") {
			if frames < len(marks) {
				marks[frames].offset = at
			}
			frames++
		}
	}
	if frames != len(marks) {
		return nil
	}
	return marks
}

func messageTime(message jsonscan.Value) float64 {
	seconds, _ := message.Get("time").Float()
	return seconds * 1000
}
