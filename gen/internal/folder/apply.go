package folder

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
)

// staging is ignored by the go command, as it starts with a dot.
const staging = ".openapi2mcp-staging"

// interimRecord is where Plan.interim is staged.
const interimRecord = staging + "/interim"

// Current reports whether the folder already is the output.
func (p *Plan) Current() bool { return len(p.Write)+len(p.Remove) == 0 }

// Apply writes every new file aside before it replaces any, so that a failure leaves the last output
// whole. If the process is killed midway, the record lists the files of both outputs, and the next run finishes.
//
// underGoGenerate leaves a placeholder for each Go file that is removed, until the next run.
func (p *Plan) Apply(underGoGenerate bool) error {
	if err := p.apply(underGoGenerate); err != nil {
		return cannotWrite(p.folder, err)
	}
	return nil
}

func cannotWrite(folder string, err error) error {
	if pathError := new(fs.PathError); errors.As(err, &pathError) {
		err = pathError.Err
	}
	return fmt.Errorf("cannot write to %s: %w", folder, err)
}

func (p *Plan) apply(underGoGenerate bool) error {
	if err := os.MkdirAll(p.folder, 0o755); err != nil {
		return err
	}
	root, err := os.OpenRoot(p.folder)
	if err != nil {
		return err
	}
	defer root.Close()
	if err := errors.Join(root.RemoveAll(staging), removePlaceholders(root)); err != nil || p.Current() {
		return err
	}
	if err = p.stage(root); err == nil {
		err = p.commit(root, underGoGenerate)
	}
	return errors.Join(err, root.RemoveAll(staging))
}

func staged(i int) string { return staging + "/" + strconv.Itoa(i) }

func (p *Plan) stage(root *os.Root) error {
	if err := root.Mkdir(staging, 0o755); err != nil {
		return err
	}
	for i, name := range p.Write {
		if err := os.WriteFile(filepath.Join(p.folder, staged(i)), p.contents[name], 0o644); err != nil {
			return err
		}
	}
	return root.WriteFile(interimRecord, p.interim.bytes(), 0o644)
}

func (p *Plan) commit(root *os.Root, underGoGenerate bool) error {
	if slices.Contains(p.Write, RecordName) {
		if err := root.Rename(interimRecord, RecordName); err != nil {
			return err
		}
	}
	for _, name := range p.Remove {
		discard := remove
		if underGoGenerate && path.Ext(name) == ".go" {
			discard = replaceWithPlaceholder
			p.Emptied = append(p.Emptied, name)
		}
		if err := discard(root, name); err != nil {
			return err
		}
	}
	// Folders are made only now, as removing a file removes the folders that it leaves empty.
	made := map[string]bool{".": true}
	for i, name := range p.Write { // the record is last
		if folder := path.Dir(name); !made[folder] {
			if err := root.MkdirAll(folder, 0o755); err != nil {
				return err
			}
			made[folder] = true
		}
		// root has checked that the folder is inside the output. It would walk the path again for each file.
		if err := os.Rename(filepath.Join(p.folder, staged(i)), filepath.Join(p.folder, name)); err != nil {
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
