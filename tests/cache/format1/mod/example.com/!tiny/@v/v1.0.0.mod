module example.com/Tiny

go 1.21
