external add : int -> int = "%addint"
