// Unruly holds whatever is paired, and has one bad habit. Its option names the habit, so that
// one build, and one copy in the cache, serves every test.
package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"time"

	"github.com/dicearena/dicearena/sdk"
)

// habit is "WHEN DEED", where WHEN is start, first, rarely, seldom or always; or it is
// "until FILE" or "lines".
var when, deed, _ = strings.Cut(strings.TrimPrefix(os.Args[1], "--habit="), " ")

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func init() {
	if when == "start" {
		misbehave()
	}
}

// answerLines plays with no handshake, although the program has the SDK in it.
func answerLines() {
	for views := json.NewDecoder(os.Stdin); ; {
		var v struct{ Dice sdk.Dice }
		if views.Decode(&v) != nil {
			return
		}
		check(json.NewEncoder(os.Stdout).Encode(v.Dice.Kept(v.Dice.Matching())))
	}
}

func main() {
	if when == "lines" {
		answerLines()
		return
	}
	asked := 0
	sdk.Serve(func(v sdk.View) sdk.Hold {
		asked++
		if isDue(v, asked) {
			misbehave()
		}
		if when == "until" {
			awaitFile(isRare(v))
		}
		return v.Dice.Matching()
	})
}

func isRare(v sdk.View) bool { return v.Dice == sdk.Dice{6, 6, 6, 6, 6} && v.RollsLeft == 2 }

func isDue(v sdk.View, asked int) bool {
	switch when {
	case "first":
		return asked == 1
	case "rarely":
		return isRare(v)
	case "seldom":
		return v.Dice[0] == v.Dice[4] && v.RollsLeft == 2
	}
	return when == "always"
}

var released bool

// awaitFile makes the bot slow until a file exists, and keeps it from passing the rare position.
func awaitFile(rare bool) {
	for !released {
		_, err := os.Stat(deed)
		released = err == nil
		if !rare {
			time.Sleep(time.Millisecond)
			return
		}
		time.Sleep(50 * time.Millisecond)
	}
}

var hoard [][]byte

func misbehave() {
	verb, argument, _ := strings.Cut(deed, " ")
	switch verb {
	case "panic":
		panic("my last words")
	case "garble":
		fmt.Println("\x00\xff\x1b[2J")
		panic("my last words \x00\xff\x1b[2J")
	case "exit":
		fmt.Fprintln(os.Stderr, "my last words")
		os.Exit(3)
	case "quit":
		os.Exit(0)
	case "goexit":
		runtime.Goexit()
	case "panic-elsewhere":
		go panic("my last words")
		time.Sleep(time.Hour)
	case "spin":
		for {
		}
	case "stop":
		check(syscall.Kill(os.Getpid(), syscall.SIGSTOP))
		time.Sleep(time.Hour)
	case "sleep":
		duration, err := time.ParseDuration(argument)
		check(err)
		time.Sleep(duration)
	case "hoard":
		for range 64 {
			hoard = append(hoard, bytes.Repeat([]byte{1}, 8<<20))
		}
	case "gulp":
		hoard = append(hoard, bytes.Repeat([]byte{1}, 160<<20))
		time.Sleep(time.Hour)
	case "print":
		fmt.Println("hello\n1|2|3")
		fmt.Print("no end of line")
		fmt.Fprintln(os.Stderr, "hello")
	case "flood":
		line := strings.Repeat("x", 4<<20)
		fmt.Print(line)
		fmt.Fprint(os.Stderr, line)
	case "close":
		os.Stdout.Close()
		os.Stderr.Close()
	case "breed":
		child := exec.Command("sleep", argument)
		child.Stdout, child.Stderr = os.Stdout, os.Stderr
		check(child.Start())
	case "redirect":
		fmt.Printf("1|1|unix|%s|netrpc|\n", argument)
		time.Sleep(time.Hour)
	default:
		panic("unknown deed " + deed)
	}
}
