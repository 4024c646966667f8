package main

import (
	"bytes"
	"fmt"
	"html"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
)

const manualPage = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; style-src 'self'; img-src data:; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>%s · toolreplay</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="../style.css">
<main class="manual">
<nav><a href="../index.html">toolreplay</a> · <a href="index.html">Manual</a></nav>
%s</main>
</html>
`

var linkToDoc = regexp.MustCompile(`(href="[a-z]+)\.md`)

// addManual renders docs/ as pages, so that the links work offline too.
func (f files) addManual() error {
	markdown := goldmark.New(goldmark.WithExtensions(extension.Table),
		goldmark.WithParserOptions(parser.WithAutoHeadingID()))
	paths, _ := filepath.Glob("docs/*.md") // the pattern is valid
	for _, path := range paths {
		source, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		var body bytes.Buffer
		if err := markdown.Convert(source, &body); err != nil {
			return err
		}
		title, _, _ := strings.Cut(strings.TrimPrefix(string(source), "# "), "\n")
		f["docs/"+strings.TrimSuffix(filepath.Base(path), ".md")+".html"] =
			fmt.Appendf(nil, manualPage, html.EscapeString(title),
				linkToDoc.ReplaceAll(body.Bytes(), []byte("$1.html")))
	}
	return nil
}
