// Package script lets a server run a model's JavaScript, so that a job of many calls is done in one.
// It is optional, as its engine, QuickJS, adds several megabytes to a program.
//
//	server, err := runtimeapi.New(catalog, runtimeapi.Options{Scripts: script.Engine{}})
//
// No engine can be stopped reliably inside the server's process. So each script runs in a new process of the same
// program, which has an empty environment and can reach the API only through the server. Importing this package is
// all that the program has to do: in such a process, the package's init function runs the script and exits before main.
// The init functions of packages that do not import this one may run first, and must not need the environment.
package script

import (
	"os"
	"os/exec"
	"reflect"
	"runtime"
)

// Engine runs scripts in processes of this program. Set it as Options.Scripts.
type Engine struct{}

// Command returns the command that runs one script. The server starts it, and speaks to it over its standard input and output.
func (Engine) Command() (*exec.Cmd, error) {
	program := "/proc/self/exe" // it still works after an upgrade has replaced the file
	if runtime.GOOS != "linux" {
		var err error
		if program, err = os.Executable(); err != nil {
			return nil, err
		}
	}
	command := exec.Command(program, childFlag())
	command.Args[0] = os.Args[0]
	command.Env = []string{}
	return command, nil
}

// childFlag holds the package's path, as one program may have several generated copies of it.
func childFlag() string { return "--run-script=" + reflect.TypeFor[Engine]().PkgPath() }

func init() {
	if len(os.Args) == 2 && os.Args[1] == childFlag() {
		runChild()
		os.Exit(0)
	}
}
