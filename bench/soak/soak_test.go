package main

import (
	"testing"
	"time"
)

func TestServerHoldsUnderFaults(t *testing.T) {
	if testing.Short() {
		t.Skip("compiles a server")
	}
	short := plan{duration: 3 * time.Second, waves: 2, clients: 256}
	if err := short.run(t.Context(), func(line string) { t.Log(line) }); err != nil {
		t.Fatal(err)
	}
}
