package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func folderOf(t *testing.T, files map[string]string) string {
	folder := t.TempDir()
	for name, text := range files {
		if fixture, isFixture := strings.CutPrefix(text, "@"); isFixture {
			data, err := os.ReadFile(cases + fixture)
			if err != nil {
				t.Fatal(err)
			}
			text = string(data)
		}
		path := filepath.Join(folder, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil || os.WriteFile(path, []byte(text), 0o600) != nil {
			t.Fatal(path, err)
		}
	}
	return folder
}

func TestAFolderGivesALineEachAndTotals(t *testing.T) {
	folder := folderOf(t, map[string]string{
		"a.sse": "@basics/chat-complete.sse", "deep/b.sse": "@basics/connection-lost.sse", "deep/c.sse": "@faults/index-shared.sse",
		"package.json": `{"name":"x"}`, "notes.md": "hello", ".git/d.sse": "@faults/input-resent.sse",
	})
	for line, want := range map[string]struct {
		status status
		text   string
	}{
		"DIR":                                   {faulty, "5 files: 2 with no report, 1 incomplete, 1 ok, 1 review\n\nFiles by finding\n"},
		"--fail-on broken DIR":                  {sound, "package.json: no capture"},
		"--fail-on review DIR/deep/c.sse":       {faulty, "Review"},
		"DIR/a.sse DIR/deep/c.sse":              {sound, "Messages by model\n        1  example: 1 ok\n        1  gpt-example-1: 1 review"},
		"DIR/a.sse DIR/notes.md":                {noReport, "notes.md: no report: no stream events"},
		"DIR/gone DIR/deep/b.sse":               {faulty, "gone: no report"},
		"--fail-on ok DIR":                      {noReport, "review, incomplete or broken"},
		"--schema DIR/notes.md DIR":             {noReport, "the schema is not JSON"},
		"--version":                             {sound, "toolreplay 0."},
		"record --upstream https://k:s@a.test":  {noReport, "no password"},
		"serve DIR/a.sse --env URL":             {noReport, "needs a command"},
		"serve DIR/a.sse --env URL -- DIR/gone": {noReport, "gone"},
	} {
		var out strings.Builder
		got := run(console{out: &out, errOut: &out}, strings.Fields(strings.ReplaceAll(line, "DIR", folder)))
		if got != want.status || !strings.Contains(out.String(), want.text) || strings.Contains(out.String(), "\x1b") {
			t.Errorf("%s: exit %d\n%s", line, got, &out)
		}
	}
}

func TestAFolderFailsIfARecordingIsDamagedOrNoneIsThere(t *testing.T) {
	for _, files := range []map[string]string{
		{"a.sse": "@basics/chat-complete.sse", "cut.har": `{"log":{"entries":[{"request":`}, {"notes.md": "hello"}, {},
	} {
		var out strings.Builder
		if got := run(console{out: &out, errOut: &out}, []string{folderOf(t, files)}); got != noReport {
			t.Errorf("exit %d\n%s", got, &out)
		}
	}
}

func TestABatchAsJSONHasALineForEachFileInOrder(t *testing.T) {
	var out strings.Builder
	run(console{out: &out}, []string{"--json", folderOf(t, map[string]string{"a": "@basics/chat-complete.sse", "b": ""})})
	var got []string
	for line := range strings.Lines(out.String()) {
		var report struct {
			File, Verdict string
			Error         struct{ Code string }
		}
		if err := json.Unmarshal([]byte(line), &report); err != nil {
			t.Fatal(err)
		}
		got = append(got, filepath.Base(report.File)+" "+report.Verdict+report.Error.Code)
	}
	if strings.Join(got, ", ") != "a ok, b empty" {
		t.Error(got)
	}
}

func TestAHealthySessionsReportIsShortAndTakesColour(t *testing.T) {
	one, _ := os.ReadFile(cases + "basics/two-fragments.sse")
	var out strings.Builder
	run(console{in: strings.NewReader(strings.Repeat(string(one), 50)), out: &out, colours: true}, nil)
	if text := out.String(); strings.Count(text, "\n") > 8 || !strings.HasPrefix(text, "\x1b[1;32mOK\x1b[0m: the 50 messages") {
		t.Error(text)
	}
}
