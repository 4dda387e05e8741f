//go:build unix

package cli

import (
	"io"
	"os"
	"testing"

	"golang.org/x/sys/unix"

	h "github.com/openapi2mcp/openapi2mcp/internal/harness"
)

func TestAPolledFileKeepsItsMode(t *testing.T) {
	for name, open := range map[string]func() ([2]int, error){
		"pipe": func() (ends [2]int, err error) {
			err = unix.Pipe(ends[:])
			return ends, err
		},
		"socket": func() ([2]int, error) { return unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM, 0) },
	} {
		t.Run(name, func(t *testing.T) {
			ends, err := open()
			h.Must(t, err)
			file := os.NewFile(uintptr(ends[0]), "in")
			defer file.Close()
			reader := polled(file)
			flags, err := unix.FcntlInt(uintptr(ends[0]), unix.F_GETFL, 0)
			if err != nil || flags&unix.O_NONBLOCK != 0 {
				t.Errorf("the flags are %#x, %v", flags, err)
			}

			// Closing would wait for a read that blocks.
			closed := polled(file)
			go closed.Close()
			if _, err := closed.Read(make([]byte, 1)); err == nil {
				t.Error("a read outlasted Close")
			}

			const size = 1 << 20
			go func() {
				client := os.NewFile(uintptr(ends[1]), "out")
				defer client.Close()
				_, _ = client.Write(make([]byte, size))
			}()
			if all, err := io.ReadAll(reader); err != nil || len(all) != size {
				t.Errorf("read %d bytes, %v", len(all), err)
			}
			h.Must(t, reader.Close())
		})
	}
}

func TestADeviceIsNotPolled(t *testing.T) {
	file, err := os.Open(os.DevNull)
	h.Must(t, err)
	defer file.Close()
	if polled(file) != nil {
		t.Error("it is polled")
	}
}
