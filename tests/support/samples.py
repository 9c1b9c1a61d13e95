"""Worlds that several test files share."""

TWO_TEAS = """
    -- go.mod --
    module example.com/app

    go 1.24

    require example.com/tea v1.0.0
    -- main.go --
    package main

    import "example.com/tea"

    func main() { tea.Brew() }
    -- example.com/tea@v1.0.0/tea.go --
    package tea

    // Brew steeps the leaves.
    func Brew() {}
    -- example.com/tea@v1.1.0/tea.go --
    package tea

    // Brew uses bags.
    func Brew() {}
"""
