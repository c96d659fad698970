// Package launcher is the step between the arena and a bot on Linux: a process that confines
// itself and then becomes the bot.
//
// It runs from init, and imports next to nothing, so that Go initialises it before the
// packages that make the arena slow to start. The arena prepares all that takes a library.
package launcher
