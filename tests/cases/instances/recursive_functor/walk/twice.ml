let run tree = Label.text ^ string_of_int (Tree.size (Step.step (Step.step tree)))
