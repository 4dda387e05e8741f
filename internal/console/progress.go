// Package console writes what the generator says to a person.
package console

import (
	"fmt"
	"io"
	"os"
	"sync/atomic"
	"time"

	"golang.org/x/term"
)

// IsTerminal reports whether what is written to out appears on a person's screen.
func IsTerminal(out io.Writer) bool {
	file, ok := out.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// ShowProgress keeps a line on out, if it is a terminal, with the current stage of work that takes long.
// Call begin at the start of each stage, and stop once, before writing anything else to out.
func ShowProgress(out io.Writer) (begin func(stage string), stop func()) {
	if !IsTerminal(out) {
		return func(string) {}, func() {}
	}
	const clearLine = "\r\x1b[K"
	var current atomic.Pointer[string]
	began := time.Now()
	done := make(chan struct{})
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		for erase := ""; ; erase = clearLine {
			select {
			case <-done:
				fmt.Fprint(out, erase)
				return
			case <-time.After(500 * time.Millisecond):
				if stage := current.Load(); stage != nil {
					fmt.Fprintf(out, "%s%s… %.0fs", clearLine, *stage, time.Since(began).Seconds())
				}
			}
		}
	}()
	return func(stage string) { current.Store(&stage) }, func() {
		close(done)
		<-stopped
	}
}
