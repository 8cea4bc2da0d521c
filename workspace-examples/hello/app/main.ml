let () =
  let text = "the cat saw the dog and the dog saw the bird" in
  Tally.most_frequent ~limit:3 (String.split_on_char ' ' text)
  |> List.iter (fun (word, count) -> Printf.printf "%-4s %d\n" word count)
