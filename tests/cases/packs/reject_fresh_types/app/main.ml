module F = Fresh
