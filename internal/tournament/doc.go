// Package tournament plans tournaments and plays their chunks in parallel. It
// is all of package arena's machinery that workers and other commands share.
package tournament
