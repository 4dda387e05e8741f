package cli

import (
	"log"
	"os"
	"testing"
)

// TestMain keeps every test away from the real user's configuration folder, whichever variable this system finds it by.
func TestMain(m *testing.M) {
	home, err := os.MkdirTemp("", "home")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(home)
	for _, name := range []string{"XDG_CONFIG_HOME", "HOME", "AppData"} {
		if err := os.Setenv(name, home); err != nil {
			log.Fatal(err)
		}
	}
	m.Run()
}
