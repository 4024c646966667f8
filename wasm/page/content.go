//go:build js && wasm

package page

import (
	"fmt"
	"syscall/js"

	"github.com/toolreplay/toolreplay/replay/view"
)

// maxBoxText is the most characters that go into a text box, which blocks on long text.
const maxBoxText = 100_000

const longPaste = "Pasted text: too long to show here."

// content is text or a file. It stays in JavaScript; only the worker reads it.
type content struct {
	value      js.Value // a string or a File
	held       bool     // it is kept outside the box
	note       string   // what to say of it beneath the box
	example    bool
	fromScript bool   // only the engine has it
	link       string // the fragment of the address that it came from
	typed      bool   // its latest change was made in the box
}

func textContent(text js.Value) content {
	if lengthOf(text) > maxBoxText {
		return content{value: text, held: true, note: longPaste}
	}
	return content{value: text}
}

// filesContent takes the first of some files.
func filesContent(files js.Value) content {
	file := files.Index(0)
	note := fmt.Sprintf("File %s, %s.", view.Name(file.Get("name").String()), size(file.Get("size").Int()))
	if count := files.Length(); count > 1 {
		note += fmt.Sprintf(" Of the %d files, only this one is read. Compare takes a second capture, "+
			"and Schema a tool list.", count)
	}
	return content{value: file, held: true, note: note}
}

// earlyContent is what boot.js has kept: a string, or a list of files.
func earlyContent(value js.Value) content {
	if value.Type() == js.TypeString {
		return textContent(value)
	}
	return filesContent(value)
}

func size(bytes int) string {
	if bytes < 1e3 {
		return view.Count(bytes, "byte")
	}
	if bytes < 1e6 {
		return fmt.Sprintf("%.1f KB", float64(bytes)/1e3)
	}
	return fmt.Sprintf("%.1f MB", float64(bytes)/1e6)
}

func (c content) empty() bool { return !c.held && lengthOf(c.value) == 0 }

// isUsers reports content that the user gave, and that the page can put back.
func (c content) isUsers() bool { return !c.example && !c.empty() && !c.fromScript }

func (c content) isLongText() bool { return c.held && c.value.Type() == js.TypeString }
