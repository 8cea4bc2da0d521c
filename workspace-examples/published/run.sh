#!/bin/bash
# The consumer applies the packed functor, and compiles only its own file.
(cd maker && pannier pack intervals -o ../intervals.pack)
cd consumer && pannier run
