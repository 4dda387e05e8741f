package folder

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strconv"

	"github.com/openapi2mcp/openapi2mcp/templates"
)

// staging is ignored by the go command, as it starts with a dot.
const staging = ".openapi2mcp-staging"

// Current reports whether the folder already is the output.
func (p *Plan) Current() bool { return len(p.Write)+len(p.Remove) == 0 }

// Apply writes every new file aside before it replaces any, so that a failure leaves the last output
// whole. If the process is killed midway, the lock lists the files of both outputs, and the next run finishes.
//
// underGoGenerate leaves a tombstone for each Go file that is removed, until the next run: go generate
// lists every package's files before it starts, and fails on one that has gone.
func (p *Plan) Apply(underGoGenerate bool) error {
	if err := os.MkdirAll(p.folder, 0o755); err != nil {
		return cannotWrite(p.folder, err)
	}
	root, err := os.OpenRoot(p.folder)
	if err != nil {
		return cannotWrite(p.folder, err)
	}
	defer root.Close()
	if err = errors.Join(root.RemoveAll(staging), removeTombstones(root)); err == nil && !p.Current() {
		if err = p.stage(root); err == nil {
			err = p.commit(root, underGoGenerate)
		}
		err = errors.Join(err, root.RemoveAll(staging))
	}
	return cannotWrite(p.folder, err)
}

func cannotWrite(folder string, err error) error {
	if err == nil {
		return nil
	}
	if pathError := new(fs.PathError); errors.As(err, &pathError) {
		err = pathError.Err
	}
	return fmt.Errorf("cannot write to %s: %w", folder, err)
}

func staged(i int) string { return staging + "/" + strconv.Itoa(i) }

func (p *Plan) stage(root *os.Root) error {
	if err := root.Mkdir(staging, 0o755); err != nil {
		return err
	}
	for i, name := range p.Write {
		if err := errors.Join(root.WriteFile(staged(i), p.contents[name], 0o644), root.MkdirAll(path.Dir(name), 0o755)); err != nil {
			return err
		}
	}
	return root.WriteFile(staged(-1), p.interim.bytes(), 0o644)
}

func (p *Plan) commit(root *os.Root, underGoGenerate bool) error {
	if p.contents[LockName] != nil {
		if err := root.Rename(staged(-1), LockName); err != nil {
			return err
		}
	}
	for _, name := range p.Remove {
		err := remove(root, name)
		if err == nil && underGoGenerate && path.Ext(name) == ".go" {
			err = errors.Join(root.MkdirAll(path.Dir(name), 0o755), root.WriteFile(name, []byte(tombstone), 0o644))
		}
		if err != nil {
			return err
		}
	}
	for i, name := range p.Write { // the lock is last
		if err := root.Rename(staged(i), name); err != nil {
			return err
		}
	}
	return nil
}

// remove removes a file, and the folders that this leaves empty.
func remove(root *os.Root, name string) error {
	err := root.Remove(name)
	for folder := path.Dir(name); folder != "." && root.Remove(folder) == nil; {
		folder = path.Dir(folder)
	}
	return err
}

const tombstone = "// " + templates.Marker + "\n\n//go:build ignore\n\n// This file is no longer needed. Delete it, or the next run will.\npackage gone\n"

func removeTombstones(root *os.Root) (err error) {
	for _, pattern := range []string{"*.go", "internal/*/*.go", "internal/*/*/*.go", "internal/*/*/*/*.go"} {
		names, _ := fs.Glob(root.FS(), pattern) // the patterns are well formed
		for _, name := range names {
			if info, statErr := root.Stat(name); statErr != nil || info.Size() != int64(len(tombstone)) {
				continue
			}
			if content, _ := root.ReadFile(name); string(content) == tombstone {
				err = errors.Join(err, remove(root, name))
			}
		}
	}
	return err
}
