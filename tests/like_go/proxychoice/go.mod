module proxychoice

go 1.24
