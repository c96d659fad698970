// Package manual does what the manual says, with the real program, and checks its links.
//
// A page's blocks of code are followed in order, in one folder:
//
//   - A block whose opening fence names a file, as in "```python bot.py", is saved as that file. If it
//     starts with a Go function, it takes that function's place in the file, or else is added.
//   - A block of sh must succeed. One that starts the server must get as far as listening.
//   - In a block of console, each command must print the lines after it, where … stands for anything.
//     It must succeed, unless its comment says that it "exits with" another status.
//
// Any other block is only for reading.
package manual
