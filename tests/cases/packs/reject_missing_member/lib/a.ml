let x = []
