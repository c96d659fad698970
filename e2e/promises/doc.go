// Package promises tests what releases keep; see docs/architecture.md.
//
// The stored databases and the conversations in testdata are added to, and never
// rewritten. The lists api.txt and flags.txt hold the names that users are shown.
// Add new ones with "go test ./e2e/promises -run 'Names|Flags' -add". One may go
// only with its upgrade step in CHANGELOG.md.
package promises
