package replay_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"log"

	"github.com/toolreplay/toolreplay/replay"
)

// A constructed stream, cut by the output limit.
const cutStream = `
data: {"choices":[{"index":0,"delta":{"role":"assistant","tool_calls":[{"index":0,"id":"c1","type":"function","function":{"name":"get_weather","arguments":""}}]}}]}

data: {"choices":[{"index":0,"delta":{"tool_calls":[{"index":0,"function":{"arguments":"{\"city\":"}}]}}]}

data: {"choices":[{"index":0,"delta":{},"finish_reason":"length"}]}
`

func ExampleParse() {
	capture, err := replay.Parse([]byte(cutStream), replay.Options{})
	if err != nil {
		log.Fatal(err)
	}
	report := capture.Report()
	call := report.Messages[0].Calls[0]
	fmt.Println(report.Verdict, *call.Name, call.State, call.Raw)
	for _, finding := range report.Findings {
		fmt.Println(finding.Code, "on line", finding.Line)
	}
	// Output:
	// broken get_weather truncated {"city":
	// truncated on line 6
}

func ExampleParse_schema() {
	schema := `{"type":"object","properties":{"days":{"type":"integer"}}}`
	capture, err := replay.Parse([]byte(`{"days":"3"}`), replay.Options{Schema: []byte(schema)})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(capture.Report().Findings[0].Code)
	// Output: schema-violation
}

func ExampleCapture_Step() {
	capture, err := replay.Parse([]byte(cutStream), replay.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for n := 1; n <= 3; n++ {
		step, _ := capture.Step(0, n)
		fmt.Println(step.Event, step.Calls[0].State, step.Calls[0].Parse)
	}
	// Output:
	// 1 streaming empty
	// 2 partial prefix
	// 3 truncated prefix
}

func ExampleReport() {
	var report replay.Report
	saved := `{"version":1,"verdict":"ok","messages":[{"calls":[{"state":"complete","input":{"id":7309182645501837291}}]}]}`
	if err := json.Unmarshal([]byte(saved), &report); err != nil {
		log.Fatal(err)
	}
	if call := report.Messages[0].Calls[0]; call.State == replay.Complete {
		fmt.Printf("%s\n", call.Input)
	}
	// Output: {"id":7309182645501837291}
}

func ExampleError() {
	_, err := replay.Parse([]byte("  \n"), replay.Options{})
	if refused, ok := errors.AsType[*replay.Error](err); ok {
		fmt.Println(refused.Code)
	}
	// Output: empty
}
