let name = "real"
