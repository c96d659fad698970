package launcher

import (
	"strconv"
	"syscall"
)

// Plan says how to confine the launcher, and which program it then becomes.
type Plan struct {
	// Path is empty for a trial, which exits in place of executing.
	Path, Dir string
	Args, Env []string
	Limits    []Limit
	// Covers are mounted where the system allows it, and no other process sees them.
	Covers []Cover
	// Confine gives up capabilities, and every way to gain one.
	Confine bool
	// User, unless 0, is the user and group id to take, keeping only the capability Keep.
	User, Keep int
	// Ruleset, unless 0, is the descriptor of a Landlock ruleset.
	Ruleset int
	// Filter, unless empty, is a seccomp program as the kernel takes it.
	Filter string
}

// Limit lowers a resource limit, soft and hard.
type Limit struct {
	Resource int
	Max      int64
}

// A Cover puts one file in the place of another.
type Cover struct{ Path, With string }

// Marshal returns the plan as the launcher reads it.
func (p *Plan) Marshal() []byte {
	var c codec
	p.visit(&c)
	return c.data
}

func unmarshal(data []byte) (*Plan, bool) {
	var p Plan
	c := codec{data: data, reading: true}
	p.visit(&c)
	return &p, !c.broken
}

// visit shows the codec every field, in the one order in which they are written and read.
func (p *Plan) visit(c *codec) {
	c.text(&p.Path)
	c.text(&p.Dir)
	list(c, &p.Args, c.text)
	list(c, &p.Env, c.text)
	list(c, &p.Limits, func(l *Limit) {
		number(c, &l.Resource)
		number(c, &l.Max)
	})
	list(c, &p.Covers, func(cover *Cover) {
		c.text(&cover.Path)
		c.text(&cover.With)
	})
	confine := 0
	if p.Confine {
		confine = 1
	}
	number(c, &confine)
	p.Confine = confine == 1
	number(c, &p.User)
	number(c, &p.Keep)
	number(c, &p.Ruleset)
	c.text(&p.Filter)
}

// codec writes or reads the values that it is shown. The standard encoders would bring in
// the packages that the launcher must run ahead of.
type codec struct {
	data            []byte
	reading, broken bool
}

func (c *codec) take(n int) []byte {
	if n < 0 || n > len(c.data) {
		c.broken = true
		return nil
	}
	taken := c.data[:n]
	c.data = c.data[n:]
	return taken
}

func (c *codec) text(s *string) {
	size := len(*s)
	number(c, &size)
	if c.reading {
		*s = string(c.take(size))
	} else {
		c.data = append(c.data, *s...)
	}
}

func number[T int | int64](c *codec, n *T) {
	if c.reading {
		var value int64
		for i, b := range c.take(8) {
			value |= int64(b) << (8 * i)
		}
		*n = T(value)
		return
	}
	for i := range 8 {
		c.data = append(c.data, byte(int64(*n)>>(8*i)))
	}
}

func list[T any](c *codec, items *[]T, visit func(*T)) {
	size := len(*items)
	number(c, &size)
	if c.reading {
		*items = make([]T, size)
	}
	for i := range *items {
		visit(&(*items)[i])
	}
}

// The launcher writes ready once it is confined, and then only a failure: the step, a zero
// byte, and the error's number. Executing the program closes the socket.
const ready = '!'

// Report is how a launch went.
type Report struct {
	// Confined says that all before executing the program was done.
	Confined bool
	// Step failed with Err. Both are zero after a success, or if the launcher died.
	Step string
	Err  syscall.Errno
}

// ParseReport reads all that a launcher wrote to its socket.
func ParseReport(data []byte) Report {
	var r Report
	if len(data) > 0 && data[0] == ready {
		r.Confined = true
		data = data[1:]
	}
	for i, b := range data {
		if b == 0 {
			errno, _ := strconv.Atoi(string(data[i+1:]))
			r.Step = string(data[:i])
			r.Err = syscall.Errno(errno)
		}
	}
	return r
}
