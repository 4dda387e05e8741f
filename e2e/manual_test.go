//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/openapi2mcp/openapi2mcp/e2e/internal/manual"
	"github.com/openapi2mcp/openapi2mcp/e2e/internal/process"
)

// testManual follows each page of the manual in a folder of its own. Package manual says how a page marks its blocks.
func testManual(t *testing.T) {
	pages := readManual(t)
	t.Run("links", func(t *testing.T) { testLinks(t, pages) })
	t.Run("few commands are skipped", func(t *testing.T) { testFewCommandsAreSkipped(t, pages) })

	services := startManualServices(t)
	install, gettingStarted := manual.Read(t, "../docs/getting-started.md").Split("install")
	startExample, _ := gettingStarted.Split("start-the-example-api")
	installer := newInstaller(t, services)
	installer.Follow(t, install)

	for _, page := range pages {
		name := filepath.Base(page.Path)
		// The commands of these two pages are the project's own benchmarks and tests.
		if name == "figures.md" || name == "architecture.md" {
			continue
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			reader := *installer
			reader.Folder = t.TempDir()
			reader.Env = append(slices.Clone(installer.Env), "XDG_CONFIG_HOME="+t.TempDir())
			replacements := loopbackReplacements(t, services)
			switch name {
			case "README.md":
				// Its commands run in the clone, which a test must not write to.
				replacements = append(replacements, "--out out ", "--out "+reader.Folder+" ", "out/", reader.Folder+"/")
				reader.Folder = reader.Repository
			case "getting-started.md":
				page = gettingStarted
			}
			reader.Replacer = strings.NewReplacer(replacements...)
			if slices.ContainsFunc(page.Links, isLinkToExample) {
				reader.Follow(t, startExample)
			}
			reader.Follow(t, page)
		})
	}
}

func isLinkToExample(link string) bool {
	return strings.HasSuffix(link, "getting-started.md#start-the-example-api")
}

func readManual(t *testing.T) (pages []manual.Page) {
	for _, pattern := range []string{"../README.md", "../docs/*.md", "../docs/recipes/*.md"} {
		paths, _ := filepath.Glob(pattern) // the pattern is sound
		if len(paths) == 0 {
			t.Fatalf("no page matches %s", pattern)
		}
		for _, path := range paths {
			pages = append(pages, manual.Read(t, path))
		}
	}
	return pages
}

// newInstaller returns a reader in the clone, whose go install writes to a temporary folder.
func newInstaller(t *testing.T, services string) *manual.Reader {
	repository, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	env := append(os.Environ(), "GOPATH="+t.TempDir(), "GOBIN=")
	// These two would otherwise move with GOPATH and XDG_CONFIG_HOME.
	for _, name := range []string{"GOMODCACHE", "GOENV"} {
		value, _ := process.New(t, "go", "env", name).Run(t)
		env = append(env, name+"="+strings.TrimSpace(value))
	}
	return &manual.Reader{
		Repository: repository,
		Folder:     repository,
		Env:        env,
		Replacer:   strings.NewReplacer(),
		LoginURL:   services + "/authorize",
	}
}

// loopbackReplacements returns pairs of an address in the manual, and the address on loopback that a page gets for it.
func loopbackReplacements(t *testing.T, services string) (pairs []string) {
	for port := 8080; port <= 8084; port++ {
		pairs = append(pairs, fmt.Sprint("127.0.0.1:", port), process.FreeAddress(t))
	}
	for _, host := range []string{"api.example.com", "login.example.com", "git.example.com", "raw.githubusercontent.com"} {
		pairs = append(pairs, "https://"+host, services)
	}
	return pairs
}

func testLinks(t *testing.T, pages []manual.Page) {
	for _, page := range append(slices.Clone(pages), manual.Read(t, "../CHANGELOG.md")) {
		for _, link := range page.Links {
			if strings.HasPrefix(link, "https://") {
				continue
			}
			file, anchor, _ := strings.Cut(link, "#")
			target := page.Path
			if file != "" {
				target = filepath.Join(filepath.Dir(page.Path), file)
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s links to %s: %v", page.Path, link, err)
			} else if anchor != "" && !slices.Contains(manual.Read(t, target).Anchors, anchor) {
				t.Errorf("%s links to %s, and there is no such heading", page.Path, link)
			}
		}
	}
}

// The skipped blocks run these tests, reach Microsoft Entra, need Python with FastAPI, and build buf.
func testFewCommandsAreSkipped(t *testing.T, pages []manual.Page) {
	const mostSkipped = 4
	var skipped []string
	for _, page := range pages {
		for _, block := range page.Blocks {
			if block.Mark == "norun" {
				skipped = append(skipped, fmt.Sprint(page.Path, ":", block.Line))
			}
		}
	}
	if len(skipped) > mostSkipped {
		t.Errorf("these blocks are marked norun, and at most %d may be: %v", mostSkipped, skipped)
	}
}
