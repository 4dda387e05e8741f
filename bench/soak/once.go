package main

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// tryEachOnce sees each kind of queue sent, and a held reply read by its owner and kept from another in each way.
// A wave leaves these to chance, and in it a refusal may only mean that the reply has made room for others.
func (s *soak) tryEachOnce(ctx context.Context) error {
	owner, err := s.connect(ctx)
	if err != nil {
		return err
	}
	defer owner.close()
	other, err := s.connect(ctx)
	if err != nil {
		return err
	}
	defer other.close()

	var faults []error
	for _, way := range []heldReading{byMore, bySkip, byScript} {
		faults = append(faults, untilDone("reading a held reply by "+string(way), func() (bool, error) {
			if err := owner.wait(ctx, owner.newCall(readTool, huge)); err != nil || owner.ownHeld == nil {
				return false, err
			}
			if _, err := other.readHeld(ctx, *owner.ownHeld, way); err != nil {
				return false, err
			}
			return owner.readHeld(ctx, *owner.ownHeld, way)
		}))
	}
	for end, manner := range map[ending]func(context.Context, call) error{queues: owner.wait, queuesAndAsks: owner.approve} {
		faults = append(faults, untilDone("a script that "+string(end), func() (bool, error) {
			before := s.tally.queuesSent.Load()
			k := owner.newCall(writeTool, none)
			k.ending = end
			err := manner(ctx, k)
			return s.tally.queuesSent.Load() > before, err
		}))
	}
	return errors.Join(faults...)
}

// untilDone tries again, as a busy machine can make any call time out.
func untilDone(what string, try func() (done bool, err error)) error {
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); {
		if done, err := try(); done || err != nil {
			return err
		}
	}
	return fmt.Errorf("%s did not succeed once in %s", what, patience)
}
