package main

import (
	"os"
	"strconv"
	"strings"
	"testing"
)

func TestEachPairExitsAsItShould(t *testing.T) {
	table, err := os.ReadFile("../../testdata/pairs/pairs.tsv")
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range strings.Split(strings.TrimSpace(string(table)), "\n")[1:] {
		cells := strings.Split(row, "\t")
		path := "../../testdata/pairs/" + cells[0]
		var out strings.Builder
		if got := run(console{out: &out, errOut: &out}, []string{"compare", path + ".a.sse", path + ".b.sse"}); strconv.Itoa(int(got)) != cells[1] {
			t.Errorf("%s: exit %d\n%s", row, got, &out)
		}
	}
}
