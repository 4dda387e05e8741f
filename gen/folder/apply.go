package folder

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strconv"
)

// staging is ignored by the go command, as it starts with a dot.
const staging = ".openapi2mcp-staging"

// Current reports whether the folder already is the output.
func (p *Plan) Current() bool { return len(p.Write)+len(p.Remove) == 0 }

// Apply writes every new file aside before it replaces any, so that a failure leaves the last output
// whole. If the process is killed midway, the lock lists the files of both outputs, and the next run finishes.
func (p *Plan) Apply() error {
	if err := os.MkdirAll(p.folder, 0o755); err != nil {
		return cannotWrite(p.folder, err)
	}
	root, err := os.OpenRoot(p.folder)
	if err != nil {
		return cannotWrite(p.folder, err)
	}
	defer root.Close()
	if err = root.RemoveAll(staging); err == nil && !p.Current() {
		if err = p.stage(root); err == nil {
			err = p.commit(root)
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

func (p *Plan) commit(root *os.Root) error {
	if p.contents[LockName] != nil {
		if err := root.Rename(staged(-1), LockName); err != nil {
			return err
		}
	}
	for _, name := range p.Remove {
		if err := root.Remove(name); err != nil {
			return err
		}
		for folder := path.Dir(name); folder != "." && root.Remove(folder) == nil; {
			folder = path.Dir(folder) // it was left empty
		}
	}
	for i, name := range p.Write { // the lock is last
		if err := root.Rename(staged(i), name); err != nil {
			return err
		}
	}
	return nil
}
