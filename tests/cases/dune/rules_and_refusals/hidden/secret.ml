let text = "secret"
