#!/bin/bash
pannier run
pannier run -- --target arm64 "x * (x + 1)"
