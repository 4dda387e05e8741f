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
	// Getenv reads one variable.
	Getenv func(string) string

	faults []error
}

// Secret returns a variable's value, or the content of the file that its _FILE twin names.
// A fault is kept for Err.
func (e *Environment) Secret(name string) string {
	value := strings.TrimSpace(e.Getenv(name))
	if file := e.Getenv(name + "_FILE"); file != "" {
		if value != "" {
			e.fail("set %s or %s_FILE, not both", name, name)
		}
		var err error
		if value, err = readSecretFile(file); err != nil {
			e.fail("%s_FILE: %w", name, err)
		}
	}
	if strings.ContainsFunc(value, unicode.IsControl) {
		e.fail("%s holds a line break or a control character", name)
	}
	return value
}

func readSecretFile(path string) (string, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	value := strings.TrimSpace(strings.TrimPrefix(string(content), "\ufeff"))
	if value == "" {
		return "", fmt.Errorf("%s is empty", path)
	}
	return value, nil
}

func (e *Environment) fail(format string, operands ...any) {
	e.faults = append(e.faults, fmt.Errorf(format, operands...))
}

// Err returns every fault met so far.
func (e *Environment) Err() error { return errors.Join(e.faults...) }
