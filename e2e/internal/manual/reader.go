//go:build e2e

package manual

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/openapi2mcp/openapi2mcp/e2e/internal/process"
)

// Reader follows pages in a shell. Its folder and its exported variables last from one block to the next.
type Reader struct {
	// Repository is the folder of the clone.
	Repository string
	Folder     string
	Env        []string
	// Replacer puts the test's own addresses and paths in place of those that the manual shows.
	Replacer *strings.Replacer
	// LoginURL starts each address that the reader opens when a command prints it, as a person would in a browser.
	LoginURL string

	output string // of the last commands
}

// Follow does what each block of a page says, and ends the test at the first commands that go wrong.
func (r *Reader) Follow(t *testing.T, page Page) {
	t.Helper()
	goFolders := map[string]bool{}
	for _, block := range page.Blocks {
		if err := r.follow(t, block); err != nil {
			t.Errorf("%s:%d: %v", page.Path, block.Line, err)
			if block.Language == "sh" {
				t.FailNow()
			}
		}
		if block.Language == "go" {
			goFolders[filepath.Dir(filepath.Join(r.Folder, block.Path))] = true
		}
	}
	// No command of the page may have built a file. Listing with -export compiles a package, and does not link it.
	for folder := range goFolders {
		compile := process.New(t, "go", "list", "-C", folder, "-export")
		compile.Env = r.Env
		compile.Run(t)
	}
}

func (r *Reader) follow(t *testing.T, block Block) error {
	text := r.Replacer.Replace(block.Text)
	switch {
	case block.Mark == "file":
		path := filepath.Join(r.Folder, block.Path)
		return errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644))
	case block.Language == "go":
		return errors.New("a Go block must name its file, so that it is compiled")
	case block.Language == "sh" && block.Mark == "":
		return r.run(t, text)
	case block.Mark == "fails":
		if r.run(t, text) == nil {
			return fmt.Errorf("the commands should fail, but succeeded:\n%s", r.output)
		}
		return nil
	case block.Mark == "output":
		return compare(text, withoutLogs(r.output))
	case block.Mark == "printed":
		for line := range strings.Lines(r.output) {
			if compare(text, line) == nil {
				return r.run(t, line)
			}
		}
		return fmt.Errorf("no such command was printed:\n%s", r.output)
	case block.Mark == "element":
		return findElement(text, withoutLogs(r.output))
	case block.Mark == "from":
		source, err := os.ReadFile(filepath.Join(r.Repository, block.Path))
		if err != nil {
			return err
		}
		return compare("…"+block.Text+"…", string(source))
	case block.Mark == "" || block.Mark == "norun":
		return nil
	}
	return fmt.Errorf("the mark %q is unknown", block.Mark)
}

// run runs commands until one fails. What they start in the background runs until the test ends.
func (r *Reader) run(t *testing.T, commands string) error {
	scratch := t.TempDir()
	environment := filepath.Join(scratch, "environment")
	// A pipe would keep the shell from ending for as long as a background command has it open.
	log, err := os.Create(filepath.Join(scratch, "log"))
	if err != nil {
		return err
	}
	defer log.Close()

	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Minute) // only to keep a broken run from hanging
	defer cancel()
	keepEnvironment := fmt.Sprintf(`trap 'env -0 >"%s"' EXIT; `, environment)
	shell := exec.CommandContext(ctx, "bash", "-e", "-o", "pipefail", "-c", keepEnvironment+commands)
	shell.Dir = r.Folder
	shell.Env = r.Env
	shell.Stdout = log
	shell.Stderr = log
	shell.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := shell.Start(); err != nil {
		return err
	}
	t.Cleanup(func() {
		if startsServer(commands) {
			_ = syscall.Kill(-shell.Process.Pid, syscall.SIGKILL) // its servers may have ended already
		}
	})
	failure := r.wait(t, shell, log.Name())
	if failure == nil {
		awaitServers(t, commands)
	}
	r.output = readFile(t, log.Name())
	r.setEnvironment(readFile(t, environment))
	if failure != nil {
		return fmt.Errorf("%w:\n%s", failure, r.output)
	}
	return nil
}

// wait waits for the shell to end. Meanwhile it opens the address of a login, if one is printed.
func (r *Reader) wait(t *testing.T, shell *exec.Cmd, log string) error {
	ended := make(chan error)
	go func() { ended <- shell.Wait() }()
	loginAddress := regexp.MustCompile(`(` + regexp.QuoteMeta(r.LoginURL) + `\S+)\n`)
	isOpened := false
	for {
		select {
		case err := <-ended:
			return err
		case <-time.After(50 * time.Millisecond):
		}
		if match := loginAddress.FindStringSubmatch(readFile(t, log)); match != nil && !isOpened {
			isOpened = true
			if page, err := http.Get(match[1]); err != nil {
				t.Error(err)
			} else {
				page.Body.Close()
			}
		}
	}
}

func (r *Reader) setEnvironment(listed string) {
	r.Env = strings.Split(strings.TrimSuffix(listed, "\x00"), "\x00")
	for _, variable := range r.Env {
		if folder, found := strings.CutPrefix(variable, "PWD="); found {
			r.Folder = folder
		}
	}
}

// startsServer reports whether a command ends in &, with or without a comment after it.
func startsServer(commands string) bool {
	return regexp.MustCompile(`(?m) &( +#.*)?$`).MatchString(commands)
}

// awaitServers waits until each background command listens. Its address is the first that it, or its comment, has.
func awaitServers(t *testing.T, commands string) {
	for command := range strings.Lines(strings.ReplaceAll(commands, "\\\n", "")) {
		if !startsServer(command) {
			continue
		}
		address := regexp.MustCompile(`127\.0\.0\.1:\d+`).FindString(command)
		process.Await(t, command+" to listen", func() bool {
			connection, err := new(net.Dialer).DialContext(t.Context(), "tcp", address)
			return err == nil && connection.Close() == nil
		})
	}
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}
