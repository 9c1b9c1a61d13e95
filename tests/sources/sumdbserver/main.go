// Sumdbserver serves a checksum database on loopback until its standard input closes.
//
// Its arguments are a go.sum file and a number of filler records to start the log with. It
// prints its key and its address. The key is the same in every run, so two runs with
// different fillers are a forked log.
package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"strconv"
	"strings"

	"golang.org/x/mod/module"
	"golang.org/x/mod/sumdb"
	"golang.org/x/mod/sumdb/note"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func record(path, version string) ([]byte, error) {
	if strings.HasPrefix(path, "filler.test/") {
		return fmt.Appendf(nil, "%s %s h1:%s\n", path, version, os.Args[2]), nil
	}
	var lines []byte
	for _, line := range strings.SplitAfter(string(must(os.ReadFile(os.Args[1]))), "\n") {
		if rest, ok := strings.CutPrefix(line, path+" "+version); ok && strings.ContainsAny(rest[:1], " /") {
			lines = append(lines, line...)
		}
	}
	if lines == nil {
		return nil, os.ErrNotExist
	}
	return lines, nil
}

func main() {
	signer, verifier, err := note.GenerateKey(bytes.NewReader(make([]byte, 32)), "sums.test")
	if err != nil {
		log.Fatal(err)
	}
	database := sumdb.NewTestServer(signer, record)
	for n := range must(strconv.Atoi(os.Args[2])) {
		filler := module.Version{Path: fmt.Sprint("filler.test/m", n), Version: "v1.0.0"}
		must(database.Lookup(context.Background(), filler))
	}
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	fmt.Printf("%s http://%s\n", verifier, listener.Addr())
	go http.Serve(listener, sumdb.NewServer(database))
	io.Copy(io.Discard, os.Stdin)
}
