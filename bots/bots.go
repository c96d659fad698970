// Package bots holds the built-in bots. Each is an [sdk.Bot], so a bot of your
// own can call one, or play one in a test.
package bots

import "github.com/dicearena/dicearena/sdk"

// A policy gives a hold, and the reason for it in a constant phrase.
type policy func(v *sdk.View) (hold sdk.Hold, reason string)

type builtin struct {
	name   string
	bot    sdk.Bot
	policy policy
}

var builtins = []builtin{
	{"guide", Guide, guide},
	{"largest-group", LargestGroup, largestGroup},
	{"optimal", Optimal, optimal},
	{"random", Random, random},
	{"reference", Reference, reference},
	{"stand", Stand, stand},
}

// Names lists the built-ins in alphabetical order.
func Names() []string {
	names := make([]string, len(builtins))
	for i, b := range builtins {
		names[i] = b.name
	}
	return names
}

// Named gives a built-in, or false if none has the name.
func Named(name string) (sdk.Bot, bool) {
	b, ok := find(name)
	return b.bot, ok
}

// Reason says in words why a built-in holds what it does in a view. It is
// empty if no built-in has the name.
func Reason(name string, v sdk.View) string {
	b, ok := find(name)
	if !ok {
		return ""
	}
	_, reason := b.policy(&v)
	return reason
}

func find(name string) (builtin, bool) {
	for _, b := range builtins {
		if b.name == name {
			return b, true
		}
	}
	return builtin{}, false
}
