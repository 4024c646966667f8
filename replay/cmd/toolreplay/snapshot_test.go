package main

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the snapshots")

const snapshots = cases + "snapshots/"

// readableReports is all that the command prints for each fixture in a folder.
func readableReports(folder string) string {
	var reports strings.Builder
	expectations, _ := filepath.Glob(cases + folder + "/*.expected.json")
	for _, expectation := range expectations {
		path := strings.TrimSuffix(expectation, ".expected.json")
		line := "--events --clients " + path
		if _, err := os.Stat(path + ".tools.json"); err == nil {
			line += " --schema " + path + ".tools.json"
		}
		status, out, errOut := execute("", line)
		fmt.Fprintf(&reports, "==== %s (exit %d)\n%s%s\n", filepath.Base(path), status, out, errOut)
	}
	return reports.String()
}

func TestEachFixtureGivesItsSnapshot(t *testing.T) {
	expectations, _ := filepath.Glob(cases + "*/*.expected.json")
	folders := map[string]bool{}
	for _, expectation := range expectations {
		folders[filepath.Base(filepath.Dir(expectation))] = true
	}
	for folder := range folders {
		compareWithSnapshot(t, snapshots+folder+".txt", readableReports(folder))
	}
	if files, _ := os.ReadDir(snapshots); len(files) != len(folders) || len(files) == 0 {
		t.Errorf("there are %d snapshots for %d folders of fixtures", len(files), len(folders))
	}
}

func compareWithSnapshot(t *testing.T, path, got string) {
	if *update {
		if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	wantLines := strings.Split(string(want)+"\n(end)", "\n")
	for i, line := range strings.Split(got+"\n(end)", "\n") {
		if line != wantLines[i] {
			t.Errorf("%s:%d differs; if that is meant, run make snapshots\n got %s\nwant %s", path, i+1, line, wantLines[i])
			return
		}
	}
}
