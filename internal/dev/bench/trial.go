package main

import (
	"fmt"
	"slices"
	"sync"
)

func (b *bench) trial() {
	forgetAnswers() // other sections have the same bots
	c, _ := b.newCourse("trials", b.servedClass(0)[:2])
	defer c.end()
	var addresses []string
	for i := range students {
		addresses = append(addresses, c.link(fmt.Sprintf("trying%02d", i))+"/try")
	}
	// Each bot is new, so that no cache has its answers.
	number := students
	next := func() string {
		number++
		return servedStudent(number, false)
	}
	seconds := medians(b.runs,
		func() float64 { return b.command(0, "coach", b.write("coached.py", next())).seconds },
		func() float64 { return c.handIn(addresses[0], next()) },
	)
	waits := make([]float64, students)
	var class sync.WaitGroup
	for i, address := range addresses {
		source := next()
		class.Go(func() { waits[i] = c.handIn(address, source) })
	}
	class.Wait()
	figure("coach on a Python bot", "%.2f s", seconds[0])
	figure("a trial of such a bot", "%.2f s", seconds[1])
	figure("30 trials at once, until the last is answered", "%.1f s", slices.Max(waits))
	atMost("a trial ÷ coach", seconds[1]/seconds[0], 2)
}
