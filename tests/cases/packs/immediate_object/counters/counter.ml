let make start =
  object
    val mutable count = start

    method next =
      count <- count + Step.size;
      count
  end
