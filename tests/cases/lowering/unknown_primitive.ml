external known : int -> int = "%succint"
external unknown : int -> int = "%nothing"
