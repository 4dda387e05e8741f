package main

import "context"

// generation times writing and compiling the large document's server, and keeps the last one built.
func (b *bench) generation(ctx context.Context, p *product) {
	if p.generate == nil {
		return
	}
	t := b.newTarget(p.large.spec)
	generated, err := b.run(ctx, p.generate, t)
	b.comparison.add(p.name, measure{"Generate, large", "ms"}, milliseconds(generated.Took), err)
	b.comparison.add(p.name, measure{"Generate, large: peak memory", "MiB"}, mebibytes(generated.Peak), err)
	if err != nil || b.round >= b.builds {
		return
	}
	beforeBuild := generated.Took
	if p.isOurs() { // its build command generates too
		t = b.newTarget(t.spec)
		beforeBuild = 0
	}
	built, err := b.run(ctx, p.build, t)
	b.comparison.add(p.name, measure{"Generate and build, large", "s"}, (beforeBuild + built.Took).Seconds(), err)
	p.large = t
}
