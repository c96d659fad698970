// Package promises tests that what worked with an earlier release still does.
//
// The records in testdata are added to, and never rewritten. New public names
// and flags are added with "go test ./e2e/promises -add".
package promises
