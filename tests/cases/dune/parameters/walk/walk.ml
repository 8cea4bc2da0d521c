let entry = Tally.Store.Entry Unit_name.one

let step () =
  Tally.Store.add entry;
  Imperial.Store.add (Entry Feet.one)
