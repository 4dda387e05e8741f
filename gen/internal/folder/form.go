package folder

import (
	"go/parser"
	"go/token"
)

// Form is the shape of an output, on which the code around it depends.
type Form struct {
	// Package is the Go package's name, which may be "main". It is "" for a folder that has no output.
	Package string
	// Runtime is "copy" or "import".
	Runtime string
}

// Stamp says how an output is made.
type Stamp struct {
	Form
	// Generator is the version of the generator.
	Generator string
}

// ReadForm returns the form of the output that a folder holds.
func ReadForm(folder string) (Form, error) {
	recorded, err := readRecordFile(folder)
	if err != nil {
		return Form{}, err
	}
	// The stamp comes before the tools, which may be thousands of lines.
	old, err := parseRecord(beforeFiles(recorded))
	if err != nil || old.stamp.Package != "" {
		return old.stamp.Form, err
	}
	// The first release recorded no form. It always copied the runtime, and its source names the package.
	source, err := read(folder, "catalog.go")
	if err != nil || !isMarked(source) {
		return Form{}, err
	}
	file, _ := parser.ParseFile(token.NewFileSet(), "", source, parser.PackageClauseOnly) // a broken file gives no name
	return Form{Package: file.Name.Name, Runtime: "copy"}, nil
}
