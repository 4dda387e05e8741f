// Package folder brings an output folder up to date, and touches no file in it that is the user's.
package folder

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/templates"
)

// Policy says what happens when a file that we would write holds the user's own work.
type Policy int

// The policies.
const (
	// Refuse fails the run.
	Refuse Policy = iota
	// Keep leaves the user's version in place.
	Keep
	// Overwrite replaces it, as the new content already includes it.
	Overwrite
)

// File is a file of the output.
type File struct {
	Path    string // with slashes
	Content []byte
	Policy  Policy
}

// Plan is the difference between a folder and an output.
type Plan struct {
	// Write and Remove are the paths that differ. Kept are the files that the user has taken over.
	Write, Remove, Kept []string
	// Emptied are the files of Remove that Apply has replaced with placeholders.
	Emptied []string
	// ToolChanges says what is different for a client.
	ToolChanges []string
	// OldNames has the old name of each tool that is renamed, by its new one.
	OldNames map[string]string
	// OldGenerator is the version of the generator that last changed the folder, if that is recorded.
	OldGenerator string

	folder   string
	contents map[string][]byte
	interim  record // lists the files of both outputs, while they are being replaced
}

// Digest returns a short fingerprint of content.
func Digest(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:6])
}

// Compare returns the plan that makes folder hold files, and a record of them and of tools. It changes nothing.
func Compare(folder string, files []File, tools map[string]Signature, stamp Stamp) (*Plan, error) {
	recorded, err := readRecordFile(folder)
	if err != nil {
		return nil, err
	}
	old, err := parseRecord(string(recorded))
	if err != nil {
		return nil, err
	}
	var conflicts []string
	isOutputFolder := recorded != nil || hasGenerateLine(folder)
	if !isOutputFolder {
		if conflicts, err = unrelatedEntries(folder, files); err != nil {
			return nil, err
		}
	}

	renamed := oldNames(old.tools, tools)
	p := &Plan{
		folder:       folder,
		contents:     map[string][]byte{},
		ToolChanges:  toolChanges(old.tools, tools, renamed),
		OldNames:     renamed,
		OldGenerator: old.stamp.Generator,
		interim:      record{stamp: stamp, files: maps.Clone(old.files), tools: old.tools},
	}
	now := record{stamp: stamp, files: map[string][]string{}, tools: tools}
	for _, file := range files {
		existing, err := read(folder, file.Path)
		if err != nil {
			return nil, err
		}
		wanted := withUnixLineEnds(file.Content)
		now.files[file.Path] = nil
		if !isMarked(wanted) && file.Policy != Overwrite {
			now.files[file.Path] = []string{Digest(wanted)}
		}
		p.interim.files[file.Path] = slices.Concat(old.files[file.Path], now.files[file.Path])
		switch {
		case existing != nil && bytes.Equal(existing, wanted):
		case existing == nil || file.Policy == Overwrite || old.isGenerated(file.Path, existing):
			p.addWrite(file.Path, file.Content)
		case file.Policy == Keep && isOutputFolder:
			p.Kept = append(p.Kept, file.Path)
		default:
			conflicts = append(conflicts, file.Path)
		}
	}
	if conflicts != nil {
		const shown = 5
		return nil, fmt.Errorf("%s holds files that openapi2mcp did not write (%s); move them, or choose an empty folder for --out",
			folder, strings.Join(conflicts[:min(len(conflicts), shown)], ", "))
	}
	// Another generator that writes the same files changes nothing, not even the record.
	if p.Write == nil {
		now.stamp.Generator = old.stamp.Generator
	}
	if content := now.bytes(); !bytes.Equal(content, recorded) {
		if now.stamp != stamp {
			now.stamp = stamp
			content = now.bytes()
		}
		p.addWrite(RecordName, content)
	}
	return p, p.findStale(old, now)
}

func (p *Plan) addWrite(path string, content []byte) {
	p.Write = append(p.Write, path)
	p.contents[path] = content
}

func (p *Plan) findStale(old, now record) error {
	for _, path := range slices.Sorted(maps.Keys(old.files)) {
		if _, needed := now.files[path]; needed || !filepath.IsLocal(path) {
			continue
		}
		existing, err := read(p.folder, path)
		if err != nil {
			return err
		}
		if existing != nil && old.isGenerated(path, existing) {
			p.Remove = append(p.Remove, path)
		}
	}
	return nil
}

func checkIsFolder(folder string) error {
	if info, err := os.Stat(folder); err == nil && !info.IsDir() {
		return fmt.Errorf("%s is a file, not a folder", folder)
	}
	return nil
}

// read returns nil for a file that does not exist.
func read(folder, path string) ([]byte, error) {
	content, err := os.ReadFile(filepath.Join(folder, filepath.FromSlash(path)))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return withUnixLineEnds(content), err
}

// withUnixLineEnds is how files are compared, since Git may have given them Windows line ends.
func withUnixLineEnds(content []byte) []byte {
	if !bytes.Contains(content, []byte("\r\n")) {
		return content
	}
	return bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n"))
}

func isMarked(content []byte) bool {
	first, _, _ := bytes.Cut(content, []byte("\n"))
	return bytes.Contains(first, []byte(templates.Marker))
}

// hasGenerateLine reports whether a folder holds a go:generate line for us, and so is meant for the output.
func hasGenerateLine(folder string) bool {
	sources, _ := fs.Glob(os.DirFS(folder), "*.go") // the pattern is well formed
	for _, name := range sources {
		content, _ := read(folder, name)
		for line := range strings.Lines(string(content)) {
			if strings.HasPrefix(line, "//go:generate ") && strings.Contains(line, "openapi2mcp") {
				return true
			}
		}
	}
	return false
}

// unrelatedEntries returns what shows that a folder we have never written to is in use for something else.
func unrelatedEntries(folder string, files []File) (names []string, err error) {
	entries, err := os.ReadDir(folder)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		name := entry.Name()
		ours := slices.ContainsFunc(files, func(f File) bool { return f.Path == name || strings.HasPrefix(f.Path, name+"/") })
		if !ours && !strings.HasPrefix(name, ".") {
			names = append(names, name)
		}
	}
	return names, err
}
