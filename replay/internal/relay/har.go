package relay

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

// object is a part of a HAR 1.2 entry.
type object = map[string]any

const (
	unknownSize = -1
	harEnd      = "\n]}}\n"
)

// HAR makes a file of entries, each on a line of its own, from the second.
func HAR(entries [][]byte) []byte {
	return slices.Concat([]byte(harStart("")+"\n"), bytes.Join(entries, []byte(",\n")), []byte(harEnd))
}

func harStart(version string) string {
	return `{"log":{"version":"1.2","creator":{"name":"toolreplay","version":"` + version + `"},"entries":[`
}

// Entry writes the exchange as a HAR entry, on one line.
func (e *Exchange) Entry() []byte {
	var entry bytes.Buffer
	encoder := json.NewEncoder(&entry)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(object{ // it is only strings and numbers
		"startedDateTime": e.Started.UTC().Format("2006-01-02T15:04:05.000Z"),
		"time":            milliseconds(e.Duration),
		"request":         e.harRequest(),
		"response":        e.harResponse(),
		"cache":           object{},
		"timings": object{"send": 0, "wait": milliseconds(e.Wait),
			"receive": milliseconds(e.Duration - e.Wait)},
	})
	return bytes.TrimSpace(entry.Bytes())
}

func (e *Exchange) harRequest() object {
	request := harMessage(e.RequestHeader, len(e.Request))
	request["method"], request["url"], request["queryString"] = e.Method, e.Origin+e.Path, []object{}
	if len(e.Request) > 0 && utf8.Valid(e.Request) { // a HAR has no form for a binary request
		request["postData"] = object{"mimeType": e.RequestHeader.Get("Content-Type"), "text": string(e.Request)}
	}
	return request
}

func (e *Exchange) harResponse() object {
	content := object{"size": len(e.Response), "mimeType": e.ResponseHeader.Get("Content-Type")}
	if utf8.Valid(e.Response) {
		content["text"] = string(e.Response)
	} else {
		content["text"], content["encoding"] = base64.StdEncoding.EncodeToString(e.Response), "base64"
	}
	reads := make([][2]float64, len(e.Reads))
	for i, read := range e.Reads {
		reads[i] = [2]float64{float64(read.Size), milliseconds(read.After)}
	}
	response := harMessage(e.ResponseHeader, unknownSize)
	response["status"], response["statusText"], response["redirectURL"] = e.Status, http.StatusText(e.Status), ""
	response["content"], response["_reads"] = content, reads
	if e.Failure != "" {
		response["_error"] = e.Failure
	}
	return response
}

func harMessage(header http.Header, bodySize int) object {
	headers := []object{}
	for _, name := range slices.Sorted(maps.Keys(header)) {
		for _, value := range header[name] {
			headers = append(headers, object{"name": strings.ToLower(name), "value": value})
		}
	}
	return object{
		"httpVersion": "HTTP/1.1", "headers": headers, "cookies": []object{},
		"headersSize": unknownSize, "bodySize": bodySize,
	}
}

func milliseconds(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }
