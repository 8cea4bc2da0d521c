module Play_money = struct
  let code = "XTS"
  let show = string_of_int
end
module Mock = Shop (Play_money)

let () =
  let receipt = Mock.Counter.sell "pen" 3 in
  assert (Mock.Counter.refund receipt);
  assert (not (Mock.Counter.refund receipt))
