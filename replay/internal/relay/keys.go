package relay

import (
	"bytes"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/toolreplay/toolreplay/replay/internal/jsonscan"
)

// harmlessHeaders are the only ones that are kept.
var harmlessHeaders = strings.Fields(`accept accept-encoding content-type content-encoding user-agent date
	anthropic-version anthropic-beta openai-beta request-id x-request-id x-amzn-requestid x-amzn-errortype
	retry-after retry-after-ms x-should-retry x-vercel-ai-ui-message-stream x-vercel-ai-data-stream`)

var namesKey = regexp.MustCompile(`(?i)auth|key|token|secret|cookie|password|credential`)

// removeKeys drops the headers that may hold one, and blanks each key wherever else it stands.
func (e *Exchange) removeKeys(query url.Values) {
	// A short key is a placeholder such as "ollama", and may be a word of the model's.
	const shortestKey, shortestInError = 12, 6
	keys := slices.Concat(keysInHeaders(e.RequestHeader), keysInSettings(e.Request))
	for _, values := range query {
		keys = append(keys, values...)
	}
	for _, header := range []http.Header{e.RequestHeader, e.ResponseHeader} {
		maps.DeleteFunc(header, func(name string, _ []string) bool {
			return !slices.Contains(harmlessHeaders, strings.ToLower(name))
		})
	}
	for _, key := range keys {
		if len(key) >= shortestKey {
			e.Request = blanked(e.Request, key)
			e.blankInLabels(key)
		}
		if len(key) >= shortestKey || len(key) >= shortestInError && e.Status >= http.StatusBadRequest {
			e.Response = blanked(e.Response, key)
		}
	}
}

func (e *Exchange) blankInLabels(key string) {
	blank := func(text string) string { return string(blanked([]byte(text), key)) }
	e.Path, e.Failure = blank(e.Path), blank(e.Failure)
	for _, header := range []http.Header{e.RequestHeader, e.ResponseHeader} {
		for _, values := range header {
			for i := range values {
				values[i] = blank(values[i])
			}
		}
	}
}

// blanked keeps the length, so that the reads still fit.
func blanked(text []byte, key string) []byte {
	if !bytes.Contains(text, []byte(key)) {
		return text
	}
	return bytes.ReplaceAll(text, []byte(key), bytes.Repeat([]byte("x"), len(key)))
}

func keysInHeaders(header http.Header) (keys []string) {
	for name, values := range header {
		if namesKey.MatchString(name) {
			for _, value := range values {
				keys = append(keys, withoutScheme(value))
			}
		}
	}
	return keys
}

func withoutScheme(value string) string { return value[strings.LastIndexByte(value, ' ')+1:] }

// keysInSettings finds a gateway's api_key, and the tokens for remote MCP servers.
func keysInSettings(body []byte) (keys []string) {
	request := jsonscan.Parse(body)
	holders := []jsonscan.Value{request}
	for _, list := range []string{"tools", "mcp_servers"} {
		for item := range request.Get(list).Items() {
			holders = append(holders, item, item.Get("headers"))
		}
	}
	for _, holder := range append(holders, request.Get("extra_headers")) {
		for name, value := range holder.Members() {
			if value.Kind() == jsonscan.String && namesKey.Match(name.Bytes()) {
				written := value.Raw()
				keys = append(keys, withoutScheme(string(written[1:len(written)-1])))
			}
		}
	}
	return keys
}
