//go:build js && wasm

package page

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"syscall/js"

	"github.com/toolreplay/toolreplay/replay/view"
	"github.com/toolreplay/toolreplay/wasm/pane"
	"github.com/toolreplay/toolreplay/wasm/tree"
)

// tasks are the four questions after "what broke?": schema, compare, share, export.
type tasks struct {
	schemaBox, otherBox *box
	schema              js.Value // the bytes of a schema that the engine can read
	markdown            string   // the bug report on view
	schemaFor           string   // the example that was on view when it was given
}

func (p *Page) listenToTasks() {
	p.schemaBox, p.otherBox = newSideBox("schema", p.readSchema), newSideBox("other", p.compare)
	on(byID("share-task"), "toggle", func(js.Value) { p.previewSharing() })
	on(byID("share-task"), "change", func(js.Value) { p.previewSharing() })
	fromDisk := js.Global().Get("location").Get("protocol").String() == "file:"
	show("copy-link", !fromDisk)
	show("no-link", fromDisk)
}

func (p *Page) refreshTasks() {
	p.compare()
	p.previewSharing()
}

// usesSchema is false for an example, which the user's schema is not about.
func (p *Page) usesSchema() bool {
	return p.schema.Truthy() && (!p.capture.example || p.schemaFor == p.capture.value.String())
}

func (p *Page) drawChecked(o *view.Overview) {
	switch result := p.roots["schema-calls"]; {
	case p.schema.Truthy() && !p.usesSchema():
		result.Draw(pane.Remark("They are not applied to this example.")...)
	case p.usesSchema() || slices.ContainsFunc(o.Checked, func(c view.Checked) bool { return c.Tested }):
		result.Draw(pane.Checked(o.Checked)...)
	default:
		result.Draw()
	}
}

func (p *Page) schemaBytes() js.Value {
	if !p.usesSchema() {
		return js.Global().Get("Uint8Array").New(0)
	}
	return p.schema
}

// call asks the engine about the loaded capture, and drops a late answer.
func (p *Page) call(then func(js.Value, *problem), args ...any) {
	loads := p.loads
	await(p.host.Call("call", args...), func(value js.Value, failure *problem) {
		if loads == p.loads {
			then(value, failure)
		}
	})
}

func (p *Page) readSchema() {
	apply := func(schema js.Value, result []tree.Node) {
		p.schema, p.schemaFor = schema, ""
		if p.capture.example {
			p.schemaFor = p.capture.value.String()
		}
		p.roots["schema-result"].Draw(result...)
		if p.loaded {
			p.landing = &place{p.view.Message, p.view.Event}
		}
		p.load()
	}
	if p.schemaBox.empty() {
		apply(js.Undefined(), nil)
		return
	}
	await(p.host.Call("bytesOf", p.schemaBox.value), func(bytes js.Value, failure *problem) {
		if failure != nil {
			apply(js.Undefined(), pane.Trouble(failure.text))
			return
		}
		await(p.host.Call("call", "tools", bytes), func(found js.Value, failure *problem) {
			if failure != nil {
				apply(js.Undefined(), pane.Trouble(failure.text))
				return
			}
			apply(bytes, pane.Remark("Read "+found.String()+"."))
		})
	})
}

func (p *Page) compare() {
	result := p.roots["comparison"]
	if p.otherBox.empty() || !p.loaded {
		result.Draw()
		return
	}
	await(p.host.Call("bytesOf", p.otherBox.value), func(bytes js.Value, failure *problem) {
		if failure != nil {
			result.Draw(pane.Trouble(failure.text)...)
			return
		}
		p.call(func(answer js.Value, failure *problem) {
			var comparison view.Comparison
			if failure != nil {
				result.Draw(pane.Trouble(failure.text)...)
			} else if json.Unmarshal([]byte(answer.String()), &comparison) == nil {
				result.Draw(pane.Comparison(comparison)...)
				announce(comparison.Summary)
			}
		}, "compare", bytes)
	})
}

func maskLevel() int {
	return numbers(document.Underlying().Call("querySelector", "[name=mask]:checked").Get("value"))[0]
}

func restoreMasks() {
	if view.MasksLessThanDefault(view.MaskLevel(maskLevel())) {
		document.Underlying().Call("querySelector", "[name=mask]").Set("checked", true)
	}
}

func (p *Page) previewSharing() {
	result := p.roots["sharing"]
	p.markdown = ""
	result.Draw()
	if !p.loaded || !byID("share-task").Underlying().Get("open").Bool() {
		return
	}
	level := maskLevel()
	p.call(func(answer js.Value, failure *problem) {
		var sharing view.Sharing
		if failure != nil {
			result.Draw(pane.Trouble(failure.text)...)
		} else if level == maskLevel() && json.Unmarshal([]byte(answer.String()), &sharing) == nil {
			p.markdown = sharing.Markdown
			result.Draw(pane.Sharing(sharing)...)
		}
	}, "sharing", level, p.view.Message)
}

func (p *Page) doTask(action string, with []int) {
	then := func(use func(js.Value)) func(js.Value, *problem) {
		return func(value js.Value, failure *problem) {
			if failure != nil {
				notify(pane.Sentence(failure.text))
				return
			}
			use(value)
		}
	}
	saveAs := func(name string) func(js.Value, *problem) {
		return then(func(bytes js.Value) { download(bytes, name) })
	}
	message, event := p.view.Message, p.view.Event
	switch action {
	case "pick-schema", "pick-other":
		p.pickFor = map[string]*box{"pick-schema": p.schemaBox, "pick-other": p.otherBox}[action]
		byID("file").Click()
	case "clear-schema", "clear-other":
		map[string]*box{"clear-schema": p.schemaBox,
			"clear-other": p.otherBox}[action].set(content{value: js.ValueOf("")})
	case "copy-raw":
		p.call(then(func(text js.Value) { copyText(text, "the raw text") }), "copy", message, event, with[0], false)
	case "copy-input":
		p.call(then(func(text js.Value) { copyText(text, "the input") }), "copy", message, event, with[0], true)
	case "copy-report":
		if p.markdown != "" {
			copyText(js.ValueOf(p.markdown), "the bug report")
		}
	case "copy-link":
		location := js.Global().Get("location")
		address := location.Get("origin").String() + location.Get("pathname").String()
		copyLink := func(fragment js.Value) { copyText(js.ValueOf(address+"#"+fragment.String()), "the link") }
		p.call(then(copyLink), "link", maskLevel(), message, event)
	case "save-shared":
		p.call(saveAs("toolreplay-shared.txt"), "file", "shared", maskLevel())
	case "save-report":
		p.call(saveAs("toolreplay-report.json"), "file", "report")
	case "save-sse", "save-jsonl":
		format, name, until := strings.TrimPrefix(action, "save-"), "fixture", p.view.Events
		if byID("cut").Underlying().Get("checked").Bool() {
			name, until = fmt.Sprint("fixture-to-event-", event), event
		}
		p.call(saveAs(name+"."+format), "file", format, message, until)
	}
}
