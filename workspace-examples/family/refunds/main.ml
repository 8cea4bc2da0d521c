module Mock = Shop (struct
  let code = "XTS"
  let show = string_of_int
end)

let () =
  let receipt = Mock.Counter.sell "pen" 3 in
  assert (Mock.Counter.refund receipt);
  assert (not (Mock.Counter.refund receipt))
