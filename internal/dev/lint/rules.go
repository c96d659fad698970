//go:build ruleguard

// Package gorules holds the project's own rules for golangci-lint: one effect to a statement.
package gorules

import "github.com/quasilyte/go-ruleguard/dsl"

func assignmentInHeader(m dsl.Matcher) {
	m.Match(`$*_ = $*_`, `$_ += $_`, `$_ -= $_`, `$_ *= $_`, `$_ /= $_`, `$_ |= $_`, `$_ &= $_`).
		Where(m["$$"].Node.Parent().Is("IfStmt") || m["$$"].Node.Parent().Is("SwitchStmt")).
		Report(`a header may only declare; make this a statement of its own`)
}

func parallelAssignment(m dsl.Matcher) {
	m.Match(`$a, $b = $c, $d`).
		Where(m["a"].Text != m["d"].Text || m["b"].Text != m["c"].Text).
		Report(`assign one value to a statement, unless two are swapped`)
	m.Match(`$_, $_, $_, $*_ = $_, $_, $_, $*_`, `$_, $_, $*_ := $_, $_, $*_`).
		Report(`assign one value to a statement`)
}
