//go:build e2e

// Package browser drives Chromium on a local file, with the keys and clicks of a person.
package browser

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/openapi2mcp/openapi2mcp/e2e/internal/process"
)

type action = chromedp.Action[chromedp.Void]

// Page is an open file. A method that cannot do its step ends the test.
type Page struct {
	t         *testing.T
	run       func(...action) error
	downloads string

	mutex  sync.Mutex
	faults []string
}

// Open shows a file in a new browser. The test fails if the page throws, breaks its policy, opens an alert or makes a request.
func Open(t *testing.T, file string) *Page {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(process.New(t, "chromium").Path),
		chromedp.WindowSize(1440, 900),
		chromedp.StartTimeout(process.HangLimit),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND"))
	limited, stopClock := context.WithTimeout(context.WithoutCancel(t.Context()), process.HangLimit)
	allocator, stopBrowser := chromedp.NewExecAllocator(limited, options...)
	tab, closeTab := chromedp.NewContext(allocator)
	p := &Page{t: t, downloads: t.TempDir(), run: func(actions ...action) error { return chromedp.Do(tab, actions...) }}
	t.Cleanup(func() {
		closeTab()
		stopBrowser()
		stopClock()
		p.mutex.Lock()
		defer p.mutex.Unlock()
		for _, fault := range p.faults {
			t.Error(fault)
		}
	})
	if err := chromedp.Listen(tab, p.noteFault); err != nil {
		t.Fatalf("starting Chromium: %v", err)
	}
	saving := cdpbrowser.SetDownloadBehaviorParams{Behavior: cdpbrowser.SetDownloadBehaviorBehaviorAllow, DownloadPath: p.downloads}
	p.do("opening "+file, command(cdpbrowser.SetDownloadBehavior, saving), chromedp.Navigate("file://"+file))
	return p
}

func (p *Page) noteFault(event any) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	switch event := event.(type) {
	case *runtime.EventExceptionThrown:
		p.faults = append(p.faults, "the page threw: "+event.ExceptionDetails.Exception.Description)
	case *page.EventJavascriptDialogOpening:
		p.faults = append(p.faults, "the page opened an alert: "+event.Message)
	case *log.EventEntryAdded:
		if event.Entry.Level == log.EntryLevelError {
			p.faults = append(p.faults, "the browser logged: "+event.Entry.Text)
		}
	case *network.EventRequestWillBeSent:
		if event.Type != network.ResourceTypeDocument && !strings.HasPrefix(event.Request.URL, "data:") {
			p.faults = append(p.faults, "the page asked for "+event.Request.URL)
		}
	}
}

// command returns the action that sends a command of the DevTools protocol.
func command[Params any](name cdp.Command[Params, cdp.Empty], params Params) action {
	return chromedp.Func(func(ctx context.Context, tab *chromedp.Target) error {
		_, err := cdp.Call(ctx, tab, name, params)
		return err
	})
}

func (p *Page) do(step string, actions ...action) {
	p.t.Helper()
	if err := p.run(actions...); err != nil {
		p.t.Fatalf("%s: %v", step, err)
	}
}

// Click clicks the first element that a CSS selector matches.
func (p *Page) Click(selector string) {
	p.t.Helper()
	p.do("clicking "+selector, chromedp.Click(chromedp.CSS(selector)))
}

// Press sends keys to the element that has the focus. Package kb names those that are not characters.
func (p *Page) Press(keys string) {
	p.t.Helper()
	p.do("pressing "+keys, chromedp.KeyEvent(keys))
}

// Fill replaces the text of a field.
func (p *Page) Fill(selector, text string) {
	p.t.Helper()
	p.do("filling "+selector,
		chromedp.Focus(chromedp.CSS(selector)),
		chromedp.Evaluate[chromedp.Void]("document.activeElement.select()"),
		chromedp.KeyEvent(kb.Backspace),
		command(input.InsertText, input.InsertTextParams{Text: text}))
}

// Choose picks the option of a select element that has a text, with the arrow keys.
// Typed letters would not do, as the browser starts a new word when a key comes late.
func (p *Page) Choose(selector, option string) {
	p.t.Helper()
	index := slices.Index(p.Texts(selector+" option"), option)
	if index < 0 {
		p.t.Fatalf("%s has no option %q", selector, option)
	}
	p.do("choosing "+option, chromedp.Focus(chromedp.CSS(selector)), chromedp.KeyEvent(kb.Home+strings.Repeat(kb.ArrowDown, index)))
}

// Texts returns the text of each element that a CSS selector matches.
func (p *Page) Texts(selector string) (texts []string) {
	p.t.Helper()
	read := chromedp.Evaluate[[]string]("[...document.querySelectorAll(`" + selector + "`)].map(e => e.textContent)")
	p.do("reading "+selector, chromedp.Func(func(ctx context.Context, tab *chromedp.Target) (err error) {
		texts, err = read(ctx, tab)
		return err
	}))
	return texts
}

// Text returns the text of all the elements that a CSS selector matches, with a space between them.
func (p *Page) Text(selector string) string {
	p.t.Helper()
	return strings.Join(p.Texts(selector), " ")
}

// Downloaded waits for a download with a name, and returns its path.
func (p *Page) Downloaded(name string) string {
	p.t.Helper()
	path := filepath.Join(p.downloads, name)
	process.Await(p.t, "the download of "+name, func() bool {
		info, err := os.Stat(path)
		return err == nil && info.Size() > 0
	})
	return path
}
