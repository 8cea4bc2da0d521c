//! Parsing text that is half written.

use pannier_syntax::{ParseOptions, lexemes, parse_implementation, recover_implementation};

const SAMPLE: &str = r#"type 'a tree = Leaf | Node of { left : 'a tree; mutable item : 'a } [@@deriving show]

(** Its depth. *)
let rec depth ?(from = 0) = function
  | Leaf -> from
  | Node { left; _ } when true -> let n = depth ~from left in (n + 1 : int)

module M : sig val x : [ `A of < m : int > ] end = struct
  let x = `A (object method m = [| 'a' |].(0) end)
end

let () = for i = 1 to 2 do if i > 1 then print_string {|a|} else ignore "b" done
"#;

/// The first word of each item, and how many errors there are.
fn outline(text: &str) -> (Vec<&str>, usize) {
    let recovered = recover_implementation("a.ml".into(), text.as_bytes(), ParseOptions::default());
    let starts = recovered.parsed.tree.iter().map(|item| &text[item.span.start as usize..item.span.end as usize]);
    (starts.map(|item| item.split(" =").next().unwrap()).collect(), recovered.errors.len())
}

#[test]
fn a_broken_item_ends_where_the_next_is_indented_no_further() {
    assert_eq!(outline("let a = 1 +\nlet b = (\ntype t =\nlet c = 2"), (vec!["let a", "let b", "type t", "let c"], 3));
    assert_eq!(outline("let a =\n  f x\n  let y = 1 in y\nlet b = 2"), (vec!["let a", "let b"], 1));
    assert_eq!(
        outline("module M = struct\n  let a = (\nlet b = \"\nlet c = 1"),
        (vec!["module M", "let b", "let c"], 2)
    );
    assert_eq!(outline(") ]\nlet a = 1"), (vec!["let a"], 1));
}

#[test]
fn there_are_errors_exactly_where_a_build_finds_one() {
    let tokens = lexemes(SAMPLE.as_bytes()).into_iter().map(|it| (it.start as usize, it.end as usize));
    let spoilt = tokens.flat_map(|(start, end)| {
        ["", "(", "end", "let", "\""].map(|new| format!("{}{new}{}", &SAMPLE[..start], &SAMPLE[end..]))
    });
    for text in (0..=SAMPLE.len()).map(|end| SAMPLE[..end].to_owned()).chain(spoilt) {
        let strict = parse_implementation("a.ml".into(), text.as_bytes(), ParseOptions::default());
        let recovered = recover_implementation("a.ml".into(), text.as_bytes(), ParseOptions::default());
        match strict {
            Ok(parsed) => assert_eq!(format!("{parsed:?}"), format!("{:?}", recovered.parsed), "{text}"),
            Err(_) => assert!(!recovered.errors.is_empty(), "{text}"),
        }
    }
}
