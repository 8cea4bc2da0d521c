let name = "fake"
