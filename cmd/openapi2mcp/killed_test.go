package main

import (
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
)

func TestKilledAtRandomMoments(t *testing.T) {
	install(t)
	workspace(t, nil)
	// Another module path changes nearly every file.
	const (
		first  = "generate before.yaml --module example.com/a --out out"
		second = "generate after.yaml --module example.com/b --out out"
	)
	command(t, 0, first)
	write(t, "out/mine.go", extension)
	want := snapshot(t, "out")

	_, ended := startWriting(t, second)
	began := time.Now()
	<-ended
	writingTime := time.Since(began)
	finished := snapshot(t, "out")
	command(t, 0, first)

	// A kill may come too late. Only those that leave a part of the work undone are counted.
	const wantInterrupted, mostKills = 12, 40
	random := rand.New(rand.NewPCG(1, 2))
	interrupted := 0
	for kills := 0; interrupted < wantInterrupted && kills < mostKills; kills++ {
		process, ended := startWriting(t, second)
		time.Sleep(time.Duration(random.Float64() * float64(writingTime)))
		_ = process.Kill() // it may have finished
		<-ended
		if !maps.Equal(snapshot(t, "out"), finished) {
			interrupted++
		}
		command(t, 0, first)
		if got := snapshot(t, "out"); !maps.Equal(want, got) {
			t.Fatal(cmp.Diff(want, got))
		}
	}
	t.Logf("%d runs were interrupted", interrupted)
}

// startWriting starts a command line as a process, and returns once that has made an entry in the folder out, or has ended.
func startWriting(t *testing.T, line string) (process *os.Process, ended <-chan struct{}) {
	t.Helper()
	countEntries := func() int {
		entries, err := os.ReadDir("out")
		h.Must(t, err)
		return len(entries)
	}
	entriesBefore := countEntries()
	cmd := exec.CommandContext(t.Context(), "openapi2mcp", strings.Fields(line)...)
	h.Must(t, cmd.Start())
	done := make(chan struct{})
	go func() {
		defer close(done)
		_ = cmd.Wait() // it may be killed
	}()
	for countEntries() == entriesBefore {
		select {
		case <-done:
			return cmd.Process, done
		case <-time.After(time.Millisecond):
		}
	}
	return cmd.Process, done
}
