val step : int
