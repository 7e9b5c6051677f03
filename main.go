// Command st shows which agent skills were used, what they cost, and why one did not fire.
package main

import (
	"os"

	"example.com/st/app"
)

func main() {
	os.Exit(app.Main(os.Args[1:]))
}
