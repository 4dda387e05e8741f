package module

import (
	"embed"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/openapi2mcp/openapi2mcp/gen/internal/runtimecopy"
)

//go:generate go test -run TestTidyFiles -update

// tidy holds what go mod tidy writes for the runtime with each set of its parts, as which lines are tidy depends on
// the whole set. A self-contained part is in no set: its files hold the lines that it adds to any.
//
//go:embed tidy
var tidy embed.FS

func setName(parts []string) string {
	return "tidy/" + strings.Join(append([]string{"runtime"}, parts...), "+")
}

func additionName(part string) string { return "tidy/add-" + part }

// tidyNames returns the paths, less the extension, of the files that together are tidy for the named parts.
func tidyNames(parts []string) (set string, additions []string) {
	var others []string
	for _, part := range runtimecopy.AllParts() {
		switch {
		case !slices.Contains(parts, part.Name):
		case part.SelfContained:
			additions = append(additions, additionName(part.Name))
		default:
			others = append(others, part.Name)
		}
	}
	return setName(others), additions
}

// tidyGoMod returns the go.mod of an own module that holds the runtime with the named parts.
func tidyGoMod(parts []string, modulePath string) (*modfile.File, error) {
	set, additions := tidyNames(parts)
	file, err := parseTidy(set, ownMarker+"\n\n")
	if err != nil {
		return nil, err
	}
	for _, name := range additions {
		addition, err := parseTidy(name, "")
		if err != nil {
			return nil, err
		}
		file.SetRequireSeparateIndirect(slices.Concat(file.Require, addition.Require))
		file.Cleanup()
	}
	return file, file.AddModuleStmt(modulePath)
}

// tidyGoSum returns the go.sum that goes with tidyGoMod.
func tidyGoSum(parts []string) ([]byte, error) {
	set, additions := tidyNames(parts)
	sums, err := readTidy(set + ".sum")
	if err != nil {
		return nil, err
	}
	for _, name := range additions {
		addition, err := readTidy(name + ".sum")
		if err != nil {
			return nil, err
		}
		sums = mergeSums(sums, addition)
	}
	return sums, nil
}

func parseTidy(name, header string) (*modfile.File, error) {
	content, err := readTidy(name + ".mod")
	if err != nil {
		return nil, err
	}
	return modfile.Parse(name+".mod", append([]byte(header), content...), nil)
}

func readTidy(path string) ([]byte, error) {
	content, err := tidy.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("this generator was built without running go generate ./gen/...: %w", err)
	}
	return content, nil
}
