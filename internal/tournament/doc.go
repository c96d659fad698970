// Package tournament plays a tournament's tables, on this machine or for package remote.
//
// A [Tournament] is a plan with its bots. Its [Dispatcher] hands out jobs and
// disqualifies bots, a [Worker] plays a [Job], and the store keeps the chunks that
// come of it. Only the stored chunks are the truth: any job may be lost, given up
// or played twice, and the result is the same.
package tournament
