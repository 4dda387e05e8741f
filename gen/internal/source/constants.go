package source

import (
	"strings"
	"unicode"

	"github.com/dave/jennifer/jen"

	"github.com/openapi2mcp/openapi2mcp/runtimeapi/catalog"
)

// Constant is the Go name for a tool's name.
type Constant struct {
	Name, Tool string
}

// Constants returns a constant for each tool, such as ToolListNotes for notes_list_notes.
// A name that is in taken, or that an earlier tool has, gains underscores until it is free. Each is added to taken.
func Constants(c *catalog.Catalog, taken map[string]bool) []Constant {
	var constants []Constant
	for _, op := range c.Operations {
		name := camelCase("Tool_" + strings.Map(underscoreForSymbol, strings.TrimPrefix(op.Name, c.Prefix+"_")))
		for taken[name] {
			name += "_"
		}
		taken[name] = true
		constants = append(constants, Constant{Name: name, Tool: op.Name})
	}
	return constants
}

func underscoreForSymbol(r rune) rune {
	if r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
		return r
	}
	return '_'
}

func (p Package) constants(f *jen.File) {
	f.Comment("The names of the tools. Code that uses these stops compiling when a tool is renamed or removed.")
	f.Const().DefsFunc(func(group *jen.Group) {
		for _, constant := range p.Constants {
			group.Id(constant.Name).Op("=").Lit(constant.Tool)
		}
	})
	f.Line()
}
