package scriptrun

import "context"

// mostAtOnce is how many requests of one script may be running, or have an answer that the script has not yet got.
const mostAtOnce = 8

// scheduler starts a script's requests in the order in which they were made. Those that change nothing may overlap.
// One that changes something runs alone, so that a read sees exactly the changes that were asked for before it.
type scheduler struct {
	host   Host
	ctx    context.Context
	cancel context.CancelFunc

	waiting      []Request
	waitingBytes int
	running      int
	answers      chan answered
}

type answered struct {
	Answer
	request Request
}

func (a answered) release() {
	if a.Release != nil {
		a.Release()
	}
}

func newScheduler(ctx context.Context, host Host) *scheduler {
	s := &scheduler{host: host, answers: make(chan answered, mostAtOnce)}
	s.ctx, s.cancel = context.WithCancel(ctx)
	return s
}

func (s *scheduler) add(request Request) {
	s.waiting = append(s.waiting, request)
	s.waitingBytes += len(request.Name) + len(request.Arguments)
}

func (s *scheduler) takeFirst() Request {
	request := s.waiting[0]
	s.waiting[0] = Request{} // so that its arguments can be collected
	s.waiting = s.waiting[1:]
	s.waitingBytes -= len(request.Name) + len(request.Arguments)
	return request
}

// next starts what can be started, and returns the first answer. It finds none if nothing was asked for.
func (s *scheduler) next() (done answered, found bool) {
	isNextToStart := s.running == 0 && len(s.waiting) > 0
	if isNextToStart && (len(s.waiting) == 1 || s.host.Changes(s.waiting[0])) {
		// It runs alone, so it needs no goroutine.
		request := s.takeFirst()
		return answered{s.host.Answer(s.ctx, request), request}, true
	}
	for s.running < mostAtOnce && len(s.waiting) > 0 && !s.host.Changes(s.waiting[0]) {
		request := s.takeFirst()
		s.running++
		go func() { s.answers <- answered{s.host.Answer(s.ctx, request), request} }()
	}
	if s.running == 0 {
		return answered{}, false
	}
	s.running--
	return <-s.answers, true
}

// finish cancels the reads that are still running, and waits for them. No change is running, as next waits for each.
func (s *scheduler) finish() {
	s.cancel()
	for ; s.running > 0; s.running-- {
		(<-s.answers).release()
	}
}
