// Command native times replay.Parse beside the accumulators of the official Go SDKs, on the same bytes.
// It is a module of its own, so that toolreplay does not depend on them.
package main

import (
	"bytes"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/anthropics/anthropic-sdk-go"
	claudestream "github.com/anthropics/anthropic-sdk-go/packages/ssestream"
	"github.com/openai/openai-go/v3"
	openaistream "github.com/openai/openai-go/v3/packages/ssestream"

	"github.com/toolreplay/toolreplay/replay"
)

// A reader returns the length of the first call's input.
type reader func(body []byte) (int, error)

func main() {
	for _, rival := range []struct {
		dialect string
		read    reader
	}{{"anthropic", readClaude}, {"openai-chat", readChat}} {
		body, err := os.ReadFile(filepath.Join(os.Args[1], "provider."+rival.dialect+".small"))
		if err != nil {
			log.Fatal(err)
		}
		ours, length := median(readOurs, body)
		theirs, theirLength := median(rival.read, body)
		if length != theirLength {
			log.Fatalf("%s: the inputs have %d and %d bytes", rival.dialect, length, theirLength)
		}
		fmt.Printf("| %s | %.1f | %.0f | %.0f× |\n", rival.dialect, ours, theirs, theirs/ours)
	}
}

func median(read reader, body []byte) (milliseconds float64, length int) {
	const rounds = 5
	var times []float64
	for range rounds {
		start := time.Now()
		n, err := read(body)
		if err != nil {
			log.Fatal(err)
		}
		times, length = append(times, time.Since(start).Seconds()*1000), n
	}
	slices.Sort(times)
	return times[rounds/2], length
}

func readOurs(body []byte) (int, error) {
	capture, err := replay.Parse(body, replay.Options{})
	if err != nil {
		return 0, err
	}
	return len(capture.Report().Messages[0].Calls[0].Raw), nil
}

func responseOf(body []byte) *http.Response {
	return &http.Response{
		Header: http.Header{"Content-Type": {"text/event-stream"}},
		Body:   io.NopCloser(bytes.NewReader(body)),
	}
}

func readClaude(body []byte) (int, error) {
	stream := claudestream.NewStream[anthropic.MessageStreamEventUnion](claudestream.NewDecoder(responseOf(body)), nil)
	var message anthropic.Message
	for stream.Next() {
		if err := message.Accumulate(stream.Current()); err != nil {
			return 0, err
		}
	}
	return len(message.Content[len(message.Content)-1].Input), stream.Err()
}

func readChat(body []byte) (int, error) {
	stream := openaistream.NewStream[openai.ChatCompletionChunk](openaistream.NewDecoder(responseOf(body)), nil)
	var completion openai.ChatCompletionAccumulator
	for stream.Next() {
		completion.AddChunk(stream.Current())
	}
	return len(completion.Choices[0].Message.ToolCalls[0].Function.Arguments), stream.Err()
}
