// Package sdk is all that a Dice Arena bot needs.
//
// A bot is one function. It is given a [View], everything that a player may
// know, and returns the [Hold]: which dice to keep for the next roll.
//
//	func main() { sdk.Serve(pairs) }
//
//	func pairs(v sdk.View) sdk.Hold {
//		if target, ok := v.ToBeat(); ok && v.Hand().Beats(target) {
//			return sdk.Stand()
//		}
//		return v.Dice.Matching()
//	}
//
// Save that as pairs.go, in package main, and enter it with
// "dicearena run pairs.go".
//
// The function is called from one goroutine at a time and needs no locks.
// Calls from many matches interleave, and several copies of the bot may run, so
// it should remember nothing about a match between calls. It may print freely.
// A panic forfeits the one match in which it happens.
package sdk
