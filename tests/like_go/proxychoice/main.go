// Proxychoice prints the proxy that net/http, and so the go command, takes for each URL.
package main

import (
	"fmt"
	"log"
	"net/http"
	"os"
)

func main() {
	for _, address := range os.Args[1:] {
		request, err := http.NewRequest("GET", address, nil)
		if err != nil {
			log.Fatal(err)
		}
		proxy, err := http.ProxyFromEnvironment(request)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(proxy)
	}
}
