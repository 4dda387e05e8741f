package credential

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"unicode"
)

// Environment reads variables, each of which may instead name a file with the suffix _FILE.
type Environment struct {
	Getenv func(string) string

	faults []error
}

// Secret returns a variable's value, or the content of the file that its _FILE twin names.
func (e *Environment) Secret(name string) string {
	value, file := e.Getenv(name), e.Getenv(name+"_FILE")
	if value != "" && file != "" {
		e.fail("set %s or %s_FILE, not both", name, name)
	}
	if file != "" {
		content, err := os.ReadFile(file)
		value = strings.TrimPrefix(string(content), "\ufeff")
		if err != nil {
			e.fail("%s_FILE: %w", name, err)
		} else if strings.TrimSpace(value) == "" {
			e.fail("%s_FILE: %s is empty", name, file)
		}
	}
	value = strings.TrimSpace(value)
	if strings.ContainsFunc(value, unicode.IsControl) {
		e.fail("%s holds a line break or a control character", name)
	}
	return value
}

func (e *Environment) fail(format string, operands ...any) {
	e.faults = append(e.faults, fmt.Errorf(format, operands...))
}

// Err returns every fault met so far.
func (e *Environment) Err() error { return errors.Join(e.faults...) }
