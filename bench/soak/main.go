// Soak runs a generated server between unruly clients and a faulty API, all on loopback.
//
//	go run ./bench/soak --duration 10m
//
// It fails on a crash, a call left unanswered, a reply or a held reply given to the wrong caller, a write sent twice,
// a script's process that is left over, or memory, goroutines or descriptors that grow from one wave of calls to the next.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"time"

	"github.com/spf13/pflag"
)

func main() {
	var p plan
	pflag.DurationVar(&p.duration, "duration", 10*time.Minute, "how long the clients call, in all")
	pflag.IntVar(&p.waves, "waves", 10, "`times` that they pause, for the server to be measured at rest")
	pflag.IntVar(&p.clients, "clients", 256, "`callers` at one time")
	pflag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := p.run(ctx, func(line string) { fmt.Println(line) })
	if stop(); err != nil {
		fmt.Fprintln(os.Stderr, "soak:", err)
		os.Exit(1)
	}
}
