//go:build ruleguard

// Package gorules holds the project's own rules for golangci-lint: one effect to a statement.
package gorules

import "github.com/quasilyte/go-ruleguard/dsl"

func assignmentInHeader(m dsl.Matcher) {
	m.Match(
		`if $init; $_ { $*_ }`,
		`if $init; $_ { $*_ } else $_`,
		`switch $init; { $*_ }`,
		`switch $init; $_ { $*_ }`,
	).
		Where(!m["init"].Text.Matches(`^[\w, ]+ := `)).
		At(m["init"]).
		Report(`a header may only declare; make this a statement of its own`)
}

func parallelAssignment(m dsl.Matcher) {
	m.Match(`$a, $b = $c, $d`).
		Where(m["a"].Text != m["d"].Text || m["b"].Text != m["c"].Text).
		Report(`assign one value to a statement, unless two are swapped`)
	m.Match(`$_, $_, $_, $*_ = $_, $_, $_, $*_`, `$_, $_, $*_ := $_, $_, $*_`).
		Report(`assign one value to a statement`)
}
