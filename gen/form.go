package gen

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/openapi2mcp/openapi2mcp/gen/internal/folder"
)

// Runtime is how an output gets the code that serves its table.
type Runtime string

// The ways to get the runtime.
const (
	// RuntimeCopy writes a copy below internal/, so that the output builds without this module.
	RuntimeCopy Runtime = "copy"
	// RuntimeImport imports runtimeapi from this module. Packages that are made this way share their types.
	RuntimeImport Runtime = "import"
)

// Check returns an error unless r is empty, RuntimeCopy or RuntimeImport.
func (r Runtime) Check() error {
	if r != "" && r != RuntimeCopy && r != RuntimeImport {
		return fmt.Errorf("the runtime must be copy or import, not %q", r)
	}
	return nil
}

func (o Options) form() folder.Form {
	return folder.Form{Package: cmp.Or(o.Package, "main"), Runtime: string(cmp.Or(o.Runtime, RuntimeCopy))}
}

// checkForm refuses to change the form of the output in the folder only because an option was left out.
func (o Options) checkForm() error {
	old, err := folder.ReadForm(o.Out)
	if err != nil || old.Package == "" {
		return err
	}
	var keep, change []string
	if old.Package != "main" && o.Package == "" && !o.Main {
		keep = append(keep, "--package "+old.Package)
		change = append(change, "--main")
	}
	if old.Runtime != string(RuntimeCopy) && o.Runtime == "" {
		keep = append(keep, "--runtime "+old.Runtime)
		change = append(change, "--runtime copy")
	}
	if keep == nil {
		return nil
	}
	return fmt.Errorf("%s holds %s, and this run would make it %s; add %s to keep its form, or %s to change it",
		o.Out, describeForm(old), describeForm(o.form()), strings.Join(keep, " "), strings.Join(change, " "))
}

func describeForm(form folder.Form) string {
	kind := "the package " + form.Package
	if form.Package == "main" {
		kind = "a main"
	}
	if form.Runtime == string(RuntimeImport) {
		return kind + " that imports the runtime"
	}
	return kind + " with a copy of the runtime"
}
