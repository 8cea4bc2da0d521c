//! Many programs as one, since starting the tools and linking cost more than compiling a program does.
//!
//! Each program keeps its own units and libraries. They run one after another, and each ends its output with a mark.

use std::fs;
use std::path::PathBuf;

use pannier_base::Fingerprint;

use crate::code::Code;
use crate::{Bench, OURS, Way, is_crash_of_ocamlopt, programs};

const MARK: &str = "End of a program.\n";
const PRINT_MARK: &str = "\nlet () = print_endline \"End of a program.\"\n";

pub struct Member {
    pub seed: u64,
    program: Code,
    /// What it prints under ocamlopt, if that has been asked.
    expected: Option<String>,
}

impl Member {
    pub fn new(seed: u64) -> Self {
        Self { seed, program: programs::generate(seed), expected: None }
    }

    /// The file in which ocamlopt's output is kept, if `EXPECTED` names a folder for that.
    fn kept(&self) -> Option<PathBuf> {
        let folder = PathBuf::from(std::env::var_os("EXPECTED")?);
        fs::create_dir_all(&folder).unwrap();
        let fingerprint = Fingerprint::of_bytes(programs::one_file(&self.program).as_bytes());
        Some(folder.join(format!("{:032x}", u128::from_be_bytes(fingerprint.0))))
    }

    /// Writes its libraries, which have the seed in their names, and gives their part of the manifest.
    fn load(&self, bench: &Bench) -> String {
        let seed = self.seed;
        for (path, text) in programs::sources(&self.program) {
            let text = text.replace("Base.", &format!("Base{seed}.")).replace("= Pack (", &format!("= Pack{seed} ("));
            let end = if path.starts_with("app/") { PRINT_MARK } else { "" };
            bench.0.write(&path.replace('/', &format!("{seed}/")), text + end);
        }
        // The optimiser may do more to what is not exported.
        if seed % 2 == 1 {
            bench.0.write(&format!("app{seed}/main.mli"), "");
        }
        format!(
            "library.base{seed} = {{ namespace = 'pack' }}\n\
             library.pack{seed} = {{ parameters = ['P'], libraries = ['base{seed}'] }}\n\
             library.app{seed} = {{ namespace = 'pack', libraries = ['pack{seed}'] }}\n"
        )
    }
}

/// Learns what ocamlopt makes of each member, and drops those that crash ocamlopt itself.
pub fn ask_ocamlopt(members: &mut Vec<Member>) {
    let bench = Bench::new();
    members.iter_mut().for_each(|member| member.expected = member.kept().and_then(|it| fs::read_to_string(it).ok()));
    let mut asked: Vec<_> = members.iter_mut().filter(|member| member.expected.is_none()).collect();
    for member in &asked {
        bench.0.write(&format!("s{}.ml", member.seed), programs::one_file(&member.program) + PRINT_MARK);
    }
    let files = |members: &[&mut Member], extension| {
        members.iter().map(|member| format!(" s{}.{extension}", member.seed)).collect::<String>()
    };
    let is_missing = |member: &&mut Member| !bench.0.path(&format!("s{}.o", member.seed)).exists();
    while let Some(first) = asked.iter().position(is_missing) {
        let ended = bench.shell(&format!("OCAMLRUNPARAM=s=1M ocamlopt -w -a -c{}", files(&asked[first..], "ml")));
        if let Some(failed) = asked.iter().position(is_missing) {
            assert!(is_crash_of_ocamlopt(&ended), "seed {}: {ended:?}", asked[failed].seed);
            asked.remove(failed);
        }
    }
    if !asked.is_empty() {
        let ended = bench.shell(&format!("ocamlopt{} -o all && timeout 200 ./all", files(&asked, "cmx")));
        assert_eq!(ended.code, Some(0), "ocamlopt fails on{}: {}", files(&asked, "ml"), ended.stderr);
        for (member, output) in asked.into_iter().zip(ended.stdout.split_inclusive(MARK)) {
            member.kept().inspect(|path| fs::write(path, output).unwrap());
            member.expected = Some(output.into());
        }
    }
    members.retain(|member| member.expected.is_some());
}

/// The first way of running the members together that fails, or that differs from ocamlopt or from the others.
pub fn failing_way(members: &[Member]) -> Option<Way> {
    let bench = Bench::new();
    let libraries: String = members.iter().map(|member| member.load(&bench)).collect();
    let apps: String = members.iter().map(|member| format!("'app{}', ", member.seed)).collect();
    let manifest = format!("workspace.flags = ['-w', '-a']\n{libraries}executable.all.libraries = [{apps}]\n");
    bench.0.write("pannier.toml", manifest);
    let includes = members.iter().map(|member| format!("module _ = App{}.Main\n", member.seed));
    bench.0.write("all/main.ml", includes.collect::<String>());

    let mut expected: Option<String> = members.iter().map(|member| member.expected.as_deref()).collect();
    OURS.into_iter().find(|&way| {
        let ended = bench.run_within(60 + 5 * members.len(), way);
        let is_complete = ended.code == Some(0) && ended.stdout.matches(MARK).count() == members.len();
        !is_complete || *expected.get_or_insert_with(|| ended.stdout.clone()) != ended.stdout
    })
}
