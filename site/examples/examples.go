// Package examples holds the constructed captures of the page's menu.
package examples

import "embed"

//go:embed *.sse *.log *.har
var files embed.FS

// Example is one entry of the menu.
type Example struct {
	Title, File string
	Finding     string // the finding that it shows; "" for a healthy stream
}

// All is the menu. The first few are also offered on the empty page.
var All = []Example{
	{"Healthy: one call in two fragments", "two-fragments.sse", ""},
	{"Cut by the output limit", "output-limit.sse", "truncated"},
	{"A gateway sends the input twice", "input-resent.sse", "input-resent"},
	{"A session: the client breaks a call", "session.har", "echo-changed"},
	{"Healthy: parallel calls", "parallel-calls.sse", ""},
	{"Chat: finish reason “length”", "chat-length.sse", "truncated"},
	{"Lost connection", "lost-connection.sse", "input-cut-off"},
	{"The call arrives as text", "call-in-text.sse", "call-in-text"},
	{"No arguments arrive", "input-empty.sse", "input-empty"},
	{"Calls, but a plain stop reason", "stop-reason-mismatch.sse", "stop-reason-mismatch"},
	{"Two calls share an index", "index-shared.sse", "index-shared"},
	{"Two inputs in one call", "inputs-merged.sse", "inputs-merged"},
	{"Later deltas blank the id", "identity-blanked.sse", "identity-blanked"},
	{"A raw newline in a string", "input-syntax.sse", "input-syntax"},
	{"A log with a stall", "stall.log", "stall"},
}

// Featured is how many are on the empty page.
const Featured = 4

// Text returns the capture.
func (e Example) Text() string {
	text, _ := files.ReadFile(e.File) // a test reads every one
	return string(text)
}
