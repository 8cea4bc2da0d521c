//! Programs that may be ill-typed: a scene about a hard part of the type system, with a small change or two.
//!
//! A file of `scenes/` is a list of programs, each after a line `=== name`. In them:
//!
//! | Written | Stands for |
//! |---|---|
//! | `$A`, `$a`, `$sa`, and likewise with `B` | A random type, a value of it, and a function that reads one into a string |
//! | `<< x // y // z >>` | A choice. With the first of each, the scene is well typed |
//! | `--- file` | The start of a file of the pack `lib`, or of `main.ml`. The pack's settings come before the first |

use std::ops::Range;

use crate::generator::Generator;

const SCENES: [&str; 6] = [
    include_str!("scenes/classes.txt"),
    include_str!("scenes/declarations.txt"),
    include_str!("scenes/gadts.txt"),
    include_str!("scenes/modules.txt"),
    include_str!("scenes/packs.txt"),
    include_str!("scenes/rows.txt"),
];

/// Types of every layout. Each function reads all of its argument, so that it crashes on a value of another type.
const TYPES: [[&str; 3]; 8] = [
    ["int", "7", "string_of_int"],
    ["string", "\"text\"", "String.uppercase_ascii"],
    ["float", "2.5", "string_of_float"],
    ["(string list)", "[\"x\"]", "(String.concat \",\")"],
    ["(int * string)", "(1, \"y\")", "(fun ((_ : int), s) -> s ^ \".\")"],
    ["(int -> string)", "string_of_int", "(fun f -> f 3 ^ \".\")"],
    ["(float array)", "[|0.5|]", "(fun (a : float array) -> string_of_float a.(0))"],
    ["[ `T of string ]", "(`T \"z\")", "(fun (`T s : [ `T of string ]) -> s ^ \".\")"],
];

/// Changing one of these nearly always gives a syntax error, which says little about typing.
const KEYWORDS: &str = "let in and fun function match with if then else begin end struct sig module type val of try \
                        object method class inherit exception open include functor as constraint new initializer";
/// These can be left out.
const MODIFIERS: [&str; 6] = ["rec", "mutable", "private", "virtual", "nonrec", "lazy"];
const STRANGERS: [&str; 9] = ["$a", "$b", "$A", "$B", "_", "'z", "[]", "(ref [])", "(fun x -> x)"];

pub struct Mutant {
    /// What the manifest says of the pack `lib`, if there is one.
    pub pack: Option<String>,
    /// Names and texts. The last is `main.ml`.
    pub files: Vec<(String, String)>,
}

pub fn scenes() -> Vec<&'static str> {
    let all = SCENES.iter().flat_map(|file| file.split("=== ").skip(1));
    all.map(|scene| scene.split_once('\n').unwrap().1).collect()
}

impl Mutant {
    pub fn new(seed: u64) -> Self {
        let generator = &mut Generator::new(seed).0;
        let scene = generator.pick(&scenes());
        let (choices, words) =
            generator.pick(&[(1, 0), (2, 0), (2, 0), (3, 0), (4, 0), (6, 0), (0, 1), (1, 1), (2, 1)]);
        Self::of_scene(generator, scene, choices, words)
    }

    /// The scene with so many of its `choices` made at random, and so many `words` changed.
    pub fn of_scene(generator: &mut Generator, scene: &str, choices: usize, words: usize) -> Self {
        let text = choose(generator, scene, choices);
        let mut parts = text.split("--- ");
        let first = parts.next().unwrap_or_default().to_owned();
        let named = parts.map(|part| part.split_once('\n').unwrap()).map(|(name, text)| (name.into(), text.into()));
        let mut mutant = Self { pack: Some(first), files: named.collect() };
        if mutant.files.is_empty() {
            mutant.files.extend(mutant.pack.take().map(|text| ("main.ml".to_owned(), text)));
        }
        for _ in 0..words {
            let file = generator.below(mutant.files.len());
            change_word(generator, &mut mutant.files[file].1);
        }
        let first = generator.below(TYPES.len());
        let (a, b) = (TYPES[first], TYPES[(first + 1 + generator.below(TYPES.len() - 1)) % TYPES.len()]);
        for (_, text) in &mut mutant.files {
            let meanings = ["$A", "$a", "$sa", "$B", "$b", "$sb"].into_iter().zip(a.into_iter().chain(b));
            *text = meanings.fold(text.clone(), |text, (hole, meaning)| text.replace(hole, meaning));
        }
        mutant
    }

    fn file(&self, name: &str) -> Option<&str> {
        self.files.iter().find(|file| file.0 == name).map(|file| &*file.1)
    }

    /// The program as one file, in which the pack is the functor that it stands for.
    pub fn one_file(&self) -> String {
        let main = self.file("main.ml").unwrap_or_default();
        let Some(settings) = &self.pack else { return main.to_owned() };
        let sealing = |name: &str| self.file(&format!("{name}.mli")).map(|it| format!(": sig\n{it}end"));
        let members = self.files.iter().filter_map(|(name, text)| Some((name.strip_suffix(".ml")?, text)));
        let member = |(name, text): (&str, &String)| match name {
            "main" | "lib" => String::new(),
            _ => {
                let (initial, sealing) = (name[..1].to_uppercase(), sealing(name).unwrap_or_default());
                format!("module {initial}{} {sealing} = struct\n{text}end\n", &name[1..])
            }
        };
        let [key, result] = ["key", "lib"].map(|name| sealing(name).unwrap_or_default());
        let (unit, body) = (if settings.contains("()") { "()" } else { "" }, members.map(member).collect::<String>());
        // A face sees the members, and is all that the pack shows.
        let faced = self.file("lib.ml").map(|face| format!("module Members = struct\n{body}end open Members\n{face}"));
        let body = faced.unwrap_or(body);
        format!("module Lib (Key {key}) {unit} {result} = struct\n{body}end\n{main}")
    }
}

/// Makes each choice of a scene: up to `count` of them at random, and the rest as they come first.
fn choose(generator: &mut Generator, scene: &str, count: usize) -> String {
    let pieces: Vec<&str> = scene.split("<<").collect();
    let free: Vec<usize> = (0..count).map(|_| 1 + generator.below(pieces.len() - 1)).collect();
    let mut text = pieces[0].to_owned();
    for (index, piece) in pieces.iter().enumerate().skip(1) {
        let (options, rest) = piece.split_once(">>").expect("a choice has an end");
        let options: Vec<&str> = options.split("//").map(str::trim).collect();
        text += options[if free.contains(&index) { 1 + generator.below(options.len() - 1) } else { 0 }];
        text += rest;
    }
    text
}

/// Where the names, type variables, tags and holes of a text are.
fn words(text: &str) -> Vec<Range<usize>> {
    let is_part = |it: char| it.is_ascii_alphanumeric() || "_'`$".contains(it);
    let place = |word: &str| word.as_ptr().addr() - text.as_ptr().addr();
    let all =
        text.split(|it| !is_part(it)).filter(|word| !word.is_empty() && !KEYWORDS.split(' ').any(|it| it == *word));
    all.map(|word| place(word)..place(word) + word.len()).collect()
}

/// Puts in place of one word another that can stand there, or something strange.
fn change_word(generator: &mut Generator, text: &mut String) {
    let sort = |word: &str| match word.as_bytes() {
        [b'$', second, ..] => (b'$', second.is_ascii_uppercase()),
        [first, ..] if first.is_ascii_alphanumeric() => (b'a', first.is_ascii_uppercase()),
        other => (other[0], false),
    };
    let all = words(text);
    let victim = generator.pick(&all);
    let old = &text[victim.clone()];
    let mut peers: Vec<&str> = all.iter().map(|place| &text[place.clone()]).collect();
    peers.retain(|word| sort(word) == sort(old) && *word != old && !MODIFIERS.contains(word));
    let new = match () {
        () if MODIFIERS.contains(&old) => "",
        () if peers.is_empty() || generator.one_in(6) => generator.pick(&STRANGERS),
        () => generator.pick(&peers),
    };
    *text = [&text[..victim.start], new, &text[victim.end..]].concat();
}
