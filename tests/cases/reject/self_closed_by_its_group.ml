class c = object (s) method m = let t = s in (t :> c) end
