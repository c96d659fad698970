// Unruly holds whatever is paired, and has one bad habit. The habit's name is appended to the
// compiled program, so that one build serves every test.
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

// habit is "WHEN DEED", where WHEN is start, first, second, rarely or always; or it is
// "until FILE" or "lines".
var when, deed, _ = strings.Cut(habit(), " ")

func habit() string {
	path, err := os.Executable()
	check(err)
	file, err := os.Open(path)
	check(err)
	defer file.Close()
	info, err := file.Stat()
	check(err)
	tail := make([]byte, 500)
	_, err = file.ReadAt(tail, info.Size()-int64(len(tail)))
	check(err)
	return string(tail[bytes.LastIndexByte(tail, '\n')+1:])
}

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
		rare := v.Dice == sdk.Dice{6, 6, 6, 6, 6} && v.RollsLeft == 2
		if when == "always" || when == "first" && asked == 1 || when == "second" && asked == 2 || when == "rarely" && rare {
			misbehave()
		}
		if when == "until" {
			awaitFile(rare)
		}
		return v.Dice.Matching()
	})
}

var released bool

// awaitFile makes the bot slow until a file exists, and keeps it from passing the rare position.
func awaitFile(rare bool) {
	for !released {
		_, err := os.Stat(deed)
		if released = err == nil; !released {
			time.Sleep(time.Millisecond)
		}
		if !rare {
			return
		}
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
		hoard = append(hoard, bytes.Repeat([]byte{1}, 256<<20))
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
