package runtimecopy

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Part is a package that only some servers need. No package outside the part may import it.
// The packages and modules that it needs follow from its imports.
type Part struct {
	// Name is what --with and --without call it.
	Name string
	// Folder is the package's path in this module.
	Folder string
	// InMain says that a main has the part by default. An importable package has only what its document asks for.
	InMain bool
	// Optional says that --with and --without may name the part.
	Optional bool
	// SelfContained says that the part's modules need no others, and that no others need them.
	// Such a part adds the same lines to every go.mod, so it does not double the tidy files that the generator holds.
	SelfContained bool
}

// The names of the optional parts.
const (
	// Scripts runs a model's JavaScript.
	Scripts = "scripts"
	// AWS signs requests with AWS Signature Version 4.
	AWS = "aws"
)

// Parts is a set of parts, in the order of AllParts.
type Parts []Part

// AllParts returns every part. After a change here, run: go generate ./gen/...
func AllParts() Parts {
	return Parts{
		{Name: "cli", Folder: "runtimeapi/cli", InMain: true},
		{Name: Scripts, Folder: "runtimeapi/script", InMain: true, Optional: true},
		{Name: AWS, Folder: "runtimeapi/sigv4", Optional: true, SelfContained: true},
	}
}

// Choose returns the parts of a main or of an importable package, with the user's additions and omissions.
func (all Parts) Choose(isMain bool, with, without []string) (Parts, error) {
	optional := slices.DeleteFunc(slices.Clone(all), func(part Part) bool { return !part.Optional })
	for _, name := range slices.Concat(with, without) {
		if !optional.Has(name) {
			return nil, fmt.Errorf(
				"there is no optional part %q; the runtime has %s",
				name,
				cmp.Or(strings.Join(optional.Names(), ", "), "none"),
			)
		}
		if slices.Contains(with, name) && slices.Contains(without, name) {
			return nil, fmt.Errorf("a server cannot be both with and without %s", name)
		}
	}
	var chosen Parts
	for _, part := range all {
		byDefault := isMain && part.InMain && !slices.Contains(without, part.Name)
		if byDefault || slices.Contains(with, part.Name) {
			chosen = append(chosen, part)
		}
	}
	return chosen, nil
}

// Subsets returns every set that can be made of these parts, the empty one first and the whole one last.
func (all Parts) Subsets() []Parts {
	sets := []Parts{nil}
	for _, part := range all {
		for _, set := range sets {
			sets = append(sets, append(slices.Clone(set), part))
		}
	}
	return sets
}

// Has reports whether the set holds the part of that name.
func (all Parts) Has(name string) bool { return slices.Contains(all.Names(), name) }

// Names returns the name of each part.
func (all Parts) Names() []string {
	names := make([]string, len(all))
	for i, part := range all {
		names[i] = part.Name
	}
	return names
}
