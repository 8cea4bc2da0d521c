pannier build
_pannier/dev/live
_pannier/dev/replay
